"""AIGER circuits."""
