"""Episodes: a few statements each for one or two processes, which can run to their end in at least one order."""

from collections.abc import Callable
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN
from .dependence import dependence, relay
from .messaging import handshake, messages, one_message, one_offer, polling, reply, rounds, selection, sorting
from .sinks import seen_by
from .sketch import Actor, Sketch
from .statements import PROBE, Statements, Writer, plus

Episode = Callable[[Writer, Writer], None]  # the two are the same where there is one process


def _alone(write: Callable[[Writer], Statements]) -> Episode:
    def episode(one: Writer, _: Writer) -> None:
        one.actor.is_private = one.stream.chance(0.3)  # such steps can be merged and reordered
        one.add(write(one))
        one.actor.is_private = False

    return episode


def _flag(sketch: Sketch) -> m.Place:
    return sketch.add_global(m.Variable(sketch.name("flag"), BOOLEAN), is_reserved=True)


def signal(one: Writer, other: Writer) -> None:
    flag = _flag(one.sketch)
    one.add([one.assignment(), m.Assign(flag, m.TRUE)])
    other.add([*other.together([m.Await(flag)]), other.assignment()])


def race(one: Writer, other: Writer) -> None:
    """Each reads a counter and writes it back one higher, under a lock that may or may not work."""
    sketch = one.sketch
    lock, total = _flag(sketch), sketch.add_global(m.Variable(sketch.name("n"), m.Integer(0, 3)), is_reserved=True)
    for writer in (one, other):
        take: Statements = [m.Await(m.operation("not", lock)), m.Assign(lock, m.TRUE)]
        if sketch.wants("atomic", 0.6):
            take = [m.Atomic(tuple(take))]
        elif sketch.wants("blocks", 0.8):
            take = [m.Block(tuple(take))]
        seen = writer.counter(3)
        higher = m.operation("%", m.operation("+", seen, m.Number(1)), m.Number(4))
        writer.add([*take, m.Assign(seen, total), m.Assign(total, higher), m.Assign(lock, m.FALSE)])


def broken_atomic(one: Writer, other: Writer) -> None:
    """An atomic block that has to wait half-way, and so lets the other process in."""
    flag = _flag(one.sketch)
    other.add([other.assignment(), m.Assign(flag, m.TRUE)])
    one.add(one.atomic(0, [one.assignment(), m.Await(flag)]))


def sealed(one: Writer, other: Writer) -> None:
    """A variable is set only inside an atomic block, so the other process must never see that."""
    flag = _flag(one.sketch)
    with one.inside("in_atomic"):
        one.add([m.Atomic((m.Assign(flag, m.TRUE), *one.some(2), one.ending_with(m.Assign(flag, m.FALSE))))])
    other.actor.body += [m.Assign(seen_by(other, BOOLEAN), flag), PROBE]


def twice(one: Writer, _: Writer) -> None:
    """A procedure with labels or variables of its own, which is called twice."""
    inner = Writer(one.sketch, Actor("", is_process=False))
    label, skipped = one.sketch.name("hop"), inner.assignment()
    away: m.Body = (inner.guard(True), m.Goto(label))
    away = (m.Atomic(away),) if one.sketch.wants("atomic") else away
    body = (
        inner.assignment(),
        m.If((away, (m.Else(), skipped))),
        inner.assignment(),
        m.Labelled(label, (inner.assignment(),)),
    )
    call, calls = one.call_of(body), seen_by(one)
    one.add([call, plus(calls, 1), call])


def jumps(one: Writer, _: Writer) -> None:
    label, stream = one.sketch.name("L"), one.stream
    if stream.chance(0.5):  # backwards
        counter = one.counter(2)
        again: m.Body = (m.Await(m.operation("<", counter, m.Number(stream.between(1, 2)))), plus(counter, 1))
        one.add([m.Labelled(label, (one.assignment(),)), m.If(((*again, m.Goto(label)), (m.Else(),)))])
        return
    away: m.Body = (m.Goto(label),) if stream.chance(0.3) else (one.guard(True), *one.one(0), m.Goto(label))
    fork: m.Statement = m.If((away, (m.Else(),) if len(away) > 1 else (one.assignment(),)))
    if one.sketch.wants("atomic", 0.4):
        fork = m.Atomic((one.assignment(), fork, one.assignment()))
    elif stream.chance(0.3) and len(away) > 1:  # out of a loop
        counter = one.counter(2)
        fork = m.While(m.operation("<", counter, m.Number(2)), (plus(counter, 1), fork))
    landing: m.Statement = m.Labelled(label, (one.assignment(),))
    if stream.chance(0.3):  # into an option
        landing = m.If(((one.guard(True), landing), (m.Else(), one.assignment())))
    one.add([fork, *one.one(1), landing])


def escape(one: Writer, other: Writer) -> None:
    """What sets it off may come from the other process, or from the middle of its own body."""
    sketch, stream = one.sketch, one.stream
    body: Statements = [one.assignment(), *one.some(1)]

    def trigger() -> m.Statement:
        way = stream.between(0, 3)
        if way == 0:
            return one.guard()
        if way == 1 and sketch.has("channels"):
            return one_message(other, one)
        if way == 3 and one is not other and sketch.wants("rendezvous", 0.6):
            return one_offer(one, other)
        flag = _flag(sketch)
        if way == 2 or one is other:
            body.insert(1, m.Assign(flag, m.TRUE))
        else:
            other.actor.body.append(m.Assign(flag, m.TRUE))
        return m.Await(flag)

    inner = trigger()
    outer = (inner if isinstance(inner, m.Await) and stream.chance(0.7) else trigger()) if stream.chance(0.45) else None
    if sketch.wants("timeouts", 0.4) and not outer:
        inner, body = m.Timeout(), [*body, m.Await(_flag(sketch)) if stream.chance(0.5) else one.guard()]
    can_be_atomic = not any(isinstance(node, m.Loop | m.While) for node in m.walk(tuple(body)))
    if can_be_atomic and sketch.wants("atomic", 0.5):
        body = [m.Atomic(tuple(body))]
    seen = sketch.add_local(one.actor, m.Variable(sketch.name("seen"), m.Integer(0, 2)), is_reserved=True)
    guarded = m.Unless(tuple(body), (inner, m.Assign(seen, m.Number(1)), PROBE))
    if outer:
        guarded = m.Unless((guarded, one.assignment()), (outer, m.Assign(seen, m.Number(2))))
    one.add([guarded])


def gate(one: Writer, other: Writer) -> None:
    """One process may move only while the other has not shut a gate."""
    shut = _flag(one.sketch)
    one.actor.provided = m.joined("and", [one.actor.provided or m.TRUE, m.operation("not", shut)])
    other.add([m.Assign(shut, m.TRUE), *other.some(0), PROBE, m.Assign(shut, m.FALSE)])
    one.add(one.some(1))


def stuck(one: Writer, other: Writer) -> None:
    """One process waits for something that the other may or may not do."""
    sketch, stream, flag = one.sketch, one.stream, _flag(one.sketch)
    mark = len(other.actor.body)
    if sketch.wants("rendezvous", 0.3):
        wait: m.Statement = one_offer(one, other)
    else:
        wait = one_message(other, one) if sketch.wants("channels", 0.4) else m.Await(flag)
        favour = other.actor.body[mark:] or [m.Assign(flag, m.TRUE)]
        guard = other.guard(beside_else=True) if stream.chance(0.3) else other.assignment()
        other.actor.body[mark:] = [m.If(tuple(stream.shuffled([tuple(favour), (guard,)])))]
    if sketch.wants("atomic", 0.3) and not isinstance(wait, m.Send):
        wait = m.Atomic((wait, one.assignment()))
    one.actor.body += [m.If(((wait,), (m.Await(_flag(sketch)),))) if stream.chance(0.3) else wait, PROBE]


def time_out(one: Writer, other: Writer) -> None:
    """It waits for a flag that may never be set."""
    flag = _flag(one.sketch)
    other.add([m.If(((m.Assign(flag, m.TRUE),), (other.assignment(),)))])
    seen = seen_by(one)
    wait: m.Statement = m.If(((m.Await(flag), one.assignment()), (m.Timeout(), m.Assign(seen, m.Number(1)), PROBE)))
    one.add([m.Atomic((one.assignment(), wait)) if one.sketch.wants("atomic", 0.5) else wait])


class Kind(NamedTuple):
    episode: Episode
    needs: tuple[str, ...] = ()  # features
    needs_two: bool = False
    weight: int = 1  # after a program's first episode


RELAY = "relay"  # it fills a program by itself
STUCK = "stuck"  # when a program of this shape is violated, that is by a deadlock
EPISODES = {
    "arithmetic": Kind(_alone(lambda one: one.some(0, 3))),
    "branches": Kind(_alone(lambda one: one.stream.pick([one.branch, one.switch, one.free_choice])(1))),
    "loops": Kind(_alone(lambda one: one.for_loop(1) if one.sketch.wants("for-loops") else one.while_loop(1))),
    "choices": Kind(_alone(lambda one: one.choice(0)), ("choices",)),
    "scopes": Kind(_alone(lambda one: one.scoped(1)), ("scoped-variables",)),
    "calls": Kind(_alone(lambda one: one.call(0)), ("procedures",)),
    "blocks": Kind(_alone(lambda one: one.block(1)), ("blocks",)),
    "atomic": Kind(_alone(lambda one: one.atomic(1)), ("atomic",)),
    "jumps": Kind(jumps, ("gotos",)),
    "signal": Kind(signal, needs_two=True),
    "race": Kind(race, needs_two=True),
    "broken_atomic": Kind(broken_atomic, ("atomic",), needs_two=True),
    "messages": Kind(messages, ("channels",), weight=2),
    "sorting": Kind(sorting, ("channels",)),
    "polling": Kind(polling, ("channels",)),
    "handshake": Kind(handshake, ("rendezvous",), needs_two=True, weight=2),
    "selection": Kind(selection, ("channels",)),
    "reply": Kind(reply, ("channels", "channel-links", "arrays")),
    "escape": Kind(escape, ("escapes",), weight=2),
    "rounds": Kind(rounds, ("channels", "records", "for-loops")),
    "gate": Kind(gate, ("provided",), needs_two=True, weight=2),
    "dependence": Kind(dependence, weight=3),
    "sealed": Kind(sealed, ("atomic",), needs_two=True),
    "twice": Kind(twice, ("procedures", "gotos"), weight=2),
    "time_out": Kind(time_out, ("timeouts",), weight=2),
    STUCK: Kind(stuck, ("deadlock",), needs_two=True, weight=0),
    RELAY: Kind(relay, needs_two=True, weight=0),
}
