"""A fight's threads on the forum: which posts are new, whose they are, and what they say."""
