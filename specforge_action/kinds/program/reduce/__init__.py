"""Smaller versions of a program, for the shrinker."""
