"""A machine in other languages, and their results as its evidence."""
