"""The `fresh-v1` suite. FROZEN: any change to what a seed gives is a new suite, with a new name.

`plans` says what a pair of tasks should be like, `families` and `compose` draw protocols and tie them together, and
`space` finds every reachable state. `twins` picks two properties that differ in one value: one is deep, the other
impossible. Only then is the label used, to emit one. For `extreme`, `services` adds protocols that multiply the states
but keep both the trace and the proof.

Everything that decides its tasks is in this folder, besides `suites/stream.py` and the hash that it is seeded by. That
is why `model`, `space`, `columns` and `closure` resemble parts of `machine` and `search`: those are free to improve,
and these are not. What the suite takes from `evidence` only checks or spells a result, and never causes a redraw.
"""
