"""A design: parts that each go round a routine, and the things that they share.

Everything is named by an English phrase, such as "awaiting the disk". `name_of` gives the spec's name for it, so a
reader can match a description to its vocabulary.
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

from ...basics.hashing import content_hash

IDLE, NOBODY = "idle", "nobody"


class Add(NamedTuple):
    amount: int


Value = str | int
Update = str | int | Add


class Step(NamedTuple):
    actor: str
    does: str
    source: str
    target: str
    when: Mapping[str, Value]  # on shared things
    then: Mapping[str, Update]

    @property
    def event(self) -> str:
        return name_of(f"{self.actor} {self.does}")


class Shared(NamedTuple):
    role: str  # what it is called in every use of its protocol, such as "lock"
    start: Value
    values: tuple[str, ...] = ()  # none for a counter


class Requirement(NamedTuple):
    protocol: str
    name: str
    forbidden: Mapping[str, str]  # parts' stages, or shared things' values
    things: tuple[str, ...]  # that its protocol uses


class Design(NamedTuple):
    title: str
    actors: tuple[str, ...]
    shared: Mapping[str, Shared]
    steps: tuple[Step, ...]
    requirements: tuple[Requirement, ...]  # one for each protocol
    told_apart: Collection[str] = ()  # deeds that a note must tell part by part, even where the parts agree
    missing: str = ""  # the part whose steps a text must leave out

    def stages(self, actor: str) -> list[str]:
        return list(dict.fromkeys([IDLE, *(step.target for step in self.steps if step.actor == actor)]))

    def start(self) -> dict[str, Value]:
        return dict.fromkeys(self.actors, IDLE) | {name: each.start for name, each in self.shared.items()}


@cache
def name_of(phrase: str) -> str:
    return "_".join(word.removesuffix("'s") for word in phrase.split() if word != "the")


def _written(values: Mapping[str, Update]) -> dict[str, Any]:
    def spelt(value: Update) -> Any:
        if isinstance(value, Add):
            return {"incr" if value.amount > 0 else "decr": abs(value.amount)}
        return name_of(value) if isinstance(value, str) else value

    return {name_of(field): spelt(value) for field, value in values.items()}


def story_id(spec: Mapping[str, Any], ask: str) -> str:
    return f"story_{content_hash(spec, ask)[:14]}"


def spec_of(design: Design, requirement: Requirement) -> dict[str, Any]:
    initial = _written(design.start())
    return {
        "name": name_of(design.title),
        "fields": list(initial),
        "initial": initial,
        "transitions": [
            {
                "label": step.event,
                "when": _written({step.actor: step.source, **step.when}),
                "set": _written({step.actor: step.target, **step.then}),
            }
            for step in design.steps
        ],
        "invariants": {name_of(requirement.name): {"forbid": _written(requirement.forbidden)}},
    }
