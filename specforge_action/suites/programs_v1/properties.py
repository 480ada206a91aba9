"""Gives a surveyed program a property that depends on the values which it computes.

Each probe becomes an assertion that holds. A violated program has one more thing: a probe or a claim that forbids a
rare combination of values, or one place where a process gets stuck and may not.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN
from ...kinds.program.evidence.wellformed import has_fixed_pids
from ..stream import Stream
from .conditions import Gauge, View, gauges_of
from .features import may_measure_channels
from .survey import Survey, mark

_MOST_FORBIDDEN = 7  # gauges in one combination

_Stop = tuple[str, int]  # a process, and a place in its body


class Properties:
    def __init__(self, stream: Stream, survey: Survey, features: Collection[str], unread: Collection[str]) -> None:
        self._stream, self._survey, self._features, self._program = stream, survey, features, survey.program
        self._unread = unread
        self._most_fixed = stream.pick([1, 2, 4, 6])  # reading a variable keeps it alive, which can hide a bug
        self._views = {number: self._view_at(number) for number in survey.at_probes}

    def program(self, violated: bool, by_deadlock: bool) -> m.Program | None:
        """None if it has no property of the kind that its features ask for."""
        program = self._program
        conditions = {number: view.truth(self._most_fixed) for number, view in self._views.items()}
        stops = self._stops() if "deadlock" in self._features else None
        if "invariants" in self._features:
            program = replace(program, claim=self._claim(violated))
            if not program.claim:
                return None
        elif violated and by_deadlock:
            if not stops:
                return None
            stops.pop()
        elif violated:
            found = {number: view.falsehood(self._survey, _MOST_FORBIDDEN) for number, view in self._views.items()}
            number = max(found, key=lambda each: found[each][0])
            conditions[number] = found[number][1]
        if stops is not None:
            program = replace(
                program, processes=tuple(_resting(each, stops) for each in program.processes), forbids_deadlock=True
            )
        filled: dict[m.Node, m.Assert] = {mark(number): m.Assert(each) for number, each in conditions.items()}
        return m.rewritten(program, lambda node: filled[node] if isinstance(node, m.Assert) else node)

    def _stops(self) -> list[_Stop] | None:
        """Where processes get stuck, the rarest last. None if one of those places can't be labelled as an end."""
        stops = Counter[_Stop]()
        for runner in self._survey.interpreter.runners:
            locations = Counter(state[runner.location_slot] for state in self._survey.dead_ends)
            for location in sorted(locations.keys() - runner.flow.resting_places()):
                owner, _, position, *deeper = runner.flow.at(location)[0].origin
                if owner != runner.process.name or any(deeper[1::2]):
                    return None
                if isinstance(runner.process.body[int(position)], m.For | m.Each | m.CountUp | m.Unless | m.Block):
                    return None
                stops[runner.process.name, int(position)] += locations[location]
        return [stop for stop, _ in stops.most_common()]

    def _readable(self, variables: tuple[m.Variable, ...]) -> list[m.Variable]:
        readable = [each for each in variables if each.name not in self._unread]
        return [each for each in readable if may_measure_channels(self._features) or not m.every(m.Channel, each)]

    def _view_at(self, number: int) -> View:
        probe = mark(number)
        process = next(each for each in self._program.processes if probe in m.every(m.Assert, each.body))
        at = next(at for at, statement in enumerate(process.body) if probe in m.every(m.Assert, statement))
        own = self._readable((*process.parameters, *process.variables))
        telling = m.written_by(self._survey.interpreter.scope.expanded(process.body[max(0, at - 2) : at + 1]))
        telling |= {name for name in m.written_by(process.body[: at + 1]) if name.startswith("seen")}
        is_private = own and self._stream.chance(0.3)  # then a reduction may move it
        shared = [] if is_private else self._readable(self._program.variables)
        return View(self._stream, self._features, gauges_of([*shared, *own], telling), self._survey.at_probes[number])

    def _claim(self, violated: bool) -> m.Claim | None:
        stream, interpreter = self._stream, self._survey.interpreter
        gauges = gauges_of(self._readable(self._program.variables))
        for runner in (
            interpreter.runners if "label-references" in self._features and has_fixed_pids(self._program) else ()
        ):
            if runner.process.name not in m.started(self._program):
                gauges += [
                    Gauge(m.At(runner.process.name, runner.copy, at), BOOLEAN, True)
                    for at in runner.flow.labels
                    if at.isalnum()
                ]
        view = View(
            stream,
            self._features,
            gauges,
            [each for each in self._survey.everywhere if interpreter.is_observed(each.state)],
        )
        if not view.varying:
            return None
        if "temporal-claims" in self._features:
            return _temporal_claim(stream, view)
        holds = view.falsehood(self._survey, 4)[1] if violated else view.truth(1)
        return m.Claim(m.operation("and", *stream.shuffled([holds, view.truth(0)])) if stream.chance(0.4) else holds)


def _temporal_claim(stream: Stream, view: View) -> m.Claim | None:
    """A guess, which only a second search can label."""
    if len(view.varying) < 2:
        return None
    first, second, *others = stream.shuffled(each.has(view.columns[each][0], False) for each in view.varying)
    if stream.chance(0.45):  # the first change doesn't come before the second
        return m.Claim(m.operation("not", first), until=second)
    until = others[0] if others and stream.chance(0.6) else None
    return m.Claim(stream.pick([first, second, m.operation("==", first, second)]), first, until)


def _resting(process: m.Process, stops: Collection[_Stop]) -> m.Process:
    body = list(process.body)
    for position in (position for name, position in stops if name == process.name):
        body[position] = m.Labelled(f"end{process.name}{position}", (body[position],))
    return replace(process, body=tuple(body))
