"""Finds the changed lines behind a new failure, by putting parts of the change back and building again."""
