"""Writes a machine down in one of the many ways that mean the same."""

from typing import Any

from .assembly import Property
from .sketch import Sketch, Values

_PROPERTY_NAMES = ("safe", "ok", "inv", "holds", "p")
_LABELLINGS = ("own",) * 7 + ("few", "same", "some missing", "missing")


def write_spec(sketch: Sketch, name: str, condition: Property, keeps_labels: bool) -> tuple[dict[str, Any], str]:
    """The spec and its property's name. It also puts the sketch's fields and rules in the spec's order."""
    stream = sketch.stream
    mixes_terms, mixes_keys, no_guard = (
        stream.chance(0.7) and not sketch.is_ordered,
        stream.chance(0.25),
        stream.pick(["absent", "absent", "empty", "null"]),
    )
    labelling = "own" if keeps_labels else stream.pick(_LABELLINGS)

    def mixed(values: dict[str, Any], is_wanted: bool) -> dict[str, Any]:
        return dict(stream.shuffled(values.items())) if is_wanted else values

    if not sketch.is_ordered:
        sketch.rules[:] = stream.shuffled(sketch.rules)
        sketch.initial = mixed(sketch.initial, stream.chance(0.6))
    transitions = []
    for rule in sketch.rules:
        label = {"own": rule.label, "few": stream.pick(["step", "go"]), "same": "step", "some missing": rule.label}.get(
            labelling
        )
        written: dict[str, Any] = {"label": label}
        if label is None or (labelling == "some missing" and stream.chance(0.5)):
            written = {}
        if rule.when or no_guard != "absent":
            written["when"] = mixed(rule.when, mixes_terms) if rule.when or no_guard == "empty" else None
        transitions.append(mixed(written | {"set": mixed(rule.update, mixes_terms)}, mixes_keys))
    chosen = stream.pick(_PROPERTY_NAMES)
    invariants = {chosen: {kind: mixed(values, mixes_terms) for kind, values in condition.items()}}
    spec = {
        "name": name,
        "fields": list(sketch.initial),
        "initial": mixed(sketch.initial, stream.chance(0.3)),
        "transitions": transitions,
        "invariants": mixed(invariants | (_decoys(sketch, chosen) if stream.chance(0.3) else {}), True),
    }
    return mixed(spec, mixes_keys), chosen


def _decoys(sketch: Sketch, chosen: str) -> dict[str, Property]:
    """Other invariants, with names like the chosen one's. Some fail at the start, and some hold there."""
    stream, decoys = sketch.stream, {}
    for name in stream.sample(
        [f"{chosen}2", f"{chosen}_too", chosen.upper(), chosen[:-1] or "q", "other"], stream.between(1, 3)
    ):
        field = stream.pick(list(sketch.initial))
        start: Values = {field: sketch.initial[field]}
        decoys[name] = stream.pick([{"forbid": start}, {"forbid": {field: "never"}}, {"require": start}])
    return decoys
