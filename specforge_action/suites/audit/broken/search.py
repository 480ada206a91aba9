"""A plain breadth-first solver with a switch for each bug in the catalogue."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ....basics.limits import SEARCH_STATES
from ....kinds.machine.model import Machine, Rule, State, Value

Steps = list[tuple[Rule, State]]
Verdict = tuple[bool | None, list[Rule]]  # and the rules of its counterexample


class Search(NamedTuple):
    """With its defaults, it is correct."""

    key: Callable[[State], Hashable] = tuple
    store: Callable[[Value], Value] | None = None  # what becomes of a value that is written
    choose: Callable[[State, Steps], Steps] | None = None  # which successors are followed
    is_bad: Callable[[Machine, State], bool] = Machine.is_bad
    max_depth: int = SEARCH_STATES
    max_states: int = SEARCH_STATES + 1
    max_queue: int | None = None
    checks_initial: bool = True
    at_dead_end: str = "continue"  # or "stop", or "report"
    stops_at_visited: bool = False

    def solve(self, machine: Machine) -> Verdict:
        if self.checks_initial and self.is_bad(machine, machine.initial):
            return True, []
        parents: dict[Hashable, tuple[Hashable, Rule] | None] = {self.key(machine.initial): None}
        queue = deque([(machine.initial, self.key(machine.initial), 0)], self.max_queue)
        index = RuleIndex(machine)
        while queue and len(parents) < self.max_states:
            state, key, depth = queue.popleft()
            steps = self._steps(index, state) if depth < self.max_depth else []
            if not steps and self.at_dead_end != "continue":
                return (True, path_to(parents, key)) if self.at_dead_end == "report" else (False, [])
            for rule, after in steps:
                next_key = self.key(after)
                if next_key in parents:
                    if self.stops_at_visited:
                        break
                    continue
                parents[next_key] = (key, rule)
                if self.is_bad(machine, after):
                    return True, path_to(parents, next_key)
                if len(parents) > SEARCH_STATES:
                    return None, []
                queue.append((after, next_key, depth + 1))
        return False, []

    def _steps(self, index: "RuleIndex", state: State) -> Steps:
        steps = index.steps(state)
        if store := self.store:
            steps = [
                (rule, tuple(old if old == new else store(new) for old, new in zip(state, after, strict=True)))
                for rule, after in steps
            ]
        return self.choose(state, steps) if self.choose else steps


class RuleIndex:
    """Rules by their first guard, so that most need no look."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._unguarded = [number for number, rule in enumerate(machine.rules) if not rule.guards]
        self._by_guard: dict[int, dict[Value, list[int]]] = {}
        for number, rule in enumerate(machine.rules):
            for field, value in rule.guards[:1]:
                self._by_guard.setdefault(field, {}).setdefault(value, []).append(number)

    def steps(self, state: State) -> Steps:
        """Those that stay within the bound."""
        numbers = [number for field, rules in self._by_guard.items() for number in rules.get(state[field], ())]
        found = self._machine.successors(state, map(self._machine.rules.__getitem__, sorted(numbers + self._unguarded)))
        return [(rule, after) for rule, after in found if not rule.deltas or rule.escaped_field(after) is None]


def path_to(parents: dict[Hashable, tuple[Hashable, Rule] | None], key: Hashable) -> list[Rule]:
    rules = []
    while (parent := parents[key]) is not None:
        key, rule = parent
        rules.append(rule)
    return rules[::-1]
