"""Checks a run or a proof about a policy. Part of the trusted core: no I/O, and no label."""
