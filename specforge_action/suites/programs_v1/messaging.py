"""Episodes that use channels."""

from collections.abc import Collection
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, constant, fits, values_of
from .expressions import is_data
from .features import may_measure_channels
from .statements import PROBE, Statements, Writer


class _Line(NamedTuple):
    """A channel, as two processes name it."""

    place: m.Place
    type: m.Channel


def _line(writer: Writer, capacity: int, fields: list[m.Type] | None = None, is_own: bool = False) -> _Line:
    sketch, stream = writer.sketch, writer.stream
    if fields is None:
        fields = [sketch.scalar(), *(sketch.data_type(0, 0.4) for _ in range(stream.pick([0, 1, 1, 2])))]
        fields = [each for each in fields if not any(type(array.item) is m.Record for array in m.every(m.Array, each))]
    channel = m.Channel(capacity, tuple(fields))
    of_type: m.Type = channel
    path: tuple[m.Expression | str, ...] = ()
    if capacity and not m.every(m.Link, channel) and sketch.wants("records", 0.2):
        own = (sketch.variable(sketch.scalar(), "f"), m.Variable(sketch.name("f"), channel))
        of_type, path = m.Record(sketch.name("Rec"), tuple(stream.shuffled(own))), (own[1].name,)
    if sketch.wants("arrays", 0.3):
        of_type, path = m.Array(m.Integer(0, 1), of_type), (m.Number(stream.between(0, 1)), *path)
    variable = m.Variable(sketch.name("c"), of_type)
    name = (sketch.add_local(writer.actor, variable) if is_own else sketch.add_global(variable)).name
    return _Line(m.Place(name, path), channel)


def _values(writer: Writer, line: _Line, tag: m.Expression | None = None) -> tuple[m.Expression, ...]:
    first, *others = (writer.draw.of(field, writer.stream.between(0, 1)) for field in line.type.fields)
    return tag or first, *others


def _store(writer: Writer, field: m.Type, taken: Collection[str] = ()) -> m.Place | m.Match:
    is_free = not isinstance(field, m.Enumeration) or writer.sketch.has("indirect-enums")
    if is_free and is_data(field) and writer.stream.chance(0.15):
        return m.Match()
    place = writer.draw.place(lambda found: fits(field, found), is_target=True) if writer.stream.chance(0.6) else None
    if place and place.name not in taken and (is_free or not place.path):
        return place
    return writer.sketch.add_local(writer.actor, m.Variable(writer.sketch.name("v"), field))


def _receive(writer: Writer, line: _Line, tag: m.Expression | None = None) -> m.Receive:
    first, *others = line.type.fields
    pattern = [m.Match(tag) if tag else _store(writer, first)]
    for field in others:
        pattern.append(_store(writer, field, [each.name for each in pattern if isinstance(each, m.Place)]))
    sketch, index = writer.sketch, pattern[0]
    is_index = first == BOOLEAN and isinstance(index, m.Place) and not index.path
    may_depend = sketch.has("arrays") and sketch.has("dependent-stores")
    if (
        is_index
        and may_depend
        and isinstance(index, m.Place)
        and others
        and isinstance(others[0], m.Integer | m.Boolean)
    ):
        array = sketch.add_local(writer.actor, m.Variable(sketch.name("seen"), m.Array(BOOLEAN, others[0])))
        pattern[1] = m.Place(array.name, (index,))  # the first field says where the second goes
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
    line = _line(one, stream.between(count if one is other else 1, 3), is_own=one is other and stream.chance(0.7))
    tags = [one.sketch.value(line.type.fields[0]) if stream.chance(0.4) else None for _ in range(count)]
    for tag in tags:
        send: Statements = [m.Send(line.place, _values(one, line, tag))]
        is_first = tag is tags[0] and one is other and one.actor.copies == 1
        if is_first and one.sketch.wants("blocks", 0.3):
            send.insert(0, one.assignment())
        elif one.actor.copies == 1 and may_measure_channels(one.sketch.features) and stream.chance(0.2):
            send.insert(0, m.Await(m.operation("<", m.operation("len", line.place), m.Number(line.type.capacity))))
        one.actor.body += one.together(send)
    for tag in tags:
        tag = tag and _tag(other, line, tag)
        if other.sketch.wants("keeping-receives", 0.4):
            other.add([m.Receive(line.place, _receive(other, line, tag).pattern, keeps=True)])
        other.add(other.together([_receive(other, line, tag)]))


def sorting(one: Writer, other: Writer) -> None:
    """Three messages, of which the receiver takes one from the middle or finds them in order."""
    sketch, stream = one.sketch, one.stream
    line = _line(one, 3, [sketch.integer() for _ in range(stream.between(1, 2))])
    tags = [sketch.value(line.type.fields[0]) for _ in range(3)]
    tags[2] = stream.pick(tags)  # so that later fields often decide
    sends: Statements = [m.Send(line.place, _values(one, line, tag), sketch.wants("sorted-sends", 0.8)) for tag in tags]
    one.actor.body += [m.Atomic(tuple(sends))] if sketch.wants("atomic", 0.7) else sends
    if sketch.wants("random-receives", 0.8):
        pattern = _receive(other, line, _tag(other, line, stream.pick(tags))).pattern
        other.add([m.Receive(line.place, pattern, anywhere=True, keeps=sketch.wants("keeping-receives", 0.3))])
    for _ in range(stream.between(1, 2)):
        other.add([_receive(other, line)])


def polling(one: Writer, other: Writer) -> None:
    """The receiver looks at a channel, which the sender may or may not have filled."""
    line = _line(one, one.stream.pick([1, 2, 2]), [one.sketch.scalar() for _ in range(one.stream.pick([1, 2, 2]))])
    first = line.type.fields[0]
    tags = [constant(first, value) for value in one.stream.sample(values_of(first)[:4], line.type.capacity)]
    one.actor.body += [m.Send(line.place, _values(one, line, tag)) for tag in tags]
    length, capacity = m.operation("len", line.place), m.Number(line.type.capacity)
    tests = [("==", m.Number(0)), (">", m.Number(0)), ("==", capacity), ("<", capacity)]
    looks: list[m.Expression] = [m.operation(symbol, length, size) for symbol, size in tests]
    if one.sketch.has("polls"):
        pattern = _receive(other, line, _tag(other, line, one.stream.pick([*tags, tags[-1]]))).pattern
        looks[1] = m.Poll(line.place, pattern, one.sketch.wants("random-receives", 0.8))
        seen = one.sketch.add_local(other.actor, m.Variable(one.sketch.name("seen"), BOOLEAN), is_reserved=True)
        other.actor.body += [m.Assign(seen, looks[1]), PROBE]
    chosen = [looks[2], *one.stream.sample([looks[0], looks[1], looks[1], looks[3]], 2)]
    other.add([m.If(tuple((m.Await(look), *other.probed([other.assignment()])) for look in chosen))])


def handshake(one: Writer, other: Writer) -> None:
    line, stream = _line(one, 0), one.stream
    tag = one.sketch.value(line.type.fields[0]) if stream.chance(0.5) else None
    for _ in range(min(other.actor.copies, 2) if one.actor.copies == 1 else 1):
        one.add(_maybe_atomic(one, m.Send(line.place, _values(one, line, tag))))
    other.add(_maybe_atomic(other, _receive(other, line, tag and _tag(other, line, tag))))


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
    one.add([m.If(tuple(sends))])
    if stream.chance(0.3):  # it serves until it takes the last option
        return other.add([m.Loop((*options[:1], (*options[-1], m.Break())))])
    return other.add([m.If(tuple(stream.shuffled(options)))])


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
    other.add([m.Receive(line.place, pattern), m.Send(m.Place(family, (back,)), (other.draw.of(answer.fields[0], 1),))])
    one.add([_receive(one, _Line(m.Place(family, (own,)), answer))])


def one_message(sender: Writer, receiver: Writer) -> m.Receive:
    """The sender sends it now."""
    line = _line(sender, 1)
    sender.actor.body.append(m.Send(line.place, _values(sender, line)))
    return _receive(receiver, line)


def one_offer(sender: Writer, receiver: Writer) -> m.Send:
    """A rendezvous, which the receiver may or may not wait for now."""
    line = _line(sender, 0)
    receiver.actor.body.append(m.If(((_receive(receiver, line),), (receiver.assignment(),))))
    return m.Send(line.place, _values(sender, line))


def rounds(one: Writer, _: Writer) -> None:
    """A loop over the messages in a channel."""
    sketch, record = one.sketch, one.sketch.record()
    if any(isinstance(array.item, m.Record) for array in m.every(m.Array, record)):
        return
    capacity = one.stream.between(2, 3)
    channel = sketch.add_local(one.actor, m.Variable(sketch.name("c"), m.Channel(capacity, (record,))))
    item, counter = sketch.add_local(one.actor, m.Variable(sketch.name("v"), record)), one.counter(capacity)
    sketch.unread.add(counter.name)
    with one.borrowing(m.Variable(item.name, record)):
        for _message in range(one.stream.between(1, 2)):
            one.actor.body += [one.assignment(), m.Send(channel, (item,))]
        one.add([m.Each(counter, channel, item, (one.assignment(),))])
