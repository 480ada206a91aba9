"""Each program draws its own subset of features, since a feature that is always there can hide a bug in another."""

from collections.abc import Collection

from ..stream import Stream

# A feature that a released checker gets wrong has a small share, since a task with it then shows no other fault.
CONSTRUCT_SHARES = {
    "array-arguments": 0.1, "arrays": 0.6, "atomic": 0.6, "bit-operators": 0.35, "blocks": 0.5, "channel-links": 0.3,
    "channels": 0.7, "choices": 0.4, "conditional-arguments": 0.15, "conditionals": 0.4, "copies": 0.25,
    "deadlock": 0.75, "dependent-stores": 0.5, "enum-arguments": 0.2, "enums": 0.5, "escapes": 0.35, "for-loops": 0.5,
    "functions": 0.3, "global-arguments": 0.3, "global-indexes": 0.15, "gotos": 0.4, "indirect-enums": 0.3,
    "invariants": 0.36, "keeping-receives": 0.3, "label-references": 0.4, "negative-numbers": 0.4,
    "nested-guards": 0.05, "polls": 0.7, "printing": 0.3, "priorities": 0.08, "procedures": 0.45, "provided": 0.1,
    "quantifiers": 0.3, "random-receives": 0.65, "records": 0.45, "rendezvous": 0.5, "scoped-variables": 0.4,
    "sorted-sends": 0.6, "started-processes": 0.35, "temporal-claims": 0.5, "timeouts": 0.3, "wide-numbers": 0.4,
}  # fmt: skip
SPELLING_SHARES = {
    "action-properties": 0.25, "aliases": 0.4, "bare-masks": 0.1, "bare-polls": 0.1, "bare-truths": 0.3, "braces": 0.25,
    "braces-in-blocks": 0.03, "c-operators": 0.25, "channel-assertions": 0.35, "channel-parameters": 0.6,
    "channel-probes": 0.6, "characters": 0.4, "comments": 0.2, "constant-expressions": 0.2, "declaration-lists": 0.4,
    "defined-enums": 0.15, "deterministic-procs": 0.2, "double-labels": 0.2, "early-else": 0.3, "error-statements": 0.3,
    "exclusive-lengths": 0.06, "few-brackets": 0.65, "for-in": 0.6, "goto-loops": 0.3, "increments": 0.6,
    "inline-returns": 0.4, "late-declarations": 0.4, "local-channels": 0.6, "long-ends": 0.4, "ltl-duals": 0.25,
    "ltl-releases": 0.25, "ltl-words": 0.3, "message-brackets": 0.35, "monitors": 0.15, "named-constants": 0.35,
    "named-types": 0.4, "narrow-types": 0.35, "never-claims": 0.25, "no-semicolons": 0.25, "numbered-locations": 0.4,
    "process-records": 0.4, "same-scoped-names": 0.6, "sets": 0.5, "several-claims": 0.4, "specification": 0.5,
    "stepped-loops": 0.4, "switches": 0.6, "symmetry": 0.5, "synonyms": 0.3, "type-invariant": 0.4,
    "undefined-slots": 0.5, "unicode": 0.15, "upper-case": 0.25, "visibility": 0.3, "wide-types": 0.15,
}  # fmt: skip
_OF_A_RICH_PROGRAM = ("arrays", "atomic", "channel-assertions", "channels", "conditionals", "procedures")
_NOT_WITH_PRIORITIES = ("atomic", "escapes", "rendezvous", "timeouts")
_ONLY_WITH_INVARIANTS = ("label-references", "temporal-claims")


def drawn_features(stream: Stream, needed: Collection[str], skipped: Collection[str], is_rich: bool) -> set[str]:
    drawn = {name for name, share in (CONSTRUCT_SHARES | SPELLING_SHARES).items() if stream.chance(share)}
    drawn |= {name for name in _OF_A_RICH_PROGRAM if is_rich and stream.chance(0.6)}
    drawn = drawn.difference(skipped).union(needed)
    if "priorities" in drawn:
        drawn -= set(_NOT_WITH_PRIORITIES) if set(needed).isdisjoint(_NOT_WITH_PRIORITIES) else {"priorities"}
    return drawn - ({"deadlock"} if "invariants" in drawn else set(_ONLY_WITH_INVARIANTS))


def may_measure_channels(features: Collection[str]) -> bool:
    """A length or a poll anywhere keeps `xr` and `xs` out of most programs."""
    return "channel-assertions" not in features or "exclusive-lengths" in features
