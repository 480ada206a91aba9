"""Tasks into files."""
