"""The `stories-v1` suite. FROZEN: any change to what a seed gives, its wording included, is a new suite.

`protocols` draws sound protocols in the words of a theme, and `compose` strings them along the parts' routines. `edits`
lists the slips that the design allows, and `twins` searches for two that look alike, one harmful and one not. Only then
is the label used, to choose one. `scenarios` finds the runs that a repair must keep, `intent` turns the property into a
machine, `holes` removes a part, and `views` writes the text.

Everything that decides its tasks is in this folder, besides `suites/stream.py` and the hash that it is seeded by.
"""
