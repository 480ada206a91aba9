"""The operating system and the network."""
