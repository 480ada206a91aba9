"""Solvers with one planted bug each. Every file has one technique, its bugs, and a control with none."""
