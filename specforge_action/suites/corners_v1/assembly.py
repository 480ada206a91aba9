"""Joins gadgets side by side under one property.

A violated task needs every gadget's goal, and a safe one forbids each. So a checker must get all of them right.
"""

from ..stream import Stream
from .explore import explore, picker
from .races import spinner
from .sketch import PALETTES, Gadget, Sketch, Values

Property = dict[str, Values]  # "forbid" or "require", and its values
_PREFIXES = ("", "b_", "c_", "d_")
_MOST_STATES = 350  # of the gadgets together


def _drawn(
    stream: Stream, gadget: Gadget, turn: int, violated: bool, palette: str, prefix: str
) -> tuple[Sketch, Values, int]:
    """A gadget whose goal is as wanted, and the number of its states."""
    while True:
        sketch = Sketch(stream, palette, prefix)
        if not (goal := gadget(sketch, turn, violated)):
            continue
        space, (pick, wanted) = explore(sketch.initial, sketch.rules), picker(list(sketch.initial), goal)
        if space.is_whole and (wanted in map(pick, space.parents)) == violated:
            return sketch, goal, len(space.parents)


def assemble(
    stream: Stream, gadget: Gadget, turn: int, violated: bool, copies: int, watch: str
) -> tuple[Sketch, Property]:
    """`watch` is as in the rota: an observer or a bystander would hide what some gadgets probe."""
    whole, goals, states = Sketch(stream, stream.pick(PALETTES)), list[Values](), 1
    for prefix in _PREFIXES[:copies]:
        sketch, goal, size = _drawn(stream, gadget, turn, violated, whole.palette, prefix)
        if goals and states * size > _MOST_STATES:
            break
        whole.absorb(sketch)
        goals.append(goal)
        states *= size
    if states < _MOST_STATES // 6:
        _add_bystanders(whole, may_move=watch == "anyhow" or (watch == "directly" and stream.chance(0.3)))
    if violated:
        goals = [{name: value for goal in goals for name, value in goal.items()}]
    if len(goals) == 1 and (watch != "anyhow" or stream.chance(0.45)):
        return whole, _direct(whole, goals[0], violated, turn)
    return whole, _observed(whole, goals)


def _add_bystanders(sketch: Sketch, may_move: bool) -> None:
    stream = sketch.stream
    if stream.chance(0.3):
        sketch.choice("constant_", 1)
    if may_move and stream.chance(0.25):
        spinner(sketch, "bystander", stream.between(1, 2))
    if stream.chance(0.2):
        name, (start, never) = sketch.choice("unused", 2)
        sketch.rule("never", {name: never}, {name: start})


def _direct(sketch: Sketch, goal: Values, violated: bool, turn: int) -> Property:
    """A goal that holds at the start may be spelt as a requirement that fails there."""
    if violated and turn % 9 and all(sketch.initial[name] == value for name, value in goal.items()):
        name, (_, wanted) = sketch.choice("setting", 2)
        if turn % 2 == 0:
            sketch.rule("configure", {}, {name: wanted})
        return {"require": (goal if sketch.stream.chance(0.5) else {}) | {name: wanted}}
    return {"forbid": goal}


def _observed(sketch: Sketch, goals: list[Values]) -> Property:
    """A rule for each goal raises an alarm, by assigning or by counting. The alarm may last for just one state."""
    stream, requires = sketch.stream, sketch.stream.chance(0.5)
    quiet, raised, name = Values(), Values(), ""
    for number, goal in enumerate(goals):
        if requires or not name:
            if counts := stream.chance(0.3):
                (name, start), amount = sketch.counter("alarm_"), stream.pick([1, -1, 2])
                quiet[name], raised[name] = start, start + amount
            else:
                name, (quiet[name], raised[name]) = sketch.choice("alarm_", 2)
            if stream.chance(0.3):
                sketch.rule(f"clear{number + 1}", {name: raised[name]}, {name: quiet[name]})
        update = sketch.add(amount) if counts else raised[name]
        sketch.rule(
            f"raise{number + 1}", goal | ({name: quiet[name]} if counts or stream.chance(0.5) else {}), {name: update}
        )
    for _ in range(stream.between(0, 2)):  # terms that always hold, so that the one which matters isn't always first
        name, (value,) = sketch.choice("steady", 1)
        quiet[name] = raised[name] = value
        if stream.chance(0.3):
            sketch.rule(f"keep_{name}", {name: value}, {name: value})
    return {"require": quiet} if requires else {"forbid": raised}
