"""A requirement as an intent: a machine that only watches events, and forbids those that would break it.

It has a mark for each half of the requirement, which is up just while that half is true. An event may not raise one
mark while the other stays up. So a policy leaks exactly where its design would reach a bad state. The intent knows
nothing of the protocol, and is the same for a faulty design and its harmless twin.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .design import Design, Step, name_of
from .phrases import joined
from .program import literal
from .views import table

UP, DOWN = "up", "down"
_Marks = Mapping[str, str]


class _Watched(NamedTuple):
    step: Step
    when: _Marks
    then: _Marks


class Intent:
    def __init__(self, design: Design) -> None:
        self._design, self._forbidden = design, design.requirements[0].forbidden
        start = design.start()
        self._start = {_mark(name): UP if start[name] == value else DOWN for name, value in self._forbidden.items()}
        self._events = list(map(self._watched, design.steps))

    def _watched(self, step: Step) -> _Watched:
        updates, then = {step.actor: step.target, **step.then}, {}
        for name, value in self._forbidden.items():
            if updates.get(name) == value:
                then[_mark(name)] = UP
            elif name in step.then or (name, value) == (step.actor, step.source):
                then[_mark(name)] = DOWN
        others = [mark for mark in self._start if mark not in then]
        return _Watched(step, dict.fromkeys(others, DOWN) if UP in then.values() else {}, then)

    def spec(self) -> dict[str, Any]:
        rules = [{"label": step.event, "when": _named(when), "set": _named(then)} for step, when, then in self._events]
        start = _named(self._start)
        name = name_of(self._design.requirements[0].name)
        return {"name": name, "fields": list(start), "initial": start, "transitions": rules}

    def text(self, view: str) -> str:
        if view == "table":
            return "\n\n".join(["The intent", *table(self.spec())])
        return "\n".join(self._code() if view == "code" else self._prose())

    def _prose(self) -> Iterator[str]:
        starts = joined([f"the {mark} is {value}" for mark, value in self._start.items()])
        sentences = [f"The intent only watches events. It keeps two marks, each {UP} or {DOWN}. At first, {starts}."]
        for step, when, then in self._events:
            if then:
                effect = joined([f"the {mark} goes {value}" for mark, value in then.items()])
                sentences.append(f"When the {step.actor} {step.does}, {effect}.")
            sentences += [f"That is allowed only if the {mark} is {value}." for mark, value in when.items()]
        yield from ("The intent", "", " ".join([*sentences, "It allows every other event at any time."]), "")
        yield "The intent's fields, with their values:"
        yield from (f"- {name_of(mark)}: {DOWN}, {UP}" for mark in self._start)

    def _code(self) -> Iterator[str]:
        yield from (
            "class Marks(NamedTuple):",
            '    """The state of the intent. All of the above is the policy."""',
            "",
        )
        yield from (f'    {name_of(mark)}: Literal["{DOWN}", "{UP}"] = {literal(v)}' for mark, v in self._start.items())
        yield from ("", "", "def intent(marks):")
        yield '    """Every event that the intent allows next, with the marks after it. A run starts in Marks()."""'
        for step, when, then in self._events:
            yield from (f"    if marks.{name_of(mark)} == {literal(value)}:" for mark, value in when.items())
            changes = ", ".join(f"{name_of(mark)}={literal(value)}" for mark, value in then.items())
            after = f"marks._replace({changes})" if then else "marks"
            yield f"{'    ' * (1 + len(when))}yield {json.dumps(step.event)}, {after}"


def _mark(name: str) -> str:
    return f"{name} mark"


def _named(marks: _Marks) -> dict[str, str]:
    return {name_of(mark): value for mark, value in marks.items()}
