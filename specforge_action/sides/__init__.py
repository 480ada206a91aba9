"""The two sides of `check`: builds and runs the head's solver and the base's, and keeps their code apart."""
