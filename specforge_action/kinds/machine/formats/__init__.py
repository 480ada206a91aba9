"""A task in the languages that other tools read, and their answers read back."""
