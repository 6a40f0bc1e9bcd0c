"""The pages on which a GM rewrites what posts say of each outcome."""
