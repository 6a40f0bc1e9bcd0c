"""Versions of a forum's own system: files in and out, and what publishing does to sheets."""
