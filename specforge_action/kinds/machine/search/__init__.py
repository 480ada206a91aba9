"""Finds evidence. What it finds is only believed once `evidence` has checked it, or the search was exhaustive."""
