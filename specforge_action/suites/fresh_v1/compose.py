"""Draws several protocols and ties them into one machine."""

from collections.abc import Callable
from typing import NamedTuple

from ..stream import Stream
from .families import FAMILIES
from .model import Draft, Model, Values
from .parts import Part
from .plans import Plan
from .space import StateSpace

_HALTED = -9  # no family uses it as a place
_DRAWS_PER_PART = 12
_LEAST_STATES = 8


class Drawn(NamedTuple):
    """A part, and what it does when it runs alone."""

    part: Part
    space: StateSpace
    live_rules: list[Draft]
    live_places: list[tuple[str, list[int]]]


class Composition(NamedTuple):
    parts: list[Part]
    initial: Values
    rules: list[Draft]


def draw_part(
    stream: Stream, scales: tuple[int, ...], taken: list[Part], named: bool, palette: int | None = None
) -> Drawn | None:
    shape = stream.pick(list(FAMILIES))
    build, names = FAMILIES[shape]
    prefix = f"{stream.pick(names)}_" if named else ""
    if any(prefix == other.prefix for other in taken):
        return None
    part = Part(stream, shape, prefix, stream.pick(scales), palette)
    build(part)
    machine = Model(part.initial, part.rules)
    space = StateSpace(machine, 1000)
    if not space.exhaustive or len(space.states) < _LEAST_STATES:
        return None
    states = [space.packed.unpack(state) for state in space.states]
    live_rules = [
        draft
        for draft, rule in zip(part.rules, machine.rules, strict=True)
        if draft.when and any(all(state[field] == value for field, value in rule.guards) for state in states)
    ]
    seen = {name: {state[field] for state in states} for field, name in enumerate(machine.fields)}
    live_places = [(name, [place for place in places if place in seen[name]]) for name, places in part.actors]
    live_places = [(name, places) for name, places in live_places if len(places) > 1]
    return Drawn(part, space, live_rules, live_places) if live_places else None


def _gate(stream: Stream, waiter: Drawn, other: Drawn) -> None:
    """One step waits for the other part."""
    name, places = stream.pick(other.live_places)
    stream.pick(waiter.live_rules).when.setdefault(name, stream.pick(places))


def _interlock(stream: Stream, first: Drawn, second: Drawn) -> None:
    _gate(stream, first, second)
    _gate(stream, second, first)


def _pace(stream: Stream, waiter: Drawn, other: Drawn) -> None:
    """An actor needs another at two different places in each round, which makes runs long."""
    (follower, own_places), (leader, places) = stream.pick(waiter.live_places), stream.pick(other.live_places)
    for own, needed in zip(stream.sample(own_places, 2), stream.sample(places, 2), strict=True):
        for rule in waiter.live_rules:
            if rule.when.get(follower) == own:
                rule.when.setdefault(leader, needed)


def _join(stream: Stream, first: Drawn, second: Drawn) -> None:
    """Two steps become one, with the guards and updates of both."""
    rule, partner = stream.pick(first.live_rules), stream.pick(second.live_rules)
    if "_with_" in rule.label + partner.label or rule.when.keys() & partner.when.keys():
        return
    rule.label += f"_with_{partner.label}"
    rule.when.update(partner.when)
    rule.update.update(partner.update)
    if stream.chance(0.3):
        second.part.rules.remove(partner)
        second.live_rules.remove(partner)


def _ticket(stream: Stream, giver: Drawn, taker: Drawn) -> None:
    """One step issues a ticket that another uses up."""
    spent, issued = giver.part.values(2)
    name = giver.part.field(f"ticket_for_{taker.part.prefix[:-1]}", stream.pick([spent, issued]))
    issue, use = stream.pick(giver.live_rules), stream.pick(taker.live_rules)
    issue.update[name] = issued
    use.when[name], use.update[name] = issued, spent
    if stream.chance(0.5):
        issue.when[name] = spent


_TIES: tuple[Callable[[Stream, Drawn, Drawn], None], ...] = (
    _gate,
    _interlock,
    _interlock,
    _pace,
    _join,
    _join,
    _ticket,
)


def _shutdown(stream: Stream, drawn: list[Drawn]) -> Draft:
    """A wide update, and often a dead end."""
    actors = [actor for each in drawn for actor in each.live_places]
    when = {name: stream.pick(places[:2]) for name, places in stream.sample(actors, stream.between(2, 3))}
    everything = {name: value for each in drawn for name, value in each.part.initial.items()}
    return Draft("shut_down", when, everything | {actor.field: _HALTED for each in drawn for actor in each.part.actors})


def _add_boot(stream: Stream, initial: Values, rules: list[Draft]) -> None:
    """Makes the initial state the only one in which `booted` has its first value."""
    initial["booted"], running = stream.sample([0, 1, -1, 2], 2)
    for rule in rules:
        if all(initial[name] == value for name, value in rule.when.items()):
            rule.when["booted"] = running
    rules.append(Draft("boot", {"booted": initial["booted"]}, {"booted": running}))


def _size(drawn: list[Drawn], cap: int) -> int | None:
    initial = {name: value for each in drawn for name, value in each.part.initial.items()}
    space = StateSpace(Model(initial, [rule for each in drawn for rule in each.part.rules]), cap)
    return len(space.states) if space.exhaustive else None


def _tie_in(stream: Stream, plan: Plan, new: Drawn, earlier: list[Drawn], is_last: bool) -> None:
    pair = (stream.pick(earlier), new)
    if plan.depth > 50:
        _pace(stream, *pair)
    elif is_last and plan.late:  # a gate hardly changes the size, and a large search is too dear to throw away
        _gate(stream, *stream.shuffled(pair))
    else:
        stream.pick(_TIES)(stream, *stream.shuffled(pair))
    if len(earlier) == 1:
        (_join if stream.chance(0.5) else stream.pick(_TIES))(stream, *stream.shuffled(pair))


def _grow(stream: Stream, plan: Plan) -> list[Drawn] | None:
    """Adds parts until the machine should have the planned size. Ties mostly remove states, so it aims high."""
    low, high = plan.states
    low += low // 4 if plan.parts > 1 and not plan.late else 0
    drawn: list[Drawn] = []
    size: int | None = 1
    for _ in range(_DRAWS_PER_PART * plan.parts):
        new = draw_part(stream, plan.scales, [each.part for each in drawn], plan.parts > 1, plan.palette)
        if size is None:
            break
        if new is None:
            continue
        expected, still_needed = size * len(new.space.states), plan.parts - len(drawn) - 1
        is_last = still_needed <= 0 and low <= expected <= high
        if not is_last and expected * _LEAST_STATES ** max(1, still_needed) > high:
            continue
        if drawn:
            _tie_in(stream, plan, new, drawn, is_last)
        drawn.append(new)
        if is_last:
            return drawn
        size = _size(drawn, high // _LEAST_STATES)
    return None


def compose(stream: Stream, plan: Plan) -> Composition | None:
    drawn = _grow(stream, plan)
    if drawn is None:
        return None
    parts = [each.part for each in drawn]
    initial = {name: part.initial[name] for part in parts for name in stream.shuffled(part.initial)}
    rules = [rule for part in parts for rule in part.rules]
    if len(parts) > 1 and not plan.late and stream.chance(0.3):
        rules.append(_shutdown(stream, drawn))
    if plan.at_start or stream.chance(0.05):
        _add_boot(stream, initial, rules)
    return Composition(parts, initial, rules)
