"""Finds two combinations of values that differ in one field: one is hard to reach, the other impossible.

Both are found before the label is looked at, and they are matched on what can be counted without a search.

1. Pick a deep state, and take all its values as a cube.
2. Drop values from the cube for as long as every state that matches stays deep and out of reach of random walks. What
   is left is the violated property.
3. Swap one of its values for another that the field does take, but never together with the rest: the safe twin.
4. Of all such swaps, keep the one whose two values look most alike in the spec's text (`_profile`), so that counting
   rules and guards doesn't tell the label.

Sets of states are the bit sets of `Columns`, so each "does any state match?" is a few ANDs.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from ..stream import Stream
from .columns import Columns
from .model import Rule, Terms
from .plans import Plan
from .space import StateSpace

_DRAWS_FOR_A_LONE_STATE = 16
_WALKS, _WALK_STEPS = 20, 50
_TARGETS, _ENOUGH_TARGETS = 60, 16
_PAIR_PENALTY = 6  # for a safe twin that two of its values already rule out, which is easy to see
_LATE_SHARE = 0.87  # of the states come before a `late` violation

_Literal = tuple[int, int]  # a field and a code


class Twins(NamedTuple):
    reachable: Terms
    unreachable: Terms


def _rules_by_term(rules: Iterable[Rule], terms: Callable[[Rule], Terms]) -> dict[tuple[int, int], list[Rule]]:
    found: dict[tuple[int, int], list[Rule]] = {}
    for rule in rules:
        for term in terms(rule):
            found.setdefault(term, []).append(rule)
    return found


class TwinFinder:
    def __init__(self, stream: Stream, space: StateSpace, plan: Plan, avoided: set[int]) -> None:
        """No `avoided` state will be a bad one."""
        self.avoided = avoided
        self.stream, self.space, self.plan = stream, space, plan
        self.machine = machine = space.packed.machine
        self.columns = Columns(space)
        self.layer_starts = list(accumulate(map(len, space.layers), initial=0))
        self.fields = [field for field, having in enumerate(self.columns.having) if len(having) > 1]
        self.before = [dict(rule.guards) for rule in machine.rules]
        self.after = [
            {field: value for field, value in rule.guards if field not in dict(rule.deltas)} | dict(rule.sets)
            for rule in machine.rules
        ]
        self.readers = _rules_by_term(machine.rules, lambda rule: rule.guards)
        self.writers = _rules_by_term(machine.rules, lambda rule: rule.sets)

    def find(self) -> list[Twins]:
        """The best-matched twins come first."""
        wants_three_fields = self.stream.chance(0.8)
        ranked = []
        for cube in self._start_cubes() if self.plan.at_start else self._deep_cubes():
            options = [
                (
                    wants_three_fields and self._has_impossible_pair(rest, other),
                    self._contrast(rest, own, other),
                    own,
                    other,
                )
                for own in cube
                for rest in [[literal for literal in cube if literal != own]]
                for other in self._impossible_with(rest, own[0])
            ]
            if options:
                shallow, contrast, own, other = min(self.stream.shuffled(options), key=lambda option: option[:2])
                twin = [other if literal == own else literal for literal in cube]
                ranked.append((contrast + _PAIR_PENALTY * shallow, Twins(self._terms(cube), self._terms(twin))))
                if len(ranked) == _ENOUGH_TARGETS:
                    break
        return [twins for _, twins in sorted(ranked, key=lambda entry: entry[0])]

    def _terms(self, cube: list[_Literal]) -> Terms:
        return tuple((field, self.machine.domains[field][code]) for field, code in cube)

    def _matching(self, cube: list[_Literal]) -> int:
        return self.columns.matching((field, 1 << code) for field, code in cube)

    def _literals(self, state: int) -> list[_Literal]:
        packed = self.space.packed
        return [(field, (state & packed.masks[field]) >> packed.shifts[field]) for field in self.fields]

    def _start_cubes(self) -> Iterator[list[_Literal]]:
        literals = self._literals(self.space.packed.initial)
        booted = next(literal for literal in literals if self.machine.fields[literal[0]] == "booted")
        others = [literal for literal in literals if literal != booted]
        yield sorted([booted, *self.stream.sample(others, self.stream.between(1, 2))])

    def _deep_cubes(self) -> Iterator[list[_Literal]]:
        plan, stream, order = self.plan, self.stream, self.columns.order
        deepest = len(self.space.layers) - 1
        least = max(plan.depth, bisect_left(self.layer_starts, len(order) * _LATE_SHARE) if plan.late else 0)
        layers = [layer for layer in range(least, deepest + 1) if len(self.space.layers[layer]) >= plan.breadth]
        if not layers:
            return
        walked = self._walked_or_avoided() if plan.parts > 1 else 0
        for _ in range(_TARGETS):
            depth = stream.between(least, min(layers[-1], max(least, deepest * 2 // 3)))
            too_easy = walked | (1 << self.layer_starts[depth]) - 1
            layer = stream.pick([layer for layer in layers if layer >= depth])
            target = self._target_in(layer)
            cube = stream.shuffled(self._literals(target))
            if not self._hard_to_reach(cube, too_easy):
                continue
            for literal in list(cube):
                rest = [other for other in cube if other != literal]
                if len(rest) > 1 and self._hard_to_reach(rest, too_easy):
                    cube = rest
            if len(cube) <= plan.width:
                yield sorted(cube)

    def _target_in(self, layer: int) -> int:
        """A lone bad state should also have few ways in, or a solver that loses states would find it anyway."""
        first, last = self.layer_starts[layer], self.layer_starts[layer + 1] - 1
        draws = _DRAWS_FOR_A_LONE_STATE if self.plan.one_bad_state and self.plan.parts > 2 else 1
        states = dict.fromkeys(self.columns.order[self.stream.between(first, last)] for _ in range(draws))
        return min(states, key=lambda state: len(self.space.predecessors(state)))

    def _hard_to_reach(self, cube: list[_Literal], too_easy: int) -> bool:
        states = self._matching(cube)
        return not states & too_easy and (not self.plan.one_bad_state or states.bit_count() == 1)

    def _walked_or_avoided(self) -> int:
        packed, seen = self.space.packed, set(self.avoided)
        for _ in range(_WALKS):
            state = packed.initial
            for _ in range(_WALK_STEPS):
                state = self.stream.pick(sorted(packed.successors(state)) or [state])
                seen.add(state)
        return int("".join(["1" if state in seen else "0" for state in reversed(self.columns.order)]), 2)

    def _impossible_with(self, rest: list[_Literal], field: int) -> list[_Literal]:
        """Only values that the field does take: "never written" would be too easy a reason."""
        states = self._matching(rest)
        return [(field, code) for code, having in self.columns.having[field].items() if not having & states]

    def _has_impossible_pair(self, rest: list[_Literal], literal: _Literal) -> bool:
        return any(not self._matching([literal, other]) for other in rest)

    def _contrast(self, rest: list[_Literal], own: _Literal, other: _Literal) -> float:
        pairs = zip(self._profile(rest, own), self._profile(rest, other), strict=True)
        return sum(min(3.0, abs(first - second)) for first, second in pairs)

    def _profile(self, rest: list[_Literal], literal: _Literal) -> list[float]:
        """What the text of the spec shows about one value of the property."""
        (field, value), *others = self._terms([literal, *rest])
        having = self.columns.having[field][literal[1]]
        first_seen = bisect_right(self.layer_starts, (having & -having).bit_length() - 1)
        profile = [3.0 * (value == self.machine.initial[field]), first_seen / 4]
        for rules in (self.readers.get((field, value), []), self.writers.get((field, value), [])):
            profile.append(len(rules))
            profile.append(2 * min((len(rule.guards) for rule in rules), default=0))
            profile.append(2 * min((len(rule.sets) for rule in rules), default=0))
        for states in (self.before, self.after):
            beside = [state[f] == v for state in states if state.get(field) == value for f, v in others if f in state]
            profile += [2 * sum(beside), 2 * (len(beside) - sum(beside))]
        return profile
