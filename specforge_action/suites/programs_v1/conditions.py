"""Conditions that are true, or only just false, of what a probe or a claim sees."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.operators import BINARY
from ...kinds.program.evidence.scope import BOOLEAN, constant, leaves
from ..stream import Stream
from .survey import Sighting, Survey

_MOST_LISTED = 4  # combinations in one condition
_MOST_GAUGES, _TRIES = 10, 12

Values = tuple[int, ...]


class Gauge(NamedTuple):
    """Something that a condition can compare with a constant."""

    expression: m.Expression
    type: m.Type
    is_telling: bool = False  # as when the process has just stored into it

    def has(self, value: int, is_true: bool = True) -> m.Expression:
        if self.type == BOOLEAN:
            return self.expression if bool(value) == is_true else m.operation("not", self.expression)
        return m.operation("==" if is_true else "!=", self.expression, constant(self.type, value))


def gauges_of(variables: Sequence[m.Variable], telling: Collection[str] = ()) -> list[Gauge]:
    gauges = []
    for variable in variables:
        for place, of_type in leaves(m.Place(variable.name), variable.type):
            if isinstance(of_type, m.Channel) and of_type.capacity:
                gauges.append(Gauge(m.operation("len", place), m.Integer(0, of_type.capacity)))
            elif not isinstance(of_type, m.Channel | m.Link):
                gauges.append(Gauge(place, of_type, variable.name in telling))
    return gauges


def _all_have(gauges: Sequence[Gauge], values: Values) -> m.Expression:
    return m.joined("and", [gauge.has(value) for gauge, value in zip(gauges, values, strict=True)])


class View:
    """The values of some gauges, in each state where a probe or the claim is checked."""

    def __init__(
        self, stream: Stream, features: Collection[str], gauges: Sequence[Gauge], sightings: Sequence[Sighting]
    ) -> None:
        self._stream, self._features, self._sightings = stream, features, sightings
        self.columns: dict[Gauge, list[int]] = {}
        evaluators = {each.evaluator for each in sightings}
        for gauge in sorted(stream.shuffled(gauges), key=lambda each: not each.is_telling)[:_MOST_GAUGES]:
            readers = {own: own.value(gauge.expression) for own in evaluators}
            self.columns[gauge] = [int(readers[own](state)) for own, state, _ in sightings]
        self.varying = [gauge for gauge, column in self.columns.items() if len(set(column)) > 1]

    def _rows(self, gauges: Sequence[Gauge]) -> list[Values]:
        return list(zip(*(self.columns[each] for each in gauges), strict=True))

    def _forbidding(self, gauges: Sequence[Gauge], values: Values) -> m.Expression:
        *others, last = gauges
        form = self._stream.between(0, 2) if others else 0
        if form == 0:
            return m.joined("or", [gauge.has(value, False) for gauge, value in zip(gauges, values, strict=True)])
        if form == 1:
            return m.operation("implies", _all_have(others, values[:-1]), last.has(values[-1], False))
        return m.operation("not", _all_have(gauges, values))

    def truth(self, most_fixed: int) -> m.Expression:
        """It pins up to so many of the gauges that have one value, and limits some that have several."""
        if not self._sightings:
            return m.FALSE
        fixed = [self._pinned(gauge, column[0]) for gauge, column in self.columns.items() if gauge not in self.varying]
        return m.joined("and", [*fixed[:most_fixed], self._limits(self.varying[: self._stream.between(1, 4)])])

    def _pinned(self, gauge: Gauge, value: int) -> m.Expression:
        """Often through an operator, at the very value where a slip in that operator would show."""
        stream, subject = self._stream, gauge.expression
        if not isinstance(gauge.type, m.Integer) or stream.chance(0.6):
            return gauge.has(value)
        if stream.chance(0.5):
            margin = int(value > 0 and stream.chance(0.5))
            above, below = (">", "<") if margin else (">=", "<=")
            tests = (above, value - margin), (below, value + margin)
            return m.joined("and", [m.operation(symbol, subject, m.Number(end)) for symbol, end in tests])
        has_bits = "bit-operators" in self._features and gauge.type.low >= 0
        symbol = stream.pick(["+", "*", *(["/", "%"] * (gauge.type.low >= 0)), *(["&", "|", "^", ">>"] * has_bits)])
        number = stream.between(2, 3)
        return m.operation(
            "==", m.operation(symbol, subject, m.Number(number)), m.Number(BINARY[symbol](value, number))
        )

    def _limits(self, gauges: Sequence[Gauge]) -> m.Expression:
        if not gauges:
            return m.TRUE
        listed = sorted(set(self._rows(gauges)))
        if len(listed) <= _MOST_LISTED:
            return m.joined("or", [_all_have(gauges, row) for row in listed])
        if len(gauges) == 1:
            ends = ((">=", listed[0][0]), ("<=", listed[-1][0]))
            return m.joined("and", [m.operation(symbol, gauges[0].expression, m.Number(end)) for symbol, end in ends])
        mixes = (tuple(self._stream.pick(listed)[at] for at in range(len(gauges))) for _ in range(_TRIES))
        if self._stream.chance(0.5) and (near_miss := next((each for each in mixes if each not in listed), None)):
            return self._forbidding(gauges, near_miss)
        return self._limits(gauges[:-1])

    def falsehood(self, survey: Survey, most: int) -> tuple[int, m.Expression]:
        """It forbids the combination that most imitations of broken checkers miss. The number says how many do."""
        fixed = [gauge for gauge in self.columns if gauge not in self.varying]
        gauges = [*self.varying[:most], *fixed[:2]][:most]
        masks: dict[Values, int] = {}
        for row, sighting in zip(self._rows(gauges), self._sightings, strict=False):
            masks[row] = masks.get(row, 0) | sighting.mask
        if not masks:
            return -1, m.FALSE
        rarest = max(reversed(masks), key=lambda row: survey.rarity(masks[row]))
        return survey.rarity(masks[rarest]), self._forbidding(gauges, rarest)
