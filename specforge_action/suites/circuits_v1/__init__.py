"""The `circuits-v1` suite. FROZEN: any change to what a seed gives is a new suite, with a new name.

Its one job is to make a broken AIGER checker give a wrong answer. A circuit is built from gadgets: a few latches and
gates that tempt one technique, with goals that they reach or just miss. `goals` searches the result and makes the bad
signals from those, and `spelling` writes the file in one of the ways that the format allows. Everything that decides a
task is in this folder, besides `suites/stream.py` and the circuit's writer. Of a search it uses only what any search
would find, such as the first frame in which a signal can be 1. The sentences in `hints` are free to change.
"""
