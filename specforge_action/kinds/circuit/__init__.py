"""AIGER circuits: reading, building and writing them."""

SUFFIXES = (".aig", ".aag")
