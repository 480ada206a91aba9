"""What expressions and single steps do to a state. Each is compiled once, into a function of the state."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from .. import model as m
from .flow import as_while
from .operators import BINARY, EQUALITIES, UNARY
from .scope import IllFormed, Scope, instances, named, values_of, width

State = Sequence[Any]  # an integer for each single value, and a tuple of messages for each channel
Message = tuple[int, ...]
Reader = Callable[[State], Any]
Effect = Callable[[list[Any]], None]
Witness = Callable[[m.Statement, State, Message], None]  # is told of each statement, with the state after it

_MOST_ROUNDS = 1000


class AssertionFailed(Exception):
    pass


def _always(state: State) -> bool:
    return True


def _nothing(state: list[Any]) -> None:
    return None


class Evaluator:
    """For one copy of one process. `slots` says where each variable that it can see starts."""

    def __init__(
        self, scope: Scope, slots: Mapping[str, int], copy: int, at: Callable[[m.At], Reader], witness: Witness | None
    ) -> None:
        self.scope, self.slots, self._copy, self._at, self._witness = scope, slots, copy, at, witness

    def slot(self, place: m.Place) -> Reader:
        start, indexes, found = self.slots[place.name], [], self.scope.types[place.name]
        for part in place.path:
            if isinstance(found, m.Record):
                field = named(found.fields, str(part))
                start += sum(width(each.type) for each in found.fields[: found.fields.index(field)])
                found = field.type
            elif isinstance(found, m.Array) and not isinstance(part, str):
                found = found.item
                indexes.append((self.value(part), width(found)))
        if not indexes:
            return lambda state: start
        return lambda state: start + sum([index(state) * stride for index, stride in indexes])

    def value(self, expression: m.Expression) -> Reader:
        match expression:
            case m.Number(value) | m.Truth(value):
                return lambda state: value
            case m.Member(name):
                return self.value(m.Number(self.scope.enumerations[name].members.index(name)))
            case m.Place(name, ()):
                return itemgetter(self.slots[name])
            case m.Place():
                slot = self.slot(expression)
                return lambda state: state[slot(state)]
            case m.LinkTo(_, index):
                return self.value(index)
            case m.Poll():
                position = self._position(expression)
                return lambda state: position(state) is not None
            case m.At():
                return self._at(expression)
            case m.Apply():
                return self.value(self.scope.applied(expression))
            case m.Quantified():
                return self.value(instances(expression))
            case m.Operation(symbol, operands):
                return self._operation(symbol, operands)

    def _operation(self, symbol: str, operands: Sequence[m.Expression]) -> Reader:
        if symbol == "self":
            return self.value(m.Number(self._copy))
        if symbol in ("and", "or") and len(operands) > 2:
            return self._operation(symbol, (operands[0], m.Operation(symbol, tuple(operands[1:]))))
        if symbol in EQUALITIES and not isinstance(self.scope.type_of(operands[0]), m.Scalar):
            readers: list[Reader] = [self.flattened([each]) for each in operands]
        else:
            readers = list(map(self.value, operands))
        first, *others = readers
        if not others:
            unary: Callable[[Any], int] = len if symbol == "len" else UNARY[symbol]
            return lambda state: unary(first(state))
        second, last = others[0], others[-1]
        if symbol in BINARY:
            binary = BINARY[symbol]
            return lambda state: binary(first(state), second(state))
        lazy: dict[str, Reader] = {
            "and": lambda state: first(state) and second(state),
            "or": lambda state: first(state) or second(state),
            "implies": lambda state: not first(state) or second(state),
            "if": lambda state: second(state) if first(state) else last(state),
        }
        return lazy[symbol]

    def flattened(self, expressions: Sequence[m.Expression]) -> Callable[[State], Message]:
        def reader(expression: m.Expression) -> Reader:
            if isinstance(expression, m.Place):
                slot, size = self.slot(expression), width(self.scope.type_of(expression))
                return lambda state: state[slot(state) : slot(state) + size]
            value = self.value(expression)
            return lambda state: (value(state),)

        readers = list(map(reader, expressions))
        return lambda state: tuple([each for read in readers for each in read(state)])

    def _fields(self, taker: m.Receive | m.Poll) -> Iterator[tuple[m.Place | m.Match, int, int]]:
        """Each item of its pattern, with where its field starts and ends in a message."""
        start = 0
        for item, field in zip(taker.pattern, self.scope.channel(taker.channel).fields, strict=True):
            yield item, start, start + width(field)
            start += width(field)

    def matcher(self, taker: m.Receive | m.Poll) -> Callable[[State, Message], bool]:
        wanted = [(at, self.value(it.value)) for it, at, _ in self._fields(taker) if type(it) is m.Match and it.value]
        return lambda state, message: all(message[at] == value(state) for at, value in wanted)

    def _position(self, taker: m.Receive | m.Poll) -> Callable[[State], int | None]:
        queue, matches, reach = self.value(taker.channel), self.matcher(taker), None if taker.anywhere else 1
        return lambda state: next((at for at, each in enumerate(queue(state)[:reach]) if matches(state, each)), None)

    def storer(self, receive: m.Receive) -> Callable[[list[Any], Message], None]:
        stores = [
            (self.slot(item), start, end) for item, start, end in self._fields(receive) if isinstance(item, m.Place)
        ]

        def store(state: list[Any], message: Message) -> None:
            for slot, start, end in stores:
                state[slot(state) : slot(state) + end - start] = message[start:end]

        return store

    def tell(self, statement: m.Statement, state: State, message: Message = ()) -> None:
        if self._witness:
            self._witness(statement, tuple(state), message)

    def guard(self, statement: m.Statement) -> Reader:
        """Whether it can run, as far as its own process goes."""
        match statement:
            case m.Await(condition):
                return self.value(condition)
            case m.Send(channel):
                queue, capacity = self.value(channel), self.scope.channel(channel).capacity
                return lambda state: len(queue(state)) < capacity
            case m.Receive():
                position = self._position(statement)
                return lambda state: position(state) is not None
            case m.Block(body):
                return self.guard(body[0])
            case m.Call():
                return self.guard(self.scope.called(statement)[0])
            case m.If(options):
                guards = [self.guard(option[0]) for option in options]
                return lambda state: any(can_run(state) for can_run in guards)
        return _always

    def effect(self, statement: m.Statement) -> Effect:
        match statement:
            case m.Assign():
                return self._assign(statement)
            case m.Send():
                return self._send(statement)
            case m.Receive():
                return self._receive(statement)
            case m.Assert():
                return self._assert(statement)
            case m.Print(values):
                message = self.flattened(values)
                return (lambda state: self.tell(statement, state, message(state))) if self._witness else _nothing
            case m.Block(body):
                return self._sequence(body)
            case m.Call():
                return self._sequence(self.scope.called(statement))
            case m.Scoped(variable, body):
                return self._sequence((m.Assign(m.Place(variable.name), variable.initial[0]), *body))
            case m.If(options):
                branches = [(self.guard(option[0]), self._sequence(option)) for option in options]
                return lambda state: next(run for can_run, run in branches if can_run(state))(state)
            case m.While():
                return self._while(statement)
            case m.For():
                return self._sequence(as_while(statement))
        return _nothing

    def _assign(self, assign: m.Assign) -> Effect:
        slot, of_type = self.slot(assign.target), self.scope.type_of(assign.target)
        if not isinstance(of_type, m.Scalar):
            # Item by item, as Promela has to.
            pairs = zip(*(self.scope.leaves_of(each) for each in (assign.target, assign.value)), strict=True)
            return self._sequence(tuple(m.Assign(*pair) for pair in pairs))
        value, allowed, witness = self.value(assign.value), values_of(of_type), self._witness

        def store(state: list[Any]) -> None:
            if (new := int(value(state))) not in allowed:
                raise IllFormed(f"{assign.target.name} can get the value {new}, which is out of its range")
            state[slot(state)] = new
            if witness:
                self.tell(assign, state)

        return store

    def _send(self, send: m.Send) -> Effect:
        slot, read = self.slot(send.channel), self.flattened(send.values)

        def put(state: list[Any]) -> None:
            queue, message = state[slot(state)], read(state)
            greater = (at for at, each in enumerate(queue) if send.is_sorted and each > message)
            at = next(greater, len(queue))
            state[slot(state)] = (*queue[:at], message, *queue[at:])
            self.tell(send, state, message)

        return put

    def _receive(self, receive: m.Receive) -> Effect:
        slot, position, store = self.slot(receive.channel), self._position(receive), self.storer(receive)

        def take(state: list[Any]) -> None:
            queue, at = state[slot(state)], position(state) or 0
            store(state, queue[at])
            if not receive.keeps:
                state[slot(state)] = queue[:at] + queue[at + 1 :]
            self.tell(receive, state, queue[at])

        return take

    def _assert(self, statement: m.Assert) -> Effect:
        holds = self.value(statement.condition)

        def check(state: list[Any]) -> None:
            if not holds(state):
                raise AssertionFailed

        return check

    def _while(self, loop: m.While) -> Effect:
        goes_on, body = self.value(loop.condition), self._sequence(loop.body)

        def repeat(state: list[Any]) -> None:
            for _ in range(_MOST_ROUNDS):
                if not goes_on(state):
                    return
                body(state)
            raise IllFormed("a loop in a block doesn't end")

        return repeat

    def _sequence(self, body: m.Body) -> Effect:
        steps = [(self.guard(each), self.effect(each)) for each in body]

        def run(state: list[Any]) -> None:
            for can_run, effect in steps:
                if not can_run(state):
                    raise IllFormed("a block has to wait after its first statement")
                effect(state)

        return run
