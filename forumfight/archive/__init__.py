"""One forum as one file, to keep or to move to another server. See docs/archive.md."""
