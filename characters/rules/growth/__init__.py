"""What a forum keeps about a character between fights, and how it changes."""
