"""What a forum keeps of its characters besides their fighting numbers, and how it changes."""
