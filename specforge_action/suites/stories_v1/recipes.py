"""Ways to fill a hole with no reasoning. A task that they solve is dropped.

Each rewrites the part's terms on one protocol's things, and is given the right terms for everything else.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .design import IDLE, Add, Design, Step

_Terms = Mapping[str, Any]


def recipes(design: Design, part: str, things: Sequence[str]) -> Iterator[list[Step]]:
    own = [step for step in design.steps if step.actor == part]
    bare = [step._replace(when=_without(step.when, things), then=_without(step.then, things)) for step in own]
    others = [step for step in design.steps if step.actor != part]
    yield bare
    for other in dict.fromkeys(step.actor for step in others):
        yield _like(bare, [step for step in others if step.actor == other], things)
    tested = {name: value for step in others for name, value in step.when.items() if name in things}
    left = {name: value for step in others for name, value in step.then.items() if name in things}
    handed_over = {name: value for name, value in left.items() if not isinstance(value, Add)}
    at_first = {name: design.shared[name].start for name in things}
    stage = next((each.forbidden.get(part) for each in design.requirements if things[0] in each.things), None)
    entering = [step for step in bare if step.target == stage]
    before = [step for step in bare if any(step.target == each.source != IDLE for each in entering)]
    leaving = [step for step in bare if step.source == stage]
    for waiting in (entering, before):
        yield _with(bare, waiting, at_first, [], {})
        yield _with(bare, waiting, handed_over, leaving, tested)


def _without(terms: _Terms, things: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in terms.items() if name not in things}


def _with(bare: list[Step], waiting: list[Step], when: _Terms, leaving: list[Step], then: _Terms) -> list[Step]:
    """It waits for some values on its way into the forbidden stage, and sets some on its way out."""
    return [
        step._replace(
            when={**step.when, **(when if step in waiting else {})},
            then={**step.then, **(then if step in leaving else {})},
        )
        for step in bare
    ]


def _like(bare: list[Step], theirs: list[Step], things: Sequence[str]) -> list[Step]:
    """It copies another part's terms, deed by deed, with the two parts exchanged."""
    me, other = bare[0].actor, theirs[0].actor
    by_deed = {step.does: step for step in theirs}

    def exchanged(word: Any) -> Any:
        if not isinstance(word, str):
            return word
        owner, mark, rest = word.partition("'s ")
        return {me: other, other: me}.get(owner, owner) + mark + rest

    def copied(terms: _Terms) -> dict[str, Any]:
        return {exchanged(name): exchanged(value) for name, value in terms.items() if exchanged(name) in things}

    return [
        step._replace(when={**step.when, **copied(model.when)}, then={**step.then, **copied(model.then)})
        if (model := by_deed.get(step.does))
        else step
        for step in bare
    ]
