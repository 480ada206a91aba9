"""The evidence in a machine's answer key."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..key import Key
from .model import Machine, State


class NamedSteps(Sequence[dict[str, Any]]):
    """A trace as minicheck writes it, made only when it is read. Most runs never look at a task's own."""

    def __init__(self, machine: Machine, steps: Sequence[tuple[str | None, State]]) -> None:
        self._machine, self._steps = machine, steps

    @cached_property
    def _named(self) -> list[dict[str, Any]]:
        return self._machine.named_steps(self._steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: Any) -> Any:
        return self._named[index]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self._named)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._named == list(other)


class Evidence(NamedTuple):
    counterexample: Sequence[dict[str, Any]] | None = None  # each step's label and state
    proof: dict[str, Any] | None = None  # most are only worked out when asked for
    is_in_row: bool = False  # whether a task file's row carries it


def steps_of(key: Key) -> Sequence[dict[str, Any]]:
    return key.evidence.counterexample or []


def evidence_entry(machine: Machine, key: Key) -> dict[str, Any]:
    """The `trace` or `proof` that bears the label out."""
    if key.violated:
        steps = steps_of(key)
        return {"trace": [step["label"] for step in steps[1:]] if machine.labels_are_unique else list(steps)}
    from .search.invariant import prove

    return {"proof": key.evidence.proof or prove(machine)}
