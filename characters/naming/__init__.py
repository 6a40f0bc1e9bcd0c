"""A name's gender, short form and cases, as GMs and applicants enter them."""
