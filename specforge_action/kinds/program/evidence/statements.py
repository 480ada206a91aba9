"""Which statements are valid, and where."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import model as m
from .scope import BOOLEAN, Scope, is_like, named, need, values_of

MOST_CHOICES = 32
_IN_A_BLOCK = (m.Assign, m.Await, m.Else, m.Assert, m.Print, m.Send, m.Receive, m.If, m.While, m.For, m.Scoped, m.Call)
_NEVER_FIRST = (m.Labelled, m.Unless)


class Context(NamedTuple):
    scope: Scope
    in_block: bool = False
    in_atomic: bool = False
    labels_behind: frozenset[str] = frozenset()


def check_body(body: m.Body, context: Context, may_start_freely: bool = False) -> None:
    need(body, "a body is empty")
    need(may_start_freely or not isinstance(body[0], _NEVER_FIRST), "a label or an escape starts a branch or a block")
    need(not any(isinstance(each, m.Break | m.Goto) for each in body[:-1]), "a statement follows a jump")
    for statement in body:
        need(not context.in_block or isinstance(statement, _IN_A_BLOCK), "a block holds a statement that it can't")
        need(not isinstance(statement, m.Else), "else must start an option")
        _check_statement(statement, context)
        context = context._replace(labels_behind=context.labels_behind | _labels_in(statement))


def _labels_in(statement: m.Statement) -> set[str]:
    return {each.label for each in m.every(m.Labelled, statement)} if m.bodies_of(statement) else set()


def _check_statement(statement: m.Statement, context: Context) -> None:
    scope, inner = context.scope, m.bodies_of(statement)
    if not inner:
        for place in m.every(m.Place, statement):
            need(place.name not in m.names_in(place.path), f"{place.name} is in its own index")
    match statement:
        case m.Assign(target, value):
            found = scope.type_of(target)
            need(is_like(scope.type_of(value), found) and not m.every(m.Channel, found), "an assignment mixes types")
            is_copy = context.in_block and target.name not in m.names_in(getattr(value, "path", ()))
            need(isinstance(found, m.Scalar) or is_copy, "only a block copies an array or a record")
        case m.Await(condition) | m.Assert(condition):
            scope.check(condition, BOOLEAN)
        case m.Print(values):
            need(
                all(isinstance(scope.type_of(each), m.Boolean | m.Integer | m.Enumeration) for each in values), "print"
            )
        case m.Send() | m.Receive():
            _check_message(statement, context)
        case m.Choose(target, low, high):
            need(not target.path and 0 <= low < high <= low + MOST_CHOICES, "a choice has a bad range")
            _check_counter(target, low, high, scope)
        case m.CountUp(counter, low, high):
            _check_counter(counter, low, values_of(scope.type_of(high))[-1], scope)
            need(counter.name not in m.names_in(high), "a count depends on itself")
            need(isinstance(scope.type_of(high), m.Integer), "a count must end at a number")
        case m.Start(name, _, arguments, result):
            need(not result or isinstance(scope.type_of(result), m.Integer), "a process's number is no number")
            scope.check_arguments(named(scope.program.processes, name).parameters, arguments)
        case m.Join():
            need(not context.in_atomic, "an atomic block waits for the other processes")
        case m.Goto(label):
            need(not context.in_atomic or label not in context.labels_behind, "an atomic block jumps back")
        case m.Call(name, arguments):
            procedure = named(scope.program.procedures, name)
            scope.check_arguments(procedure.parameters, arguments)
            need(
                not m.every(m.Poll, arguments) and m.PRIORITY not in m.names_in(arguments),
                "an argument can't be passed",
            )
            stored = m.written_by(scope.expanded(procedure.body))
            for parameter, argument in zip(procedure.parameters, arguments, strict=True):
                need(isinstance(argument, m.Place) or parameter.name not in stored, "a value is stored into")
            check_body(scope.called(statement), context)
        case m.If(options) | m.Loop(options):
            _check_options(options, context)
            need(isinstance(statement, m.If) or not context.in_atomic, "an atomic block may loop for ever")
        case _ if inner:
            _check_holder(statement, context)


def _check_counter(counter: m.Place, low: int, high: int, scope: Scope) -> None:
    need(not counter.path and low <= high, "a counter has a bad range")
    for value in (low, high):
        scope.check(m.Number(value), scope.type_of(counter))


def _check_message(statement: m.Send | m.Receive, context: Context) -> None:
    scope, channel = context.scope, statement.channel
    if isinstance(statement, m.Send):
        scope.check_message(channel, statement.values)
        is_plain = not statement.is_sorted
        need(is_plain or all(isinstance(each, m.Integer) for each in scope.channel(channel).fields), "a bad sort")
    else:
        scope.check_message(channel, statement.pattern, stores=True)
        is_plain = not (statement.anywhere or statement.keeps)
        stores = [each.name for each in statement.pattern if isinstance(each, m.Place)]
        need(len(set(stores)) == len(stores), "a receive stores into one variable twice")
        need(m.written_by(statement).isdisjoint(m.names_in(channel)), "a receive changes its own channel")
    need(not scope.is_rendezvous(statement) or (is_plain and not context.in_block), "a rendezvous must be plain")


def _check_options(options: Sequence[m.Body], context: Context) -> None:
    need(options and all(options), "a body is empty")
    need(not any(isinstance(option[0], m.Else) for option in options[:-1]), "else must be the last option")
    for option in options:
        is_else = isinstance(option[0], m.Else)
        need(not context.in_block or is_else or isinstance(option[0], m.Await | m.If | m.Assign), "a bad branch")
        check_body((m.SKIP, *option[1:]) if is_else else option, context)
        first = context.scope.expanded(option[0])
        while (inner := m.bodies_of(first)) and not isinstance(first, m.For | m.Each | m.Scoped):
            need(not isinstance(first, m.While) and type(inner[-1][0]) is not m.Else, "an option starts with an else")
            first = inner[0][0]
    need(options[0][0] != m.Else(), "else is the only option")


def _check_holder(statement: m.Statement, context: Context) -> None:
    scope, body = context.scope, m.bodies_of(statement)[0]
    whole = scope.expanded(body)
    need(body and not isinstance(body[0], m.Break | m.Goto), "a body is empty, or only a jump")
    need(isinstance(statement, m.Labelled) or not m.every(m.Labelled, statement), "a label is inside a block")
    match statement:
        case m.Labelled(label):
            need(len(body) == 1, "a label must have one statement")
            context = context._replace(labels_behind=context.labels_behind | {label})
        case m.Block():
            need(not any(each.anywhere for each in m.every(m.Receive, whole) if each is not whole[0]), "a late search")
            context = context._replace(in_block=True)
        case m.Atomic():
            ways = {type(node) for node in m.walk(whole) if _is_rendezvous(node, scope)}
            need(len(ways) < 2, "an atomic block could pass its turn on for ever")
            context = context._replace(in_atomic=True)
        case m.While(condition):
            scope.check(condition, BOOLEAN)
            need(context.in_block or not context.in_atomic, "an atomic block may loop for ever")
        case m.For(counter, low, high):
            need(isinstance(scope.type_of(high), m.Integer), "a loop must end at a number")
            need(not isinstance(high, m.Number) or low <= high.value, "a loop has no rounds")
            last = max(low, values_of(scope.type_of(high))[-1])
            _check_counter(counter, low, last + 1, scope)
            need(counter.name not in m.written_by(whole) | m.names_in(high), "a loop changes its own counter")
            context = context._replace(scope=scope.with_variables([m.Variable(counter.name, m.Integer(low, last))]))
        case m.Each(counter, channel, item):
            _check_counter(counter, 0, scope.channel(channel).capacity, scope)
            _check_message(m.Receive(channel, (item,), keeps=True), context)
            is_plain = not item.path and not channel.path and isinstance(scope.type_of(item), m.Record)
            need(is_plain and scope.type_of(counter) == m.Integer(0, scope.channel(channel).capacity), "a bad loop")
        case m.Scoped(variable):
            need(len(variable.initial) == 1 and variable.name not in scope.types, "a scoped variable is wrong")
            need(isinstance(variable.type, m.Boolean | m.Integer | m.Enumeration), "a scoped variable is wrong")
            _check_statement(m.Await(m.operation("==", variable.initial[0], variable.initial[0])), context)
            scope.check(variable.initial[0], variable.type)
            context = context._replace(scope=scope.with_variables([variable]))
        case m.Unless(_, escape):
            need(
                escape and isinstance(escape[0], m.Await | m.Receive | m.Send | m.Timeout),
                "an escape must start by waiting",
            )
            check_body(escape, context)
    check_body(body, context, may_start_freely=isinstance(statement, m.Unless) and isinstance(body[0], m.Unless))


def _is_rendezvous(node: m.Node, scope: Scope) -> bool:
    """Without looking at its index, which may use a counter or a variable that is declared further in."""
    if not isinstance(node, m.Send | m.Receive):
        return False
    return any(not each.capacity for each in m.every(m.Channel, scope.types.get(node.channel.name)))
