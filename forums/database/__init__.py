"""What the ORM lacks: prepared queries, a snapshot to read, long writes in short turns, search."""
