"""Episodes: a few statements each for one or two processes, which can run to their end in at least one order."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, fits
from .expressions import is_data
from .sketch import Sketch
from .statements import PROBE, Statements, Writer, plus

Episode = Callable[[Writer, Writer], None]  # the two are the same where there is one process


def _add(writer: Writer, statements: Statements) -> None:
    writer.actor.body += statements
    if writer.stream.chance(0.5):
        writer.actor.body.append(PROBE)


def _alone(write: Callable[[Writer], Statements]) -> Episode:
    return lambda one, _: _add(one, write(one))


def _flag(sketch: Sketch) -> m.Place:
    return sketch.add_global(m.Variable(sketch.name("flag"), BOOLEAN), is_reserved=True)


def signal(one: Writer, other: Writer) -> None:
    flag = _flag(one.sketch)
    _add(one, [one.assignment(), m.Assign(flag, m.TRUE)])
    _add(other, [*other.together([m.Await(flag)]), other.assignment()])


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
        _add(writer, [*take, m.Assign(seen, total), m.Assign(total, higher), m.Assign(lock, m.FALSE)])


def broken_atomic(one: Writer, other: Writer) -> None:
    """An atomic block that has to wait half-way, and so lets the other process in."""
    flag = _flag(one.sketch)
    _add(other, [other.assignment(), m.Assign(flag, m.TRUE)])
    _add(one, one.atomic(0, [one.assignment(), m.Await(flag)]))


def jumps(one: Writer, _: Writer) -> None:
    label, stream = one.sketch.name("L"), one.stream
    if stream.chance(0.5):  # backwards
        counter = one.counter(2)
        again: m.Body = (m.Await(m.operation("<", counter, m.Number(stream.between(1, 2)))), plus(counter, 1))
        _add(one, [m.Labelled(label, (one.assignment(),)), m.If(((*again, m.Goto(label)), (m.Else(),)))])
        return
    away: m.Body = (m.Goto(label),) if stream.chance(0.3) else (one.guard(True), *one.one(0), m.Goto(label))
    fork: m.Statement = m.If((away, (m.Else(),) if len(away) > 1 else (one.assignment(),)))
    if one.sketch.wants("atomic", 0.4):
        fork = m.Atomic((one.assignment(), fork, one.assignment()))
    _add(one, [fork, *one.one(1), m.Labelled(label, (one.assignment(),))])


class _Line(NamedTuple):
    """A channel, as two processes name it."""

    place: m.Place
    type: m.Channel


def _line(writer: Writer, capacity: int, fields: list[m.Type] | None = None, is_own: bool = False) -> _Line:
    sketch, stream = writer.sketch, writer.stream
    if fields is None:
        fields = [sketch.scalar(), *(sketch.data_type(0, 0.3) for _ in range(stream.pick([0, 1, 1, 2])))]
    channel = m.Channel(capacity, tuple(fields))
    of_type, path = channel, tuple[m.Expression | str, ...]()  # type: m.Type, tuple[m.Expression | str, ...]
    if capacity and sketch.wants("records", 0.2):
        own = (sketch.variable(sketch.scalar(), "f"), m.Variable(sketch.name("f"), channel))
        of_type, path = m.Record(sketch.name("Rec"), tuple(stream.shuffled(own))), (own[1].name,)
    if sketch.wants("arrays", 0.3):
        of_type, path = m.Array(m.Integer(0, 1), of_type), (m.Number(stream.between(0, 1)), *path)
    variable = m.Variable(sketch.name("c"), of_type)
    name = (sketch.add_local(writer.actor, variable) if is_own else sketch.add_global(variable)).name
    if not is_own and sketch.wants("channel-assertions", 0.7):
        sketch.unread.add(name)
    return _Line(m.Place(name, path), channel)


def _values(writer: Writer, line: _Line, tag: m.Expression | None = None) -> tuple[m.Expression, ...]:
    first, *others = (writer.draw.of(field, writer.stream.between(0, 1)) for field in line.type.fields)
    return tag or first, *others


def _store(writer: Writer, field: m.Type, taken: Collection[str] = ()) -> m.Place | m.Match:
    may_ignore = is_data(field) and (not isinstance(field, m.Enumeration) or writer.sketch.has("ignored-enums"))
    if may_ignore and writer.stream.chance(0.15):
        return m.Match()
    place = writer.draw.place(lambda found: fits(field, found), is_target=True) if writer.stream.chance(0.6) else None
    if place and place.name not in taken:
        return place
    return writer.sketch.add_local(writer.actor, m.Variable(writer.sketch.name("v"), field))


def _receive(writer: Writer, line: _Line, tag: m.Expression | None = None) -> m.Receive:
    first, *others = line.type.fields
    pattern = [m.Match(tag) if tag else _store(writer, first)]
    for field in others:
        pattern.append(_store(writer, field, [each.name for each in pattern if isinstance(each, m.Place)]))
    return m.Receive(line.place, tuple(pattern))


def _tag(writer: Writer, line: _Line, value: m.Expression) -> m.Expression:
    """The value itself, or a variable that has it."""
    if writer.stream.chance(0.7):
        return value
    variable = m.Variable(writer.sketch.name("want"), line.type.fields[0], (value,))
    return writer.sketch.add_local(writer.actor, variable, is_reserved=True)


def _maybe_atomic(writer: Writer, statement: m.Statement) -> Statements:
    """For a rendezvous, which can't be in a block."""
    if not writer.sketch.wants("atomic", 0.35):
        return [statement]
    return writer.atomic(0, [statement] if writer.stream.chance(0.6) else [writer.assignment(), statement])


def messages(one: Writer, other: Writer) -> None:
    stream, count = one.stream, one.stream.between(1, 3 if one is other else 2)
    line = _line(one, stream.between(count if one is other else 1, 3), is_own=one is other and stream.chance(0.5))
    tags = [one.sketch.value(line.type.fields[0]) if stream.chance(0.4) else None for _ in range(count)]
    for tag in tags:
        send: Statements = [m.Send(line.place, _values(one, line, tag))]
        is_first = tag is tags[0] and one is other and one.actor.copies == 1
        if is_first and one.sketch.wants("blocks", 0.3):
            send.insert(0, one.assignment())
        elif one.actor.copies == 1 and line.place.name not in one.sketch.unread and stream.chance(0.2):
            send.insert(0, m.Await(m.operation("<", m.operation("len", line.place), m.Number(line.type.capacity))))
        one.actor.body += one.together(send)
    for tag in tags:
        tag = tag and _tag(other, line, tag)
        if other.sketch.wants("keeping-receives", 0.4):
            _add(other, [m.Receive(line.place, _receive(other, line, tag).pattern, keeps=True)])
        _add(other, other.together([_receive(other, line, tag)]))


def sorting(one: Writer, other: Writer) -> None:
    """Three messages, of which the receiver takes one from the middle or finds them in order."""
    sketch, stream = one.sketch, one.stream
    line = _line(one, 3, [sketch.integer() for _ in range(stream.between(1, 2))])
    tags = [sketch.value(line.type.fields[0]) for _ in range(3)]
    sends: Statements = [m.Send(line.place, _values(one, line, tag), sketch.wants("sorted-sends", 0.8)) for tag in tags]
    one.actor.body += [m.Atomic(tuple(sends))] if sketch.wants("atomic", 0.7) else sends
    if sketch.wants("random-receives", 0.8):
        pattern = _receive(other, line, _tag(other, line, stream.pick(tags))).pattern
        _add(other, [m.Receive(line.place, pattern, anywhere=True, keeps=sketch.wants("keeping-receives", 0.3))])
    for _ in range(stream.between(1, 2)):
        _add(other, [_receive(other, line)])


def polling(one: Writer, other: Writer) -> None:
    """The receiver looks at a channel, which the sender may or may not have filled."""
    line = _line(one, one.stream.between(1, 2), [one.sketch.scalar() for _ in range(one.stream.between(1, 2))])
    one.sketch.unread.discard(line.place.name)
    tags = [one.sketch.value(line.type.fields[0]) for _ in range(line.type.capacity)]
    one.actor.body += [m.Send(line.place, _values(one, line, tag)) for tag in tags]
    length, capacity = m.operation("len", line.place), m.Number(line.type.capacity)
    tests = [("==", m.Number(0)), (">", m.Number(0)), ("==", capacity), ("<", capacity)]
    looks: list[m.Expression] = [m.operation(symbol, length, size) for symbol, size in tests]
    if one.sketch.has("polls"):
        pattern = (m.Match(_tag(other, line, one.stream.pick(tags))), *(m.Match() for _ in line.type.fields[1:]))
        looks[1] = m.Poll(line.place, pattern, one.sketch.wants("random-receives"))
    chosen = [looks[2], *one.stream.sample([looks[0], looks[1], looks[1], looks[3]], 2)]
    _add(other, [m.If(tuple((m.Await(look), *other.probed([other.assignment()])) for look in chosen))])


def handshake(one: Writer, other: Writer) -> None:
    line, stream = _line(one, 0), one.stream
    tag = one.sketch.value(line.type.fields[0]) if stream.chance(0.5) else None
    for _ in range(min(other.actor.copies, 2) if one.actor.copies == 1 else 1):
        _add(one, _maybe_atomic(one, m.Send(line.place, _values(one, line, tag))))
    _add(other, _maybe_atomic(other, _receive(other, line, tag and _tag(other, line, tag))))


def selection(one: Writer, other: Writer) -> None:
    """The sender picks one of two messages, and the receiver has an option for each, and perhaps for neither."""
    sketch, stream = one.sketch, one.stream
    capacity = 0 if one is not other and sketch.wants("rendezvous") else stream.between(1, 2)
    if capacity and not sketch.has("channels"):
        return handshake(one, other) if one is not other else None
    line = _line(one, capacity)
    second = line if stream.chance(0.6) else _line(one, capacity)
    offers = [(each, sketch.value(each.type.fields[0])) for each in (line, second)]
    sends: list[m.Body] = [(m.Send(each.place, _values(one, each, tag)),) for each, tag in offers]
    options: list[m.Body] = [(_receive(other, each, tag), *other.probed(other.one(0))) for each, tag in offers]
    if sketch.has("timeouts"):
        sends.append((m.SKIP,))
        options.append((m.Timeout(), *other.probed([other.assignment()])))
    elif stream.chance(0.3):
        options.append((other.guard(), other.assignment()))
    _add(one, [m.If(tuple(sends))])
    if stream.chance(0.3):  # it serves until it takes the last option
        return _add(other, [m.Loop((*options[:1], (*options[-1], m.Break())))])
    return _add(other, [m.If(tuple(stream.shuffled(options)))])


def reply(one: Writer, other: Writer) -> None:
    """A request names the channel for its answer."""
    sketch, stream = one.sketch, one.stream
    answer = m.Channel(0 if one is not other and sketch.wants("rendezvous", 0.3) else 1, (sketch.scalar(),))
    family = sketch.add_global(m.Variable(sketch.name("c"), m.Array(m.Integer(0, 1), answer))).name
    link = m.Link(family, 2)
    line, own = _line(one, 1, stream.shuffled([link, sketch.scalar()])), m.Number(stream.between(0, 1))
    back = sketch.add_local(other.actor, m.Variable(sketch.name("to"), link), is_reserved=True)
    links = sum(isinstance(each.type, m.Link) for each in other.actor.variables)
    other.actor.body.insert(links - 1, m.Assign(back, m.LinkTo(family, m.Number(stream.between(0, 1)))))
    values = tuple(m.LinkTo(family, own) if each == link else one.draw.of(each, 1) for each in line.type.fields)
    one.actor.body.append(m.Send(line.place, values))
    pattern = tuple(back if each == link else _store(other, each) for each in line.type.fields)
    _add(
        other, [m.Receive(line.place, pattern), m.Send(m.Place(family, (back,)), (other.draw.of(answer.fields[0], 1),))]
    )
    _add(one, [_receive(one, _Line(m.Place(family, (own,)), answer))])


def escape(one: Writer, other: Writer) -> None:
    sketch, stream = one.sketch, one.stream

    def trigger() -> m.Statement:
        if one is other or stream.chance(0.3):
            return one.guard()
        if sketch.wants("channels"):
            line = _line(other, 1)
            other.actor.body.append(m.Send(line.place, _values(other, line)))
            return _receive(one, line)
        flag = _flag(sketch)
        other.actor.body.append(m.Assign(flag, m.TRUE))
        return m.Await(flag)

    guarded = m.Unless((one.assignment(), *one.some(1)), (trigger(), *one.probed([one.assignment()])))
    if stream.chance(0.3):
        guarded = m.Unless((guarded, one.assignment()), (trigger(), one.assignment()))
    _add(one, [guarded])


def time_out(one: Writer, other: Writer) -> None:
    """It waits for a flag that may never be set."""
    flag = _flag(one.sketch)
    _add(other, [m.If(((m.Assign(flag, m.TRUE),), (other.assignment(),)))])
    _add(one, [m.If(((m.Await(flag), one.assignment()), (m.Timeout(), *one.probed([one.assignment()]))))])


class Kind(NamedTuple):
    episode: Episode
    needs: tuple[str, ...] = ()  # features
    needs_two: bool = False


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
    "messages": Kind(messages, ("channels",)),
    "sorting": Kind(sorting, ("channels",)),
    "polling": Kind(polling, ("channels",)),
    "handshake": Kind(handshake, ("rendezvous",), needs_two=True),
    "selection": Kind(selection, ("channels",)),
    "reply": Kind(reply, ("channels", "channel-links", "arrays")),
    "escape": Kind(escape, ("escapes",)),
    "time_out": Kind(time_out, ("timeouts",)),
}
