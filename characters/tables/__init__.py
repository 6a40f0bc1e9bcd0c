"""A forum's characters as a CSV or xlsx table, in and out."""
