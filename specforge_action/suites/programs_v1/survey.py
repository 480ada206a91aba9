"""Searches a drawn program, to learn what its probes see and which broken checkers would miss each state.

There are two imitations of a broken checker for each step. One never takes it. The other takes it for safe to reorder,
and so wherever it can run, tries no other process. A state's mask has a bit for each imitation that still reaches it.
"""

from itertools import count
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.evaluation import Evaluator
from ...kinds.program.evidence.exhaustive import TooLarge
from ...kinds.program.evidence.interpreter import Interpreter, Move, State
from .statements import PROBE

_LEAST_SHARE_RUN = 0.6  # of the edges
_REORDERING_WEIGHT = 4  # most states need many steps, but few need a particular order


class Sighting(NamedTuple):
    evaluator: Evaluator
    state: State
    mask: int


def mark(number: int) -> m.Assert:
    """A probe that can be told from the others."""
    return m.Assert(m.operation("==", m.Number(number), m.Number(number)))


def _number_of(statement: m.Statement) -> int | None:
    last = statement.body[-1] if isinstance(statement, m.Block) else statement
    return m.every(m.Number, last)[0].value if isinstance(last, m.Assert) else None


class Survey:
    def __init__(self, drawn: m.Program, most_states: int) -> None:
        """Raises TooLarge or IllFormed."""
        numbers = count()
        self.program = m.rewritten(drawn, lambda node: mark(next(numbers)) if node == PROBE else node)
        self.interpreter = Interpreter(self.program)
        self._bits: dict[tuple[int, int, int | None], int] = {}  # the lower of each step's two
        self.states, self._arcs = [self.interpreter.initial], list[list[tuple[Move, int, int]]]()
        self._explore(most_states)
        self._all: int = 4 ** len(self._bits) - 1
        masks = self._masks()
        self.dead_ends = [state for state, arcs in zip(self.states, self._arcs, strict=True) if not arcs]
        self.everywhere = [Sighting(self.interpreter.globals, *pair) for pair in zip(self.states, masks, strict=True)]
        self.at_probes: dict[int, list[Sighting]] = {number: [] for number in range(next(numbers))}
        runners = self.interpreter.runners
        probes = [[_number_of(edge.action) for edge in runner.flow.edges] for runner in runners]
        for mask, arcs in zip(masks, self._arcs, strict=True):
            for (step, *_), target, barred in arcs:
                if (number := probes[step.runner.number][step.number]) is not None:
                    self.at_probes[number].append(Sighting(step.runner.evaluator, self.states[target], mask & ~barred))
        self.is_lively = len(self._bits) >= _LEAST_SHARE_RUN * sum(map(len, probes))

    def rarity(self, mask: int) -> int:
        """How many imitations miss it."""
        missed, never_taking = self._all & ~mask, self._all // 3
        return (missed & never_taking).bit_count() + _REORDERING_WEIGHT * (missed & ~never_taking).bit_count()

    def _explore(self, most_states: int) -> None:
        interpreter, bits, positions = self.interpreter, self._bits, {self.states[0]: 0}
        for state in self.states:
            moves, arcs = interpreter.moves(state), []
            own = [
                sum(bits.setdefault((s.runner.number, s.number, s.choice), 4 ** len(bits)) for s in move)
                for move in moves
            ]
            for move, taken in zip(moves, own, strict=True):
                after, barred = interpreter.after(state, move) or state, taken
                for other, others_bits in zip(moves, own, strict=True):
                    if other[0].runner is not move[0].runner:
                        barred |= 2 * others_bits
                if positions.setdefault(after, len(positions)) == len(self.states):
                    self.states.append(after)
                arcs.append((move, positions[after], barred))
            self._arcs.append(arcs)
            if len(self.states) > most_states:
                raise TooLarge

    def _masks(self) -> list[int]:
        masks, has_changed = [self._all, *[0] * (len(self.states) - 1)], True
        while has_changed:
            has_changed = False
            for source, arcs in enumerate(self._arcs):
                for _, target, barred in arcs:
                    if new := masks[source] & ~barred & ~masks[target]:
                        masks[target] |= new
                        has_changed = has_changed or target < source
        return masks
