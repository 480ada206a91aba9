"""Partial-order reduction: stubborn sets and sleep sets."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import NamedTuple

from ....basics.limits import SEARCH_STATES
from ....kinds.machine.model import Machine, Rule, State, Value
from .search import RuleIndex, Verdict, path_to
from .solver import planted

_LARGE_SET = 30  # no rule of a larger set is tried as a seed again
Term = tuple[int, Value]
Parents = dict[Hashable, tuple[Hashable, Rule] | None]


class Conflicts(NamedTuple):
    """Which rules may not commute."""

    write_write: bool = True
    write_read: bool = True
    increments_write: bool = True

    def written(self, rule: Rule) -> set[int]:
        return {field for field, _ in (*rule.sets, *(rule.deltas if self.increments_write else ()))}

    def table(self, machine: Machine) -> dict[Rule, set[Rule]]:
        readers: dict[int, set[Rule]] = {field: set() for field in range(len(machine.fields))}
        writers: dict[int, set[Rule]] = {field: set() for field in readers}
        for rule in machine.rules:
            for field, _ in rule.guards:
                readers[field].add(rule)
            for field in self.written(rule):
                writers[field].add(rule)
        return {
            rule: set().union(
                *(writers[field] for field in self.written(rule) if self.write_write),
                *(readers[field] for field in self.written(rule) if self.write_read),
                *(writers[field] for field, _ in rule.guards if self.write_read),
            )
            for rule in machine.rules
        }


class Stubborn(NamedTuple):
    conflicts: Conflicts = Conflicts()
    proviso: str = "cycles"  # or "self-loops", or "none"
    visible_fields: int | None = None  # of the property
    only_bad_values_are_visible: bool = False
    enablers: int | None = None  # of a disabled rule, how many are added
    increments_enable: bool = True
    blames_first_guard: bool = False  # even if it holds

    def solve(self, machine: Machine) -> Verdict:
        index, table = RuleIndex(machine), self.conflicts.table(machine)
        visible = {rule for rule in machine.rules if self._is_visible(machine, rule)}
        enablers = cache(partial(self._enablers, machine))
        parents: Parents = {machine.initial: None}
        queue = deque([machine.initial])
        while queue and len(parents) <= SEARCH_STATES:
            if machine.is_bad(state := queue.popleft()):
                return True, path_to(parents, state)
            steps = index.steps(state)
            tried: set[Rule] = set()
            for seed in (rule for rule, _ in steps if rule not in tried and len(steps) > 1):
                chosen = self._closure(enablers, table, state, seed)
                tried |= chosen if len(chosen) > _LARGE_SET else set()
                ample = [step for step in steps if step[0] in chosen]
                closing = {"cycles": parents, "self-loops": (state,), "none": ()}[self.proviso]
                if not any(rule in visible or after in closing for rule, after in ample):
                    steps = ample
                    break
            for rule, after in steps:
                if after not in parents:
                    parents[after] = (state, rule)
                    queue.append(after)
        return (None if queue else False), []

    def _is_visible(self, machine: Machine, rule: Rule) -> bool:
        watched = dict(machine.condition[: self.visible_fields])
        if self.only_bad_values_are_visible and machine.forbids:
            return any(term in machine.condition for term in rule.sets) or any(f in watched for f, _ in rule.deltas)
        return not watched.keys().isdisjoint(Conflicts().written(rule))

    def _enablers(self, machine: Machine, term: Term) -> set[Rule]:
        found = [
            rule
            for rule in machine.rules
            if term in rule.sets or (self.increments_enable and term[0] in dict(rule.deltas))
        ]
        return set(found[: self.enablers])

    def _closure(
        self, enablers: Callable[[Term], set[Rule]], table: dict[Rule, set[Rule]], state: State, seed: Rule
    ) -> set[Rule]:
        chosen, waiting = {seed}, [seed]
        while waiting:
            rule = waiting.pop()
            unmet = [term for term in rule.guards if state[term[0]] != term[1]]
            needed = enablers(rule.guards[0] if self.blames_first_guard else unmet[0]) if unmet else table[rule]
            waiting += needed - chosen
            chosen |= needed
        return chosen


class SleepSets(NamedTuple):
    conflicts: Conflicts = Conflicts()
    revisits: bool = True  # a state that is reached again with less asleep
    wakes: bool = True
    later_siblings_sleep: bool = False
    marks_when_pushed: bool = False  # and so never revisits

    def solve(self, machine: Machine) -> Verdict:
        index, table = RuleIndex(machine), self.conflicts.table(machine)
        parents: Parents = {}
        slept: dict[State, set[Rule]] = {}
        waiting: list[tuple[State, set[Rule], tuple[State, Rule] | None]] = [(machine.initial, set(), None)]
        pushed = {machine.initial}
        while waiting and len(parents) <= SEARCH_STATES:
            state, asleep, parent = waiting.pop()
            parents.setdefault(state, parent)
            if machine.is_bad(state):
                return True, path_to(parents, state)
            if state in slept:
                woken, asleep = slept[state] - asleep if self.revisits else set(), slept[state] & asleep
                steps = [step for step in index.steps(state) if step[0] in woken] if woken else []
            else:
                steps = [step for step in index.steps(state) if step[0] not in asleep]
            slept[state] = asleep
            for position, (rule, after) in enumerate(steps):
                siblings = {other for other, _ in steps[: None if self.later_siblings_sleep else position]}
                if not (self.marks_when_pushed and after in pushed):
                    pushed.add(after)
                    waiting.append(
                        (after, (asleep | siblings) - (table[rule] if self.wakes else {rule}), (state, rule))
                    )
        return (None if waiting else False), []


CONTROLS = {"stubborn sets": Stubborn(), "sleep sets": SleepSets()}
BUGS = [
    *planted(
        "stubborn sets",
        {
            "no cycle proviso": Stubborn(proviso="none"),
            "the proviso sees only self-loops": Stubborn(proviso="self-loops"),
            "two writes never conflict": Stubborn(Conflicts(write_write=False)),
            "a write never conflicts with a guard": Stubborn(Conflicts(write_read=False)),
            "an increment is no write": Stubborn(Conflicts(increments_write=False)),
            "no step is visible": Stubborn(visible_fields=0),
            "only the property's first field is visible": Stubborn(visible_fields=1),
            "only steps to a bad value are visible": Stubborn(only_bad_values_are_visible=True),
            "adds no enabling rule": Stubborn(enablers=0),
            "adds only the first enabling rule": Stubborn(enablers=1),
            "an increment enables nothing": Stubborn(increments_enable=False),
            "blames a disabled rule's first guard": Stubborn(blames_first_guard=True),
        },
    ),
    *planted(
        "sleep sets",
        {
            "sleep sets never revisit a state": SleepSets(revisits=False),
            "a state keeps the sleep set that it was first pushed with": SleepSets(marks_when_pushed=True),
            "nothing wakes a sleeping rule": SleepSets(wakes=False),
            "a write doesn't wake another write": SleepSets(Conflicts(write_write=False)),
            "an increment wakes nothing": SleepSets(Conflicts(increments_write=False)),
            "later siblings sleep too": SleepSets(later_siblings_sleep=True),
        },
    ),
]
