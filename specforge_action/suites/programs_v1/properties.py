"""Searches a drawn program, and gives it a property that depends on the values which it computes.

Each probe becomes an assertion that holds: it lists the values that some variables can have there, or forbids a
combination that just can't occur. In a violated program, one probe or the claim forbids a rare combination that does.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.evaluation import Evaluator
from ...kinds.program.evidence.exhaustive import TooLarge
from ...kinds.program.evidence.interpreter import Interpreter, State
from ...kinds.program.evidence.scope import BOOLEAN, constant, leaves
from ..stream import Stream
from .statements import PROBE

_MOST_LISTED = 4  # combinations in one assertion
_LEAST_SHARE_RUN = 0.6  # of the edges
_TRIES = 12

Values = tuple[int, ...]


class _Gauge(NamedTuple):
    """Something that a property can compare with a constant."""

    expression: m.Expression
    type: m.Type
    is_recent: bool = False  # whether the process has just stored into it


class _View(NamedTuple):
    """What a probe or the claim can see, in each state where it is checked, nearest to the start first."""

    gauges: list[_Gauge]
    sightings: list[tuple[Evaluator, State]]

    def rows(self, gauges: Sequence[_Gauge]) -> list[Values]:
        readers = {own: [own.value(each.expression) for each in gauges] for own in {own for own, _ in self.sightings}}
        return [tuple([int(read(state)) for read in readers[own]]) for own, state in self.sightings]


def _mark(number: int) -> m.Assert:
    return m.Assert(m.operation("==", m.Number(number), m.Number(number)))


def _number_of(statement: m.Statement) -> int | None:
    last = statement.body[-1] if isinstance(statement, m.Block) else statement
    return m.every(m.Number, last)[0].value if isinstance(last, m.Assert) else None


def _gauges(variables: Sequence[m.Variable], recent: Collection[str] = ()) -> list[_Gauge]:
    gauges = []
    for variable in variables:
        for place, of_type in leaves(m.Place(variable.name), variable.type):
            if isinstance(of_type, m.Channel) and of_type.capacity:
                gauges.append(_Gauge(m.operation("len", place), m.Integer(0, of_type.capacity)))
            elif not isinstance(of_type, m.Channel | m.Link):
                gauges.append(_Gauge(place, of_type, variable.name in recent))
    return gauges


def _has(gauge: _Gauge, value: int, is_true: bool = True) -> m.Expression:
    if gauge.type == BOOLEAN:
        return gauge.expression if bool(value) == is_true else m.operation("not", gauge.expression)
    return m.operation("==" if is_true else "!=", gauge.expression, constant(gauge.type, value))


def _all_have(gauges: Sequence[_Gauge], values: Values) -> m.Expression:
    return m.joined("and", [_has(*pair) for pair in zip(gauges, values, strict=True)])


class Search:
    def __init__(self, stream: Stream, program: m.Program, features: Collection[str], most_states: int) -> None:
        """Raises TooLarge or IllFormed."""
        numbers = count()
        self._stream, self._features = stream, features
        self._program = m.rewritten(program, lambda node: _mark(next(numbers)) if node == PROBE else node)
        self._interpreter = interpreter = Interpreter(self._program)
        probes = {
            (each.number, at): _number_of(edge.action)
            for each in interpreter.runners
            for at, edge in enumerate(each.flow.edges)
        }
        self._sightings: dict[int, list[tuple[Evaluator, State]]] = {number: [] for number in range(next(numbers))}
        self.states, seen, taken, self._dead_ends = [interpreter.initial], {interpreter.initial}, set(), list[State]()
        for state in self.states:
            moves = interpreter.moves(state)
            self._dead_ends += [] if moves else [state]
            for move in moves:
                after = interpreter.after(state, move) or state
                taken.update((step.runner.number, step.number) for step in move)
                if (number := probes[move[0].runner.number, move[0].number]) is not None:
                    self._sightings[number].append((move[0].runner.evaluator, after))
                if after not in seen:
                    seen.add(after)
                    self.states.append(after)
            if len(seen) > most_states:
                raise TooLarge
        self.is_lively = len(taken) >= _LEAST_SHARE_RUN * len(probes)
        self._hidden = {each.name for each in program.variables if each.name.startswith("tmp")}
        if "channel-assertions" in features:  # looking at a channel would rule those out
            self._hidden |= {each.name for each in program.variables if m.every(m.Channel, each)}

    def with_property(self, violated: bool) -> m.Program | None:
        """None if it has none of the kind that its features ask for."""
        views = {number: self._view_at(number) for number in self._sightings}
        conditions = {number: self._true_of(view) for number, view in views.items()}
        program = self._program
        if "deadlock" in self._features:
            program = self._with_deadlock(violated)
        elif "invariants" in self._features:
            if not (claim := self._claim(violated)):
                return None
            program = replace(program, claim=claim)
        elif violated:
            reached = [number for number, view in views.items() if view.sightings and view.gauges]
            if not reached:
                return None
            number = max(self._stream.pick(reached), self._stream.pick(reached))
            conditions[number] = self._false_of(views[number])
        filled: dict[Any, m.Assert] = {_mark(number): m.Assert(each) for number, each in conditions.items()}
        return m.rewritten(program, lambda node: filled[node] if isinstance(node, m.Assert) else node)

    def _with_deadlock(self, violated: bool) -> m.Program:
        """Where processes get stuck, all but perhaps the rarest of those places are labelled as ends."""
        stuck = Counter[tuple[str, int]]()
        for state in self._dead_ends:
            for runner in self._interpreter.runners:
                edges = runner.flow.at(state[runner.location_slot])
                if edges and edges[0].source not in runner.flow.resting_places():
                    stuck[runner.process.name, int(edges[0].origin[2])] += 1
        resting = [place for place, _ in stuck.most_common()][: len(stuck) - violated]

        def labelled(process: m.Process) -> m.Process:
            body = [
                m.Labelled(f"endAt{at}", (each,)) if (process.name, at) in resting else each
                for at, each in enumerate(process.body)
            ]
            return replace(process, body=tuple(body))

        return replace(self._program, processes=tuple(map(labelled, self._program.processes)), forbids_deadlock=True)

    def _view_at(self, number: int) -> _View:
        mark = _mark(number)
        process = next(each for each in self._program.processes if mark in m.every(m.Assert, each))
        at = next(at for at, statement in enumerate(process.body) if mark in m.every(m.Assert, statement))
        recent = m.written_by(self._interpreter.scope.expanded(process.body[max(0, at - 2) : at + 1]))
        own = [*process.parameters, *process.variables]
        is_private = own and self._stream.chance(0.25)  # then a reduction may move it
        shared = [] if is_private else [each for each in self._program.variables if each.name not in self._hidden]
        return _View(_gauges([*shared, *own], recent), self._sightings[number])

    def _chosen(self, view: _View, most: int) -> list[_Gauge]:
        """Those that were just stored into come first, and then those that vary."""
        gauges = self._stream.shuffled(view.gauges)
        gauges = sorted(gauges, key=lambda each: not each.is_recent)[: 3 * most]
        columns = list(zip(*view._replace(sightings=view.sightings[::3]).rows(gauges), strict=True))
        scores = [
            2 * each.is_recent + 2 * (len(set(column)) > 1) + self._stream.between(0, 2)
            for each, column in zip(gauges, columns, strict=True)
        ]
        return [gauges[at] for at in sorted(range(len(gauges)), key=lambda at: -scores[at])[:most]]

    def _forbidding(self, gauges: Sequence[_Gauge], values: Values) -> m.Expression:
        *others, last = gauges
        form = self._stream.between(0, 2) if others else 0
        if form == 0:
            return m.joined("or", [_has(*pair, False) for pair in zip(gauges, values, strict=True)])
        if form == 1:
            return m.operation("implies", _all_have(others, values[:-1]), _has(last, values[-1], False))
        return m.operation("not", _all_have(gauges, values))

    def _true_of(self, view: _View) -> m.Expression:
        if not view.sightings or not view.gauges:
            return m.Truth(bool(view.sightings))
        gauges = self._chosen(view, self._stream.between(1, 4))
        rows = view.rows(gauges)
        while len(gauges) > 1:
            listed = sorted(set(rows))
            if len(listed) <= _MOST_LISTED:
                return m.joined("or", [_all_have(gauges, row) for row in listed])
            misses = (tuple(self._stream.pick(listed)[at] for at in range(len(gauges))) for _ in range(_TRIES))
            if self._stream.chance(0.5) and (miss := next((each for each in misses if each not in listed), None)):
                return self._forbidding(gauges, miss)
            gauges, rows = gauges[:-1], [row[:-1] for row in rows]
        values, (gauge,) = sorted({value for (value,) in rows}), gauges
        if len(values) <= _MOST_LISTED:
            return m.joined("or", [_has(gauge, value) for value in values])
        ends = ((">=", values[0]), ("<=", values[-1]))
        return m.joined("and", [m.operation(symbol, gauge.expression, m.Number(end)) for symbol, end in ends])

    def _rarest(self, view: _View, gauges: Sequence[_Gauge]) -> Values:
        """Of equally rare combinations, the one that is furthest from the start."""
        return Counter(view.rows(gauges)).most_common()[-1][0]

    def _false_of(self, view: _View) -> m.Expression:
        gauges = self._chosen(view, self._stream.between(2, 5))
        return self._forbidding(gauges, self._rarest(view, gauges))

    def _claim(self, violated: bool) -> m.Claim | None:
        stream, interpreter = self._stream, self._interpreter
        gauges = _gauges([each for each in self._program.variables if each.name not in self._hidden])
        started = {each.process for each in m.every(m.Start, self._program)}
        for runner in interpreter.runners if "label-references" in self._features else ():
            if runner.process.name not in started:
                gauges += [
                    _Gauge(m.At(runner.process.name, runner.copy, at), BOOLEAN, True) for at in runner.flow.labels
                ]
        view = _View(gauges, [(interpreter.globals, state) for state in self.states if interpreter.is_observed(state)])
        if not gauges:
            return None
        if "temporal-claims" in self._features:
            return self._temporal_claim(view)
        holds = self._false_of(view) if violated else self._true_of(view)
        if stream.chance(0.4):
            holds = m.operation("and", *stream.shuffled([holds, self._true_of(view)]))
        return m.Claim(holds)

    def _temporal_claim(self, view: _View) -> m.Claim | None:
        """A guess, which only a second search can label."""
        stream, gauges = self._stream, self._chosen(view, 4)
        columns = zip(gauges, zip(*view.rows(gauges), strict=True), strict=True)
        changes = [_has(gauge, column[0], False) for gauge, column in columns if len(set(column)) > 1]
        if len(changes) < 2:
            return None
        first, second, *others = stream.shuffled(changes)
        if stream.chance(0.35):  # the first change doesn't come before the second
            return m.Claim(m.operation("not", first), until=second)
        until = others[0] if others and stream.chance(0.5) else None
        return m.Claim(stream.pick([first, second, m.operation("==", first, second)]), first, until)
