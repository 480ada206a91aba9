"""The submission to compare with, and why when there is none."""
