"""What can be told of a system file, sound or not: its names, figures and likely mistakes."""
