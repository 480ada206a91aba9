"""Makes a failing task as small as it can be while the solver still fails on it in the same way."""
