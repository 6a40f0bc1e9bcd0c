"""The pages on which a GM changes a draft of the rules."""
