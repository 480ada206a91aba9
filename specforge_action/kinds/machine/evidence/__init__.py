"""The trusted core: decides whether a trace or a proof checks. It does no I/O and never sees a label."""
