"""Runs of event names. Labels may repeat, so a run is followed along all of a machine's paths at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ....basics import limits
from ....basics.errors import OverLimit
from ....basics.text import listing, shorten
from ..model import Machine, Rule, State
from .check import Step

States = frozenset[State]
OUTSIDE: State = ()  # stands for every path that has left the integer bound. Nothing is known of what those allow.
_MOST_EVENTS, _TESTS_IN_A_STEP = 40, 8


class Work:
    """Counts guards tested and states made, so that a check ends at the same point on every machine."""

    def __init__(self) -> None:
        self._left = limits.EVENT_WORK

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise OverLimit(f"following its events takes more than the limit of {limits.EVENT_WORK:,} tests")


class Walk(NamedTuple):
    """One of the paths that follow the most of a run, within the integer bound."""

    steps: list[Step]
    rules: list[Rule]
    is_allowed: bool | None  # None if that depends on a path which leaves the bound


class Paths:
    def __init__(self, machine: Machine, work: Work) -> None:
        self.machine, self._work = machine, work
        self.start: States = frozenset([machine.initial])
        self._known: dict[tuple[States, str], States] = {}

    def moves(self, state: State, event: str | None = None) -> Iterator[tuple[Rule, State]]:
        machine = self.machine
        rules = machine.candidates(state) if event is None else machine.rules_by_label.get(event, ())
        self._work.spend(1 + len(rules))
        for rule, after in machine.successors(state, rules):
            self._work.spend(_TESTS_IN_A_STEP + len(after))
            yield rule, after if rule.escaped_field(after) is None else OUTSIDE

    def after(self, states: States, event: str) -> States:
        if (states, event) not in self._known:
            inside = (after for state in states - {OUTSIDE} for _, after in self.moves(state, event))
            self._known[states, event] = frozenset(inside) | (states & {OUTSIDE})
        return self._known[states, event]

    def walk(self, run: Sequence[str]) -> Walk:
        layers: list[dict[State, tuple[State, Rule]]] = []
        states: Iterable[State] = [self.machine.initial]
        has_escaped = False
        for event in run:
            layer = {after: (state, rule) for state in states for rule, after in self.moves(state, event)}
            has_escaped |= layer.pop(OUTSIDE, None) is not None
            if not layer:
                break
            layers.append(states := layer)
        state, steps, rules = next(iter(states)), list[Step](), list[Rule]()
        for layer in reversed(layers):
            before, rule = layer[state]
            steps.append((rule.label, state))
            rules.append(rule)
            state = before
        is_whole = len(layers) == len(run)
        return Walk([(None, state), *steps[::-1]], rules[::-1], None if has_escaped and not is_whole else is_whole)


def events(labels: Iterable[str | None]) -> str:
    return listing((shorten(label, 60) for label in labels if label is not None), _MOST_EVENTS)


def after_events(run: Sequence[str | None]) -> str:
    return f"after [{events(run)}]" if run else "at the start"


def after_steps(steps: Sequence[Step]) -> str:
    return after_events([label for label, _ in steps[1:]])
