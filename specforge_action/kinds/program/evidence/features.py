"""What a program has that a checker may not support. `skip-features` takes these names."""

from collections.abc import Callable
from typing import Any

from .. import model as m
from .operators import BITWISE
from .scope import Scope, named

_BYTE = 255


def _is(*kinds: type) -> Callable[[Any], bool]:
    return lambda node: isinstance(node, kinds)


def _uses(*symbols: str) -> Callable[[Any], bool]:
    return lambda node: isinstance(node, m.Operation) and node.symbol in symbols


def _passes_an_enum_variable(program: m.Program) -> bool:
    return any(
        isinstance(parameter.type, m.Enumeration) and not isinstance(argument, m.Member)
        for start in m.every(m.Start, program)
        for parameter, argument in zip(named(program.processes, start.process).parameters, start.arguments, strict=True)
    )


def _passes_a_global(program: m.Program) -> bool:
    arguments = tuple(start.arguments for start in m.every(m.Start, program))
    return bool(m.every(m.Apply, arguments) or m.names_in(arguments) & {each.name for each in program.variables})


def _receives_an_enum_indirectly(program: m.Program) -> bool:
    variables = m.every(m.Variable, program)
    return any(
        (item == m.Match() or (isinstance(item, m.Place) and bool(item.path))) and isinstance(field, m.Enumeration)
        for receive in m.every(m.Receive, program)
        for channel in m.every(m.Channel, named(variables, receive.channel.name))
        for item, field in zip(receive.pattern, channel.fields, strict=False)
    )


def _has_an_early_branch(tree: m.Node) -> bool:
    return any(isinstance(option[0], m.If) for branch in m.every(m.If, tree) for option in branch.options[:-1])


def _reads_its_own_store(receive: m.Receive) -> bool:
    read = tuple(item.path if isinstance(item, m.Place) else item for item in receive.pattern)
    return not m.names_in(read).isdisjoint(m.written_by(receive))


def _indexes_a_local_by_a_global(program: m.Program) -> bool:
    shared, scope = {each.name for each in program.variables}, Scope(program)
    places = m.every(m.Place, scope.expanded(program.processes))
    return any(place.name not in shared and place.path and m.names_in(place.path) & shared for place in places)


_TESTS: dict[str, Callable[[Any], object]] = {
    "array-arguments": lambda node: (
        isinstance(node, m.Procedure) and any(isinstance(each.type, m.Array) for each in node.parameters)
    ),
    "arrays": _is(m.Array),
    "atomic": _is(m.Atomic),
    "bit-operators": _uses(*BITWISE),
    "blocks": _is(m.Block),
    "channel-links": _is(m.Link),
    "channels": lambda node: isinstance(node, m.Channel) and node.capacity,
    "choices": _is(m.Choose, m.CountUp),
    "conditional-arguments": lambda node: isinstance(node, m.Call) and any(map(_uses("if"), m.walk(node))),
    "conditionals": _uses("if"),
    "copies": lambda node: isinstance(node, m.Process) and node.copies > 1,
    "deadlock": lambda node: isinstance(node, m.Program) and node.forbids_deadlock,
    "enum-arguments": lambda node: isinstance(node, m.Program) and _passes_an_enum_variable(node),
    "dependent-stores": lambda node: isinstance(node, m.Receive) and _reads_its_own_store(node),
    "enums": _is(m.Enumeration),
    "escapes": _is(m.Unless),
    "for-loops": _is(m.For, m.Each),
    "functions": _is(m.Function),
    "global-arguments": lambda node: isinstance(node, m.Program) and _passes_a_global(node),
    "indirect-enums": lambda node: isinstance(node, m.Program) and _receives_an_enum_indirectly(node),
    "global-indexes": lambda node: isinstance(node, m.Program) and _indexes_a_local_by_a_global(node),
    "gotos": _is(m.Goto),
    "invariants": _is(m.Claim),
    "keeping-receives": lambda node: isinstance(node, m.Receive) and node.keeps,
    "label-references": _is(m.At),
    "negative-numbers": lambda node: (
        _uses("negative")(node) or (isinstance(node, m.Integer | m.Number) and m.parts(node)[0] < 0)
    ),
    "nested-guards": lambda node: isinstance(node, m.Block | m.Procedure) and _has_an_early_branch(node),
    "polls": _is(m.Poll),
    "printing": _is(m.Print),
    "priorities": lambda node: isinstance(node, m.Process) and m.priority_of(node),
    "procedures": _is(m.Procedure),
    "provided": lambda node: isinstance(node, m.Process) and node.provided,
    "quantifiers": _is(m.Quantified),
    "random-receives": lambda node: isinstance(node, m.Receive | m.Poll) and node.anywhere,
    "records": _is(m.Record),
    "rendezvous": lambda node: isinstance(node, m.Channel) and not node.capacity,
    "scoped-variables": _is(m.Scoped),
    "sorted-sends": lambda node: isinstance(node, m.Send) and node.is_sorted,
    "started-processes": _is(m.Start),
    "temporal-claims": lambda node: isinstance(node, m.Claim) and (node.after or node.until),
    "timeouts": _is(m.Timeout),
    "wide-numbers": lambda node: isinstance(node, m.Integer) and max(-node.low, node.high) >= _BYTE,
}


def features_of(program: m.Program) -> frozenset[str]:
    nodes = m.walk(program)
    return frozenset([*program.spellings, *(name for name, test in _TESTS.items() if any(map(test, nodes)))])
