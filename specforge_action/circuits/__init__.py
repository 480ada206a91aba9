"""AIGER circuits: reading, building and writing them."""
