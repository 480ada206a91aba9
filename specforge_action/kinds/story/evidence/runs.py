"""The runs of a machine, found breadth first, so that the first to show something is a shortest."""

from collections.abc import Iterator

from ...machine.evidence.check import Step
from ...machine.model import Machine, Rule, State, Value


class Stepper:
    """`Machine.successors`, trying only the rules whose first condition holds."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._unguarded = machine, [rule for rule in machine.rules if not rule.guards]
        self._guarded: dict[int, dict[Value, list[Rule]]] = {}
        for rule in machine.rules:
            for field, value in rule.guards[:1]:
                self._guarded.setdefault(field, {}).setdefault(value, []).append(rule)

    def __call__(self, state: State) -> Iterator[tuple[Rule, State]]:
        among = [rule for field, by_value in self._guarded.items() for rule in by_value.get(state[field], ())]
        return self._machine.successors(state, among + self._unguarded)


class Runs:
    def __init__(self, machine: Machine) -> None:
        self._came_by: dict[State, tuple[State, str] | None] = {machine.initial: None}
        self._queue = [machine.initial]

    def __iter__(self) -> Iterator[State]:
        """Includes the states that are added meanwhile."""
        return iter(self._queue)

    def __len__(self) -> int:
        return len(self._queue)

    def add(self, before: State, label: str, after: State) -> None:
        if after not in self._came_by:
            self._came_by[after] = before, label
            self._queue.append(after)

    def to(self, state: State) -> list[Step]:
        steps: list[Step] = []
        while came_by := self._came_by[state]:
            steps.append((came_by[1], state))
            state = came_by[0]
        return [(None, state), *reversed(steps)]
