"""The systems that a new forum can start from, and the pages that offer them."""
