"""The `programs-v1` suite. FROZEN: any change to what a seed gives is a new suite, with a new name.

Its one job is to make a broken checker of Promela, Murphi or TLA+ give a wrong answer. A program is built from
episodes, each of which adds a few statements to one or two processes. Between them stand probes: empty assertions.
`survey` searches the result, and `properties` fills the probes in from the values that it saw. A violated task
forbids the values that most imitations of faulty checkers miss. The suite fixes each program and its spellings, but not
their text, so the writers are free to improve. Everything that decides a task is in this folder, besides
`suites/stream.py` and the kind's `model.py`, `writer.py` and `evidence/`.
"""
