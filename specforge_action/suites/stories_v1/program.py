"""A design as a Python program. It is only ever shown; nothing here or in scoring runs it."""

import json
from collections.abc import Iterator

from ..stream import Stream
from .design import Add, Design, Step, Update, name_of

_ROOM = 100
_START = '''\
"""The {title}. Its parts run concurrently, and each step that one of them yields is atomic."""

from typing import Literal, NamedTuple


class State(NamedTuple):'''

_END = '''

def steps({s}):
    """Every event that may happen next, with the state after it. A run starts in State()."""
    for part in ({parts}):
        yield from part({s})'''


def literal(value: Update) -> str:
    return json.dumps(name_of(value) if isinstance(value, str) else value)


def write_program(stream: Stream, design: Design, is_policy: bool = False) -> str:
    """A policy states no requirement, since its intent does."""
    return "\n".join(_Program(stream, design).lines(is_policy))


class _Program:
    def __init__(self, stream: Stream, design: Design) -> None:
        self._design, self._state, self._matches = design, stream.pick(["s", "state", "now"]), stream.chance(0.5)

    def lines(self, is_policy: bool) -> Iterator[str]:
        design = self._design
        yield _START.format(title=design.title)
        for field, start in design.start().items():
            values = design.shared[field].values if field in design.shared else design.stages(field)
            kind = f"Literal[{', '.join(map(literal, values))}]" if values else "int"
            yield f"    {name_of(field)}: {kind} = {literal(start)}"
        for actor in design.actors:
            yield from self._routine(actor)
        yield _END.format(s=self._state, parts=", ".join(map(name_of, design.actors)))
        if not is_policy:
            bad = " and ".join(self._test(*term) for term in design.requirements[0].forbidden.items())
            yield f"\n\ndef is_bad({self._state}):\n    return {bad}"

    def _test(self, field: str, value: Update) -> str:
        return f"{self._state}.{name_of(field)} == {literal(value)}"

    def _routine(self, actor: str) -> Iterator[str]:
        yield f"\n\ndef {name_of(actor)}({self._state}):"
        if actor == self._design.missing:
            yield "    yield from ()  # still to be written"
            return
        indent = " " * (12 if self._matches else 8)
        if self._matches:
            yield f"    match {self._state}.{name_of(actor)}:"
        for number, stage in enumerate(self._design.stages(actor)):
            branch = f"    {'elif' if number else 'if'} {self._test(actor, stage)}:"
            yield f"        case {literal(stage)}:" if self._matches else branch
            for step in self._design.steps:
                if (step.actor, step.source) == (actor, stage):
                    yield from (indent + line for line in self._step(step))

    def _step(self, step: Step) -> Iterator[str]:
        def assigned(field: str, value: Update) -> str:
            if isinstance(value, Add):
                return f"{self._state}.{name_of(field)} {'+' if value.amount > 0 else '-'} {abs(value.amount)}"
            return literal(value)

        changes = {step.actor: step.target, **step.then}
        arguments = ", ".join(f"{name_of(field)}={assigned(field, value)}" for field, value in changes.items())
        if step.when:
            yield f"if {' and '.join(self._test(*term) for term in step.when.items())}:"
        indent, start = "    " if step.when else "", f'yield "{step.event}", {self._state}._replace('
        if len(start + arguments) < _ROOM:
            yield f"{indent}{start}{arguments})"
        else:
            yield from (indent + line for line in (start, f"    {arguments}", ")"))
