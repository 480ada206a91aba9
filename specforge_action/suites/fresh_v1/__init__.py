"""The `fresh-v1` suite. FROZEN: any change to what a seed gives is a new suite, with a new name.

Everything that decides its tasks is in this folder, besides `suites/stream.py` and the hash that it is seeded by. That
is why `model`, `space`, `columns` and `closure` resemble parts of `machine` and `search`: those are free to improve,
and these are not. What the suite takes from `evidence` only checks or spells a result, and never causes a redraw.
"""
