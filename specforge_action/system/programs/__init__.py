"""Programs that run in a process of their own, and import nothing else of ours."""
