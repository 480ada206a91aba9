"""The `corners-v1` suite. FROZEN: any change to what a seed gives is a new suite, with a new name.

Its one job is to make a broken checker give a wrong answer. A task is built from gadgets: a few rules that tempt one
technique, and a goal that they reach or just miss. `rota` says which gadget each task gets, `assembly` joins gadgets
under a property, and `spelling` writes the result in one of the many ways that the language allows. Everything that
decides a task is in this folder, besides `suites/stream.py`; the sentences in `hints` are free to change.
"""
