"""The trusted core: what a program means, and whether a trace is a run of it."""
