"""Where tasks come from: a seed, or a file."""
