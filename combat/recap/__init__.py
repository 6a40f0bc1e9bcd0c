"""One post of all that happened on a forum between two dates."""
