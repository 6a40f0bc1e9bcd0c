"""A forum's own accent colour and banner."""
