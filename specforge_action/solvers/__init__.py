"""Solvers, and the runner that gives them blind tasks."""
