"""Checks a machine against a design. Part of the trusted core: no I/O, and no label."""
