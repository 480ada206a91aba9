"""What a program has that a checker may not support. `skip-features` takes these names."""

from collections.abc import Callable
from typing import Any

from . import model as m
from .evidence.operators import BITWISE
from .evidence.scope import named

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
    return not m.names_in(tuple(m.every(m.Start, program))).isdisjoint(each.name for each in program.variables)


def _ignores_an_enum(program: m.Program) -> bool:
    variables = m.every(m.Variable, program)
    return any(
        item == m.Match() and isinstance(field, m.Enumeration)
        for receive in m.every(m.Receive, program)
        for channel in m.every(m.Channel, named(variables, receive.channel.name))
        for item, field in zip(receive.pattern, channel.fields, strict=False)
    )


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
    "conditionals": _uses("if"),
    "copies": lambda node: isinstance(node, m.Process) and node.copies > 1,
    "deadlock": lambda node: isinstance(node, m.Program) and node.forbids_deadlock,
    "enum-arguments": lambda node: isinstance(node, m.Program) and _passes_an_enum_variable(node),
    "enums": _is(m.Enumeration),
    "escapes": _is(m.Unless),
    "for-loops": _is(m.For),
    "functions": _is(m.Function),
    "global-arguments": lambda node: isinstance(node, m.Program) and _passes_a_global(node),
    "ignored-enums": lambda node: isinstance(node, m.Program) and _ignores_an_enum(node),
    "gotos": _is(m.Goto),
    "invariants": _is(m.Claim),
    "keeping-receives": lambda node: isinstance(node, m.Receive) and node.keeps,
    "label-references": _is(m.At),
    "length-arguments": lambda node: isinstance(node, m.Start) and any(map(_uses("len"), node.arguments)),
    "negative-numbers": lambda node: (
        _uses("negative")(node) or (isinstance(node, m.Integer | m.Number) and m.parts(node)[0] < 0)
    ),
    "polls": _is(m.Poll),
    "printing": _is(m.Print),
    "priorities": lambda node: isinstance(node, m.Process) and node.priority > 1,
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
