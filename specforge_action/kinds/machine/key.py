"""The evidence in a machine's answer key."""

from typing import Any, NamedTuple

from ..key import Key
from .model import Machine


class Evidence(NamedTuple):
    counterexample: list[dict[str, Any]] | None = None  # each step's label and state
    proof: dict[str, Any] | None = None  # most are only worked out when asked for
    is_in_row: bool = False  # whether a task file's row carries it


def steps_of(key: Key) -> list[dict[str, Any]]:
    return key.evidence.counterexample or []


def evidence_entry(machine: Machine, key: Key) -> dict[str, Any]:
    """The `trace` or `proof` that bears the label out."""
    if key.violated:
        steps = steps_of(key)
        return {"trace": [step["label"] for step in steps[1:]] if machine.labels_are_unique else steps}
    from .search.invariant import prove

    return {"proof": key.evidence.proof or prove(machine)}
