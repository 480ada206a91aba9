"""A fingerprint of a machine that ignores every name, and the order of fields and rules."""

from ...basics.hashing import content_hash
from .model import Machine

_ROUNDS = 3


def fingerprint(machine: Machine, with_values: bool = True) -> str:
    """Colour refinement. It may give two different machines one fingerprint, but never one machine two."""

    def role(kind: str, value: object) -> str:
        return f"{kind} {value!r}" if with_values else kind

    clauses = [
        [
            *((field, role("when", value)) for field, value in rule.guards),
            *((field, role("set", value)) for field, value in rule.sets),
            *((field, role("add", amount)) for field, amount in rule.deltas),
        ]
        for rule in machine.rules
    ]
    if with_values:
        clauses.append([(field, role(f"forbids={machine.forbids}", value)) for field, value in machine.condition])
    colours = [role("start", value) for value in machine.initial]
    shapes: list[str] = []
    for _ in range(_ROUNDS):
        shapes = [content_hash(sorted((use, colours[field]) for field, use in clause))[:12] for clause in clauses]
        uses: list[list[tuple[str, str]]] = [[] for _ in colours]
        for shape, clause in zip(shapes, clauses, strict=True):
            for field, use in clause:
                uses[field].append((use, shape))
        colours = [content_hash(colour, sorted(own))[:12] for colour, own in zip(colours, uses, strict=True)]
    return content_hash(sorted(colours), sorted(shapes))[:16]
