"""Readers of rolls. Each takes the cleaned text of one post and yields its finds in order."""
