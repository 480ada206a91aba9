"""Reads task files, and offers each file or row to the kinds."""
