"""One step of a process, as a guard and a body over the rules' variables."""

from dataclasses import dataclass
from typing import Any, TypeVar

from ... import model as m
from ...evidence.flow import as_while
from ...evidence.scope import Scope, named
from .layout import Layout, Role, without_links

T = TypeVar("T")

CHOICE, _POSITION = "chosen_value", "found_at"
_ZERO = m.Number(0)


@dataclass(frozen=True)
class Take(m.Node):
    """Removes a message. It stands in a rule's body in place of a `Receive`, after the stores."""

    channel: m.Place
    position: m.Expression


def _field_of(channel: m.Place, position: m.Expression, field: int) -> m.Expression:
    return m.operation("field", channel, position, m.Number(field))


def _matches(taker: m.Receive | m.Poll, position: m.Expression) -> m.Expression:
    tests: list[m.Expression] = [m.operation("<", position, m.operation("len", taker.channel))]
    for field, item in enumerate(taker.pattern):
        if isinstance(item, m.Match) and item.value:
            tests.append(m.operation("==", _field_of(taker.channel, position, field), item.value))
    return m.joined("and", tests)


class Steps:
    def __init__(self, layout: Layout) -> None:
        self._layout, program = layout, layout.interpreter.program
        self._scope = Scope(m.Program((), tuple(layout.variables)))
        self.procedures = [each for each in without_links(program.procedures) if _stands_alone(each)]

    def seen_by(self, role: Role, tree: T) -> T:
        """With that copy's own variables. A `Block` stands for any plain sequence."""
        scope, kept = role.first.evaluator.scope, {each.name for each in self.procedures}

        def inlined(node: m.Node) -> m.Node:
            if isinstance(node, m.Call) and not (node.name in kept and _is_plain_call(node, scope)):
                return m.Block(m.rewritten(scope.called(node), inlined))
            return node

        def lowered(node: m.Node) -> m.Node:
            if isinstance(node, m.Scoped):
                return m.Block((m.Assign(m.Place(node.variable.name), node.variable.initial[0]), *node.body))
            if isinstance(node, m.For) and not (isinstance(node.high, m.Number) and node.low <= node.high.value):
                return m.Block(as_while(node))
            return role.copy if node == m.SELF else node

        own = {each.name: self._layout.own(role, each.name) for each in scope.locals_of(role.first.process)}
        return m.substituted(m.rewritten(without_links(m.rewritten(tree, inlined)), lowered), own)

    def without_polls(self, tree: T) -> T:
        return m.rewritten(tree, lambda node: self._poll(node) if isinstance(node, m.Poll) else node)

    def guard(self, statement: m.Statement) -> m.Expression:
        match statement:
            case m.Await(condition):
                return condition
            case m.Send(channel):
                return m.operation("<", m.operation("len", channel), m.Number(self._capacity(channel)))
            case m.Receive():
                return self._poll(statement)
            case m.Block(body):
                return self.guard(body[0])
            case m.If(options):
                guards = [self.guard(option[0]) for option in options]
                return m.TRUE if m.TRUE in guards else m.joined("or", guards)
        return m.TRUE

    def body(self, statements: m.Body, constants: list[m.Variable]) -> tuple[Any, ...]:
        """An `If` in it has a guard for each option but the last. It may add to `constants`."""
        return tuple(effect for each in statements for effect in self._effects(each, constants))

    def _effects(self, statement: m.Statement, constants: list[m.Variable]) -> tuple[Any, ...]:
        match statement:
            case m.Await() | m.Else() | m.Timeout() | m.Join():
                return ()
            case m.Block(body):
                return self.body(body, constants)
            case m.If(options):
                guards = [*(m.Await(self.guard(option[0])) for option in options[:-1]), m.Else()]
                bodies = [self.body(option, constants) for option in options]
                branches: Any = tuple((guard, *body) for guard, body in zip(guards, bodies, strict=True))
                return (m.If(branches),) if len(branches) > 1 else bodies[0]
            case m.While(condition, body):
                return (m.While(condition, self.body(body, constants)),)
            case m.For(counter, low, high, body):
                return (m.For(counter, low, high, self.body(body, constants)),)
            case m.Choose(target):
                return (m.Assign(target, m.Place(CHOICE)),)
            case m.Receive():
                return self._receive(statement, constants)
            case m.Start():
                return self._start(statement)
        return (statement,)

    def _receive(self, receive: m.Receive, constants: list[m.Variable]) -> tuple[m.Node, ...]:
        position: m.Expression = _ZERO
        if receive.anywhere:
            last = self._capacity(receive.channel) - 1
            first_match: m.Expression = m.Number(last)
            for at in map(m.Number, reversed(range(last))):
                first_match = m.operation("if", _matches(receive, at), at, first_match)
            constants.append(m.Variable(_POSITION, m.Integer(0, last), (first_match,)))
            position = m.Place(_POSITION)
        places = [(field, item) for field, item in enumerate(receive.pattern) if isinstance(item, m.Place)]
        stores = tuple(m.Assign(place, _field_of(receive.channel, position, field)) for field, place in places)
        return stores if receive.keeps else (*stores, Take(receive.channel, position))

    def _start(self, start: m.Start) -> tuple[m.Node, ...]:
        layout, child = self._layout, self._layout.one_copy(start.process, start.copy)
        process, pid = child.first.process, m.Number(child.first.number + start.copy)
        return (
            *map(m.Assign, [layout.own(child, each.name) for each in process.parameters], start.arguments),
            *self.seen_by(child, m.computed_at_start(process)),
            layout.move_to(child, child.first.flow.entry),
            *([m.Assign(start.result, pid)] if start.result else []),
        )

    def _capacity(self, channel: m.Place) -> int:
        found: Any = self._scope.types[channel.name]
        for part in channel.path:
            found = named(found.fields, part).type if isinstance(part, str) else found.item
        return int(found.capacity)

    def _poll(self, taker: m.Receive | m.Poll) -> m.Expression:
        if not taker.anywhere:
            return _matches(taker, _ZERO)
        name = f"slot_{len(m.every(m.Quantified, taker))}"  # which no quantifier inside it has
        slot = m.Variable(name, m.Integer(0, self._capacity(taker.channel) - 1))
        return m.Quantified(False, slot, _matches(taker, m.Place(name)))


def _stands_alone(procedure: m.Procedure) -> bool:
    """Whether it can be a procedure in Murphi, where it has no process's variables and never waits."""

    def is_plain(body: m.Body) -> bool:
        return all(isinstance(each, m.Assign | m.Print) or (isinstance(each, m.If) and decides(each)) for each in body)

    def decides(branch: m.If) -> bool:
        *guarded, last = branch.options
        has_guards = last[0] == m.Else() and all(isinstance(option[0], m.Await) for option in guarded)
        return has_guards and all(is_plain(option[1:]) for option in branch.options)

    return is_plain(procedure.body) and not any(isinstance(each, m.Poll | m.Channel) for each in m.walk(procedure))


def _is_plain_call(call: m.Call, scope: Scope) -> bool:
    """Whether passing its arguments by value or by reference means the same as putting their text in place."""
    procedure = named(scope.program.procedures, call.name)
    stored, changed = m.written_by(procedure), m.written_by(scope.called(call))
    for parameter, argument in zip(procedure.parameters, call.arguments, strict=True):
        is_reference = parameter.name in stored
        if is_reference and scope.type_of(argument) != parameter.type:
            return False
        evaluated = argument.path if is_reference and isinstance(argument, m.Place) else argument
        if m.every(m.Apply, evaluated) or not changed.isdisjoint(m.names_in(evaluated)):
            return False
    return True
