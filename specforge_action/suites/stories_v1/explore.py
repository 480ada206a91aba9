"""Breadth-first search of a design, with each field in a few bits of one integer."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .design import Add, Design, Step, Update
from .edits import Edit

_BITS = 6
_FIELD = (1 << _BITS) - 1
_ZERO, _COUNTER_CODES = 4, 8  # a counter that leaves -4..3 has run away


class _Move(NamedTuple):
    number: int
    guard_mask: int
    guard: int
    kept: int
    added: int


class Layout:
    def __init__(self, design: Design) -> None:
        self._domains = {actor: design.stages(actor) for actor in design.actors}
        self._domains |= {name: list(each.values) for name, each in design.shared.items()}
        self.shifts = {field: _BITS * place for place, field in enumerate(self._domains)}
        counters = [field for field, values in self._domains.items() if not values]
        self.runaway = sum((_FIELD + 1 - _COUNTER_CODES) << self.shifts[field] for field in counters)

    def packed(self, values: Mapping[str, Update]) -> tuple[int, int]:
        """The bits that these values fix, and the number that they add once those are cleared."""
        mask = total = 0
        for field, value in values.items():
            shift = self.shifts[field]
            if isinstance(value, Add):
                total += value.amount << shift
            else:
                mask |= _FIELD << shift
                total += (self._domains[field].index(value) + 1 if isinstance(value, str) else value + _ZERO) << shift
        return mask, total


class Graph(NamedTuple):
    """`came_by` has each state, in the order that it was found, with the state and the step that led there."""

    came_by: dict[int, tuple[int, int]]
    bad: int | None  # the nearest bad state
    moves: list[tuple[int, dict[int, list[_Move]]]]  # for each part: the bits of its stage, and its moves by stage
    layout: Layout

    def successors(self, state: int) -> dict[int, int]:
        return {
            number: (state & kept) + added
            for stage_mask, by_stage in self.moves
            for number, guard_mask, guard, kept, added in by_stage[state & stage_mask]
            if state & guard_mask == guard
        }

    def path_to(self, state: int) -> list[int]:
        path = []
        while (before := self.came_by[state])[1] >= 0:
            state = before[0]
            path.append(before[1])
        return path[::-1]

    def can_always_return(self) -> bool:
        leading_to: dict[int, list[int]] = {state: [] for state in self.came_by}
        for before in self.came_by:
            for after in self.successors(before).values():
                leading_to[after].append(before)
        waiting = [next(iter(self.came_by))]
        while waiting:
            waiting += leading_to.pop(waiting.pop(), ())
        return not leading_to


class Explorer:
    def __init__(self, design: Design, forbidden: Mapping[str, str], most_states: int) -> None:
        self._most_states = most_states
        self._layout = Layout(design)
        self.start = self._layout.packed(design.start())[1]
        self._bad = self._layout.packed(forbidden)
        self._design = design
        self._moves: dict[str, dict[int, list[_Move]]] = {actor: {} for actor in design.actors}
        for number, step in enumerate(design.steps):
            self._moves[step.actor].setdefault(self._stage(step), []).append(self._move(number, step))

    def _stage(self, step: Step) -> int:
        return self._layout.packed({step.actor: step.source})[1]

    def _move(self, number: int, step: Step) -> _Move:
        written, added = self._layout.packed({step.actor: step.target, **step.then})
        return _Move(number, *self._layout.packed({step.actor: step.source, **step.when}), ~written, added)

    def _edited(self, edit: Edit | None) -> list[tuple[int, dict[int, list[_Move]]]]:
        moves = dict(self._moves)
        for number, step in edit.steps(self._design).items() if edit else ():
            own, stage, changed = moves[step.actor], self._stage(step), self._move(number, step)
            moves[step.actor] = own | {stage: [changed if move.number == number else move for move in own[stage]]}
        return [(_FIELD << self._layout.shifts[actor], by_stage) for actor, by_stage in moves.items()]

    def search(self, edit: Edit | None, stops_when_bad: bool = True) -> Graph | None:
        """None if a counter runs away, there are too many states, or some step can never be taken.

        A search that stops at a bad state has found only the way there.
        """
        moves, (bad_mask, bad_bits), bad = self._edited(edit), self._bad, None
        came_by, queue, is_used = {self.start: (0, -1)}, [self.start], [False] * len(self._design.steps)
        runaway = self._layout.runaway
        for state in queue:
            # `Graph.successors`, written out: this loop is most of the time that generating takes.
            for stage_mask, by_stage in moves:
                for number, guard_mask, guard, kept, added in by_stage[state & stage_mask]:
                    if state & guard_mask == guard:
                        after, is_used[number] = (state & kept) + added, True
                        if after not in came_by:
                            if after & runaway:
                                return None
                            came_by[after] = state, number
                            queue.append(after)
                            if bad is None and after & bad_mask == bad_bits:
                                if stops_when_bad:
                                    return Graph(came_by, after, moves, self._layout)
                                bad = after
            if len(queue) > self._most_states:
                return None
        return Graph(came_by, bad, moves, self._layout) if all(is_used) else None


def common_runs(one: Graph, other: Graph) -> Iterator[list[int]]:
    """Shortest first: for each pair of states that one run reaches in both, each further step that both allow."""
    start = next(iter(one.came_by))
    runs, queue = {(start, start): list[int]()}, [(start, start)]
    for pair in queue:
        theirs = other.successors(pair[1])
        for step, after in one.successors(pair[0]).items():
            if step in theirs:
                yield (run := [*runs[pair], step])
                if (reached := (after, theirs[step])) not in runs:
                    runs[reached] = run
                    queue.append(reached)
