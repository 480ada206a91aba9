"""A language model as a solver."""
