"""A program in Promela, Murphi and TLA+, and the way back from their checkers' traces."""
