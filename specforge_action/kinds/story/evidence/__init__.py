"""Checks a submitted machine. Part of the trusted core: no I/O, and no label."""
