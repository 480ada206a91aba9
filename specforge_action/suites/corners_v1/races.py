"""Gadgets for partial-order reduction. Each goal needs one order of two steps, and nothing else ties those steps.

A reduction that wrongly takes them for independent keeps only one order, which is the needed one half of the time. So
a task joins several copies, and is lost if any copy is. Some tasks also keep the order of writing, in which the step
that spoils the goal comes first, where a reduction is likeliest to pick it.
"""

from itertools import permutations

from .explore import explore, telling_goal
from .sketch import Sketch, Value, Values


def _lead(sketch: Sketch) -> int:
    return sketch.stream.pick([0, 0, 0, 1, 2])


def _shared(sketch: Sketch, counts: bool) -> tuple[str, Value, Value, Values]:
    """A field, its value before and after, and the update that changes it."""
    if counts:
        (name, start), amount = sketch.counter("shared"), sketch.stream.pick([1, 1, -1, 2, -3])
        return name, start, start + amount, {name: sketch.add(amount)}
    name, (before, after) = sketch.choice("shared", 2)
    return name, before, after, {name: after}


def disabling(sketch: Sketch, turn: int, violated: bool) -> Values:
    """The reader must act before the writer takes its value away."""
    name, before, _, update = _shared(sketch, turn % 3 == 1)
    if turn % 3 == 2:
        sketch.rule("overwrite", {name: before} if sketch.stream.chance(0.5) else {}, update)
    else:
        sketch.once("writer", {}, update)
    sketch.is_ordered = turn % 2 == 0
    read = sketch.once("reader", {name: before}, {}, _lead(sketch))
    return sketch.once("follower", read, {}) if sketch.stream.chance(0.5) else read


def enabling(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A thread can go on at once, but the goal lies down the branch that another thread has yet to open."""
    kind = turn % 5
    name, before, after, update = _shared(sketch, kind in (1, 3))
    chooser, (start, hasty, patient) = sketch.choice("chooser", 3)
    sketch.rule("go_on", {chooser: start}, {chooser: hasty})
    sketch.is_ordered = turn % 10 < 5
    opened: Values = {name: after}
    if kind == 3:  # it takes both increments
        opened = {name: 2 * after - before}  # type: ignore[operator]
        sketch.once("helper", {}, update)
    elif kind == 2:  # other rules would open it too, but they can't fire
        barred, (_, never) = sketch.choice("barred", 2)
        sketch.rule("decoy", {barred: never}, update)
    elif kind == 4:  # the opener itself waits for a third thread
        opened |= sketch.once("second", sketch.once("third", {}, {}), {})
    sketch.once("opener", {}, update, _lead(sketch) if kind < 3 else 0)
    if kind == 2:
        sketch.rule("last_decoy", {barred: never}, update)
    sketch.rule("wait_for_it", {chooser: start, **opened}, {chooser: patient})
    return sketch.once("follower", {chooser: patient}, {}) if turn % 10 != 5 else {chooser: patient}


def blind_writes(sketch: Sketch, turn: int, violated: bool) -> Values:
    """Two writes to one field, neither of which reads it. The goal needs one of them to come last."""
    stream, kind = sketch.stream, turn % 4
    first: Values | Value
    second: Values | Value
    if kind in (0, 3):
        name, (_, first, second) = sketch.choice("shared", 3)
        result = second
    else:  # an increment and an assignment, in the order that the turn gives
        (name, start), amount = sketch.counter("shared"), stream.pick([1, -1, 2])
        reset = start + stream.pick([5, -5, 0 if kind == 2 else 7])
        first, second = (reset, sketch.add(amount)) if kind == 1 else (sketch.add(amount), reset)
        result = reset + amount if kind == 1 else reset
    done = sketch.once("late", {}, {name: second})
    done |= sketch.once("early", {}, {name: first}, _lead(sketch) if kind == 3 else 0)
    if stream.chance(0.5):
        done = sketch.once("joiner", done, {})
    sketch.initial[name] = sketch.initial.pop(name)  # last, so that it is not the guard which a reduction blames
    sketch.is_ordered = turn % 8 < 4
    return sketch.once("reader", done | {name: result}, {})


def visible_steps(sketch: Sketch, turn: int, violated: bool) -> Values:
    """Independent threads, caught at one moment: one has moved and the other has not, or both are passing through."""
    goal: Values = {}
    moments = ((1, 1), (1, 0)) if turn % 2 else ((2, 1), (sketch.stream.between(1, 2), sketch.stream.between(0, 1)))
    for role, (steps, caught) in zip(("left", "right"), sketch.stream.shuffled(moments), strict=True):
        if turn % 3 == 2:
            name, start = sketch.counter(f"{role}_count")
            for step in range(steps):
                sketch.rule(f"{role}_counts{step + 1}", {name: start + step}, {name: sketch.add(1)})
            goal[name] = start + caught
        else:
            name, places = sketch.choice(role, steps + 1)
            for step in range(steps):
                sketch.rule(f"{role}_step{step + 1}", {name: places[step]}, {name: places[step + 1]})
            goal[name] = places[caught]
    return goal


def spinner(sketch: Sketch, role: str, length: int, lead: int = 0) -> None:
    """A thread that goes round for ever, and touches nothing else."""
    name, places = sketch.walk(role, lead, spare=length - 1)
    for step in range(length):
        sketch.rule(f"{role}_spins{step + 1}", {name: places[step]}, {name: places[(step + 1) % length]})


def starving_cycle(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A reduction may follow a harmless cycle for ever. One stands on each side of the rule that it would starve."""
    stream, length = sketch.stream, (2, 1, 3, 2, 5, 4)[turn % 6]
    spinner(sketch, "idler", length, stream.between(0, 1))
    if turn % 4 == 2:  # a second way round, so that one successor may be new while another closes the cycle
        sketch.rule("idler_turns_back", sketch.rules[-1].when, sketch.rules[-2].when)
    goal = sketch.once("worker", {}, {}, _lead(sketch))
    if stream.chance(0.7):
        spinner(sketch, "poller", length)
    sketch.is_ordered = stream.chance(0.7)
    return goal


# Rules as "guards>updates" over the fields a to e, and a state. Sleep sets lose that state unless they revisit one
# that is reached again with less asleep. About one small machine in a million is like that; a search found these.
_REVISITS = (
    (">c1 a0>a1 d0>d1 >c2 a0>d1 a2>c1", "a1 c1 d1"),
    ("b1>b0 >b2 b1>b2 >a1 >b1 >b0 a1b0>a3b1", "a1 b2"),
    ("b0>b2 c0>c2 a0>a1 b0>b1 b1>b2 c1>c0 c0>a0c1", "a1 b2 c2"),
    (">b3 >a1 >b1 a3>a0 a1b0>a2b1 b2>b3 b1>b0", "a1 b3"),
    ("b1>b0c0 b1c0>b1e1 b0d0>b1d1 d1>d0 b0>a1b1 a1>a0 a0>a1", "a0 b0 d0 e1"),
)


def reached_twice(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A state with two ways in, on one of which a needed step is asleep."""
    rules, goal = _REVISITS[turn % len(_REVISITS)]
    fields = {role: sketch.choice(role, 4) for role in "abcde" if role in rules}

    def terms(text: str) -> Values:
        return {fields[role][0]: fields[role][1][int(code)] for role, code in zip(text[::2], text[1::2], strict=True)}

    for number, rule in enumerate(rules.split()):
        sketch.rule(f"r{number + 1}", *map(terms, rule.split(">")))
    sketch.is_ordered = True
    return terms(goal.replace(" ", ""))


def interleaving(sketch: Sketch, turn: int, violated: bool) -> Values | None:
    """Random threads on shared fields. The goal is one that no thread reaches by running ahead of the others."""
    stream, threads = sketch.stream, 2 + turn % 2
    (flag, settings), (count, start) = sketch.choice("flag", 3), sketch.counter("count")
    owners: list[int] = []
    for thread in range(threads):
        name, places = sketch.choice("pqr"[thread], stream.between(3, 4) if threads == 2 else stream.between(2, 3))
        for place in [*range(len(places) - 1), *([0] if stream.chance(0.4) else [])]:
            reads: list[Values] = [{}, {}, {flag: stream.pick(settings)}, {count: start + stream.between(0, 1)}]
            writes: list[Values] = [{}, {flag: stream.pick(settings)}, {count: sketch.add(1)}, {count: start}]
            read, write = stream.pick(reads), stream.pick(writes)
            target = places[stream.between(place + 1, len(places) - 1) if owners.count(thread) > place else place + 1]
            owners.append(thread)
            sketch.rule(
                f"{'pqr'[thread]}{owners.count(thread)}", {name: places[place], **read}, {name: target, **write}
            )
    space = explore(sketch.initial, sketch.rules, 80)
    if not space.is_whole:
        return None
    orders = permutations(range(threads))
    rivals = (explore(sketch.initial, sketch.rules, rank=[order[owner] for owner in owners]) for order in orders)
    goal = telling_goal(sketch, space, rivals, violated, 4)
    return goal and sketch.once("observer", goal, {})
