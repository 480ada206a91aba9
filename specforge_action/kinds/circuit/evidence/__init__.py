"""Checks witnesses and certificates. Part of the trusted core: no I/O, and no label."""
