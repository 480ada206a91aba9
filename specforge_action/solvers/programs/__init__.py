"""Solvers that are programs on this machine."""
