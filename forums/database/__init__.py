"""What the ORM lacks: prepared queries, a snapshot to read, and long writes in short turns."""
