"""Measures how good a set of tasks is as a test of solvers."""
