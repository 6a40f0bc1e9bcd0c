"""Sentences with placeholders, which a GM can rewrite: “{actor} bites {target}: {result}”."""
