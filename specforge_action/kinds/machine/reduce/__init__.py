"""Makes a machine smaller."""
