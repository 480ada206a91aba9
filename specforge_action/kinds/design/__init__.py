"""Designs: a user's own note or source file to model, or their own machine to repair."""
