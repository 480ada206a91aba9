"""Searches a small machine once, and makes labelled tasks of it with several properties."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from random import Random

from ...basics.hashing import content_hash
from ...kinds.key import Key
from ...kinds.machine.key import Evidence, NamedSteps
from ...kinds.machine.kind import MACHINE
from ...kinds.machine.model import Machine, Spec, State
from ...task import Task
from .drafts import Values

_SAFE_SHARE = 0.25


class Searched:
    def __init__(self, machine: Machine, most_states: int) -> None:
        self.machine, self.overflows = machine, False
        self.parents: dict[State, tuple[str | None, State]] = {machine.initial: (None, machine.initial)}
        self.states = [machine.initial]  # nearest first
        for state in self.states:
            for rule, after in machine.successors(state):
                if rule.deltas and rule.escaped_field(after) is not None:
                    self.overflows = True
                elif after not in self.parents:
                    self.parents[after] = rule.label, state
                    self.states.append(after)
            if len(self.states) > most_states:
                break
        self.is_whole = len(self.states) <= most_states

    @cached_property
    def moving_fields(self) -> Sequence[str]:
        columns = zip(self.machine.fields, zip(*self.states, strict=True), strict=True)
        return [name for name, values in columns if len(set(values)) > 1] or self.machine.fields

    def goal_on(self, rng: Random, names: list[str]) -> Values:
        """Mostly what few states have, since a checker that loses one of those is wrong. Or else a near miss."""
        places = [self.machine.position[name] for name in names]
        seen = Counter(map(itemgetter(*places, places[0]), self.states))  # a tuple, even of one field
        if rng.random() < _SAFE_SHARE:
            for _ in range(4):
                values = [rng.choice(self.states)[place] for place in places]
                if len(places) == 1:
                    values = [rng.choice(self.machine.domains[places[0]])]
                if (*values, values[0]) not in seen:
                    return dict(zip(names, values, strict=True))
        sights = list(seen)
        rarest = min((sights[-1], *rng.choices(sights, k=3))[rng.random() < 0.5 :], key=seen.__getitem__)
        return dict(zip(names, rarest, strict=False))

    def task(self, shape: str, condition: dict[str, Values] | None = None) -> Task | None:
        """With its own property, or this one. None if the search doesn't settle it."""
        machine = self.machine
        if condition:
            machine = machine.with_condition(condition)
        bad = next(filter(machine.is_bad, self.states), None)
        if not self.is_whole or (bad is None and self.overflows):
            return None
        states = None if self.overflows else len(self.states)
        key = Key(False, evidence=Evidence(is_in_row=True), states=states)
        if bad is not None:
            steps = self._path_to(bad)
            key = Key(True, "checked", Evidence(NamedSteps(machine, steps), is_in_row=True), states, len(steps) - 1)
        return Task(_id_of(machine.spec), MACHINE, machine, key, shape, "fuzzed")

    def _path_to(self, state: State) -> list[tuple[str | None, State]]:
        steps = []
        while True:
            label, parent = self.parents[state]
            steps.append((label, state))
            if label is None:
                return steps[::-1]
            state = parent


def _id_of(spec: Spec) -> str:
    return f"fuzz_{content_hash(spec)[:14]}"
