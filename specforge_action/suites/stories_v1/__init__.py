"""The `stories-v1` suite. FROZEN: any change to what a seed gives, its wording included, is a new suite.

Everything that decides its tasks is in this folder, besides `suites/stream.py` and the hash that it is seeded by.
"""
