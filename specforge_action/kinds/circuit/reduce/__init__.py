"""Makes a circuit smaller, and its file plainer."""
