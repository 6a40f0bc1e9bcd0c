"""A whole server in one file, and back."""
