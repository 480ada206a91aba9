"""New names for shared things and their values, so that what they mean must be read from the other parts' rules.

With the usual names, "takes the disk" always needs the lock free, and a table of such habits would fill any hole.
"""

from collections.abc import Collection, Mapping
from typing import Any

from ..stream import Stream
from .design import NOBODY, Add, Design, Shared

_ROLES = ("signal", "marker", "indicator", "dial", "register", "beacon", "badge", "display")
_COLOURS = ("amber", "blue", "coral", "grey", "ivory", "jade", "lilac", "olive", "plum", "teal", "violet", "white")
_MOST_OFFSET = 9


def disguised(stream: Stream, design: Design, kept: Collection[str]) -> Design:
    names, values = dict[str, str](), dict[str, dict[Any, Any]]()
    for requirement in design.requirements:
        things = [name for name in requirement.things if name not in kept]
        for name, role in zip(things, stream.shuffled(_ROLES), strict=False):
            names[name] = name.removesuffix(design.shared[name].role) + role
            values[name] = _new_values(stream, design, design.shared[name])

    def renamed(terms: Mapping[str, Any]) -> dict[str, Any]:
        return {names.get(name, name): values.get(name, {}).get(value, value) for name, value in terms.items()}

    def thing(name: str, old: Shared) -> Shared:
        new = values.get(name, {})
        return Shared(old.role, new.get(old.start, old.start), tuple(new.get(each, each) for each in old.values))

    return design._replace(
        shared={names.get(name, name): thing(name, old) for name, old in stream.shuffled(design.shared.items())},
        steps=tuple(step._replace(when=renamed(step.when), then=renamed(step.then)) for step in design.steps),
        requirements=tuple(
            each._replace(things=tuple(names.get(name, name) for name in each.things)) for each in design.requirements
        ),
    )


def _new_values(stream: Stream, design: Design, thing: Shared) -> dict[Any, Any]:
    """A counter gets another zero, and may count the other way."""
    if not thing.values:
        offset, sign = stream.between(len(design.actors), _MOST_OFFSET), stream.pick([1, -1])
        return {0: offset, 1: offset + sign, Add(1): Add(sign), Add(-1): Add(-sign)}
    named = [value for value in thing.values if value != NOBODY and value not in design.actors]
    return dict(zip(named, stream.shuffled(_COLOURS), strict=False))
