"""Edits of a program, boldest first. Many give a program that isn't valid, which costs no run of the solver."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ...chunks import chunks
from .. import model as m
from ..evidence.scope import Scope, constant, values_of
from .trees import Path, bodies, located, replaced, without_statements

T = TypeVar("T")
Programs = Iterator[m.Program]
_CONSTANTS = (m.Number, m.Truth, m.Member)
_FAIL = m.Assert(m.FALSE)


def fewer_spellings(program: m.Program) -> Programs:
    for chunk in chunks(program.spellings):
        yield replace(program, spellings=tuple(each for each in program.spellings if each not in chunk))


def fewer_properties(program: m.Program) -> Programs:
    assertions = list(dict.fromkeys(m.every(m.Assert, program)))
    bare = without_statements(program, assertions.__contains__)
    yield bare
    for kept in assertions:
        yield replace(
            without_statements(program, set(assertions).difference([kept]).__contains__),
            claim=None,
            forbids_deadlock=False,
        )
    for chunk in chunks(assertions, from_whole=False):
        yield without_statements(program, chunk.__contains__)
    yield replace(program, claim=None, forbids_deadlock=False)
    if claim := program.claim:
        yield replace(program, claim=m.Claim(claim.holds))
        yield replace(program, claim=m.Claim(claim.holds, claim.after))
        yield replace(program, claim=m.Claim(claim.holds, None, claim.until))
    if claim or program.forbids_deadlock:
        for at, process in enumerate(bare.processes):
            last = m.Assert(claim.holds) if claim else _FAIL
            yield replace(replaced(bare, (0, at, 1), (*process.body, last)), claim=None, forbids_deadlock=False)


def fewer_processes(program: m.Program) -> Programs:
    for chunk in chunks(program.processes, from_whole=False):
        yield replace(program, processes=tuple(replace(p, body=()) if p in chunk else p for p in program.processes))
    for at, process in enumerate(program.processes):
        alone = without_statements(
            program, lambda it, name=process.name: type(it) is m.Start and it.process == name and it.copy
        )
        yield replaced(alone, (0, at), replace(process, copies=1))
        yield replaced(program, (0, at), replace(process, provided=None))
        others = tuple(each for each in process.variables if each.name != m.PRIORITY)
        yield replaced(program, (0, at), replace(process, variables=others))
    active = without_statements(program, lambda it: isinstance(it, m.Start | m.Join))
    processes = (replace(each, variables=each.parameters + each.variables, parameters=()) for each in active.processes)
    yield replace(active, processes=tuple(processes))


def earlier_ends(program: m.Program) -> Programs:
    """A process that fails after its first few statements, and no other property."""
    bare = replace(without_statements(program, lambda it: type(it) is m.Assert), claim=None, forbids_deadlock=False)
    for share in (4, 2, 1):
        for at, process in enumerate(bare.processes):
            yield replaced(bare, (0, at, 1), (*process.body[: -(-len(process.body) // share)], _FAIL))


def _scopes(program: m.Program) -> Iterator[tuple[Path, Any, tuple[m.Variable, ...]]]:
    """The program and each process, with its own variables. Processes may use the same names."""
    yield (), program, program.variables
    for at, process in enumerate(program.processes):
        yield (0, at), process, (*process.parameters, *process.variables)


def fewer_variables(program: m.Program) -> Programs:
    """Each goes with the statements that mention it, such as both ends of a channel."""
    for path, scope, variables in _scopes(program):
        channels = [[each.name] for each in variables if m.every(m.Channel, each)]
        for chunk in (*channels, *chunks([each.name for each in variables], from_whole=False)):
            yield replaced(program, path, without_statements(scope, partial(_mentions, set(chunk))))


def fewer_arguments(program: m.Program) -> Programs:
    for at, process in enumerate(program.processes):
        for position, parameter in enumerate(process.parameters):

            def shortened(node: m.Node, name: str = process.name, position: int = position) -> m.Node:
                if isinstance(node, m.Start) and node.process == name:
                    return replace(node, arguments=_without(node.arguments, position))
                return node

            fewer = replace(process, parameters=_without(process.parameters, position))
            yield m.rewritten(
                replaced(program, (0, at), replace(fewer, variables=(parameter, *fewer.variables))), shortened
            )


def _without(items: tuple[Any, ...], position: int) -> tuple[Any, ...]:
    return items[:position] + items[position + 1 :]


def _mentions(names: set[str], statement: m.Statement) -> bool:
    is_simple = not m.bodies_of(statement) and not isinstance(statement, m.Assert)
    return is_simple and not names.isdisjoint(m.names_in(statement))


def fewer_statements(program: m.Program) -> Programs:
    cuts = [(path, body, chunk) for path, body in bodies(program) for chunk in chunks(range(len(body)), False)]
    cuts.sort(key=lambda cut: -len(m.walk(cut[1][cut[2][0] : cut[2][-1] + 1])))
    for path, body, chunk in cuts:
        yield without_statements(replaced(program, path, body[: chunk[0]] + body[chunk[-1] + 1 :]), lambda _: False)


def flatter_statements(program: m.Program) -> Programs:
    scope = Scope(program)
    for path, body in bodies(program):
        for at, statement in enumerate(body):
            for inner in _stand_ins(statement, scope):
                yield replaced(program, path, (*body[:at], *inner, *body[at + 1 :]))
    for at, process in enumerate(program.processes):
        for scoped in m.every(m.Scoped, process):
            variables = (*process.variables, m.Variable(scoped.variable.name, scoped.variable.type))
            start = m.Assign(m.Place(scoped.variable.name), scoped.variable.initial[0])
            opened = _changed(process, scoped, m.If(((start, *scoped.body),)))
            yield replaced(program, (0, at), replace(opened, variables=variables))


def _stand_ins(statement: m.Statement, scope: Scope) -> Iterator[m.Body]:
    for body in m.bodies_of(statement):
        plain = tuple(each for each in body if not isinstance(each, m.Else | m.Break))
        yield from (plain[1:], plain) if plain and isinstance(plain[0], m.Await | m.Timeout) else (plain,)
    match statement:
        case m.If(options) | m.Loop(options):
            yield from ((type(statement)(options[:at] + options[at + 1 :]),) for at in range(len(options)))
        case m.Call():
            yield scope.called(statement)
        case m.For(counter, low, _, body):
            yield (m.Assign(counter, m.Number(low)), *body)
        case m.Start():
            yield (replace(statement, result=None),)
        case m.Choose(target, low, high):
            yield from ((m.Assign(target, m.Number(value)),) for value in (high, low))
            yield (replace(statement, high=high - 1),)
        case m.CountUp(target, low):
            yield (m.Assign(target, m.Number(low)),)
        case m.Send():
            yield (replace(statement, is_sorted=False),)
        case m.Receive():
            yield (replace(statement, anywhere=False),)
            yield (replace(statement, keeps=False),)
        case m.Print(values):
            yield from ((m.Print((each,)),) for each in values)


def simpler_expressions(program: m.Program) -> Programs:
    scope = Scope(program)
    expressions = [(path, each) for path, each in located(program) if isinstance(each, m.Expression)]
    for path, expression in sorted(expressions, key=lambda pair: -len(m.walk(pair[1]))):
        if not isinstance(expression, _CONSTANTS):
            yield from (replaced(program, path, each) for each in _simpler(expression, scope))


def _simpler(expression: m.Expression, scope: Scope) -> Iterator[Any]:
    """Of any type, since one of the wrong type is refused at no cost."""
    yield from (m.FALSE, m.TRUE, m.Number(1), m.Number(0), m.Match())
    yield from (m.Member(name) for name, each in scope.enumerations.items() if name == each.members[0])
    match expression:
        case m.Operation(symbol, operands):
            yield from operands
            if symbol in ("and", "or") and len(operands) > 2:
                yield from (m.Operation(symbol, operands[:at] + operands[at + 1 :]) for at in range(len(operands)))
        case m.Apply():
            yield scope.applied(expression)


def simpler_types(program: m.Program) -> Programs:
    for change in (_unwrapped, _without_fields, _narrower_messages, _plainer_values):
        for path, scope, variables in _scopes(program):
            owner, place = (program, ()) if change is _without_fields else (scope, path)
            for variable in variables:
                yield from (replaced(program, place, each) for each in change(owner, variable))


def _changed(tree: T, old: m.Node, new: m.Node, then: Callable[[Any], Any] = lambda node: node) -> T:
    return m.rewritten(m.rewritten(tree, lambda node: new if node == old else node), then)


def _unwrapped(program: m.Program, variable: m.Variable) -> Programs:
    """An array becomes one of its items, and a record one of its fields."""
    of_type = variable.type
    inner = list(of_type.fields) if isinstance(of_type, m.Record) else []
    if isinstance(of_type, m.Array):
        inner = [m.Variable("", of_type.item, variable.initial[:1])]

    def shortened(node: m.Node) -> m.Node:
        return m.Place(node.name, node.path[1:]) if isinstance(node, m.Place) and node.name == variable.name else node

    for each in inner:
        yield _changed(program, variable, replace(each, name=variable.name), shortened)


def _without_fields(program: m.Program, variable: m.Variable) -> Programs:
    for record in dict.fromkeys(m.every(m.Record, variable)):
        for field in record.fields:
            yield _changed(program, record, m.Record(record.name, tuple(f for f in record.fields if f != field)))


def _narrower_messages(program: m.Program, variable: m.Variable) -> Programs:
    for channel in m.every(m.Channel, variable)[:1]:
        for at in range(len(channel.fields)):

            def narrowed(node: m.Node, at: int = at) -> m.Node:
                if not isinstance(node, m.Send | m.Receive | m.Poll) or node.channel.name != variable.name:
                    return node
                place, items, *options = m.parts(node)
                return m.with_parts(node, [place, items[:at] + items[at + 1 :], *options])

            narrow = m.Channel(channel.capacity, channel.fields[:at] + channel.fields[at + 1 :])
            yield _changed(program, variable, _changed(variable, channel, narrow), narrowed)


def _plainer_values(program: m.Program, variable: m.Variable) -> Programs:
    yield _changed(program, variable, replace(variable, initial=()))
    for enumeration in m.every(m.Enumeration, variable):

        def numbered(node: m.Node, members: tuple[str, ...] = enumeration.members) -> m.Node:
            return m.Number(members.index(node.name)) if isinstance(node, m.Member) and node.name in members else node

        yield _changed(program, enumeration, m.Integer(0, len(enumeration.members) - 1), numbered)
    if isinstance(variable.type, m.Scalar):  # its first value, wherever it is read
        value = variable.initial[0] if variable.initial else constant(variable.type, values_of(variable.type)[0])
        unstored = without_statements(program, lambda it: type(it) is m.Assign and it.target.name == variable.name)
        yield m.substituted(unstored, {variable.name: value})


EDITS = (
    *(fewer_properties, fewer_processes, earlier_ends, fewer_statements, fewer_variables, flatter_statements),
    *(fewer_spellings, fewer_arguments, simpler_types, simpler_expressions),
)
