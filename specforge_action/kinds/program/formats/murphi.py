"""A program's rules in Murphi, as Rumur reads it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from .. import model as m
from ..evidence.scope import BOOLEAN, constant, values_of
from .murphi_expressions import Expressions
from .rules.layout import LOCATION, Copies
from .rules.steps import Take
from .rules.system import Rule, System
from .text import indented, switched

IDLE_RULE = "at_rest"
ASSERTED, FAILED_ASSERTION = "it holds", "it fails"  # the messages of an `assert`, and of an `error` in its place
_KEYWORDS = re.compile(
    r'"[^"]*"|\b(?:alias|array|assert|begin|by|case|clear|const|do|else|elsif|end\w*|enum|error|exists|for|forall|function|if'
    r"|invariant|of|procedure|put|record|return|rule|ruleset|scalarset|startstate|switch|then|to|type|undefine|var|while)\b"
)
_SHORT_LINE = 110


def to_murphi(system: System) -> str:
    return _Writer(system).written()


class _Writer:
    def __init__(self, system: System) -> None:
        self._system, self._write = system, Expressions(system)
        self._has, self._end = self._write.has, self._write.end
        self._helpers: dict[str, list[str]] = {}

    def written(self) -> str:
        system, write = self._system, self._write
        variables = [f"{each.name}: {write.type_text(each.type)};" for each in system.variables]
        code = [line for each in system.functions for line in self._function(each)]
        called = {each.name for rule in system.rules for each in m.every(m.Call, tuple(rule.body))}
        code += [line for each in system.procedures if each.name in called for line in self._procedure(each)]
        code += [*self._start(), *(line for rule in system.rules for line in self._rule(rule))]
        write.scope = system.scope
        if system.source.forbids_deadlock:
            code.append(f'rule "{IDLE_RULE}" {write.text(system.at_rest)} ==> begin {self._end("rule")};')
        code += [f'invariant "claim {number}" {write.text(each)};' for number, each in enumerate(system.invariants)]
        types = write.type_declarations()
        lines = ["-- A generated program.", '/* This is a comment: invariant "no" false; */'] * self._has("comments")
        lines += _section("const", [f"{name}: {value};" for name, value in sorted(write.sizes.names.items())])
        lines += [*_section("type", types), *_section("var", variables)]
        lines += [*(line for each in self._helpers.values() for line in each), *code]
        text = "".join(line + "\n" for line in lines)
        if self._has("upper-case"):
            return _KEYWORDS.sub(lambda word: word[0] if word[0][0] == '"' else word[0].title(), text)
        return text

    def _parameters(self, parameters: Sequence[m.Variable], references: set[str]) -> str:
        write = self._write
        write.scope = self._system.scope.with_variables(parameters)
        return "; ".join(f"{'var ' * (p.name in references)}{p.name}: {write.type_text(p.type)}" for p in parameters)

    def _function(self, function: m.Function) -> list[str]:
        write, parameters = self._write, self._parameters(function.parameters, set())
        heading = f"function {function.name}({parameters}): {write.type_text(write.scope.type_of(function.result))};"
        *earlier, last = [function.result]
        if isinstance(last, m.Operation) and last.symbol == "or":  # a long chain takes Rumur seconds to read
            *earlier, last = dict.fromkeys(last.operands)
        body = [f"if {write.text(each)} then return true; {self._end('if')};" for each in earlier]
        return _framed(f"{heading} begin", [*body, f"return {write.text(last)};"], self._end("function"))

    def _procedure(self, procedure: m.Procedure) -> list[str]:
        heading = (
            f"procedure {procedure.name}({self._parameters(procedure.parameters, m.written_by(procedure))}); begin"
        )
        return _framed(heading, self._body(procedure.body), self._end("procedure"))

    def _start(self) -> list[str]:
        system = self._system
        self._write.scope, values = system.scope, system.values(system.interpreter.initial)
        body = [line for v in system.variables for line in self._setting(v.name, v.type, values[v.name], 0)]
        return _framed("startstate begin", body, self._end("startstate"))

    def _setting(self, place: str, of_type: m.Type, value: Any, depth: int) -> list[str]:
        write = self._write
        match of_type:
            case m.Channel():
                return [f"{self._emptied(place)} {place}.count {write.becomes} 0;"]
            case _ if self._has("synonyms") and _is_lowest(of_type, value):
                return [f"clear {place};"]
            case m.Record(_, fields):
                return [
                    line for f in fields for line in self._setting(f"{place}.{f.name}", f.type, value[f.name], depth)
                ]
            case m.Array(index, item) if all(each == value[0] for each in value):
                body = self._setting(f"{place}[each_{depth}]", item, value[0], depth + 1)
                return _framed(f"for each_{depth}: {write.type_text(index)} do", body, self._end("for"))
            case m.Array(index, item):
                places = [f"{place}[{write.text(constant(index, at))}]" for at in values_of(index)]
                return [
                    line
                    for own, each in zip(places, value, strict=True)
                    for line in self._setting(own, item, each, depth)
                ]
        return [f"{place} {write.becomes} {write.text(constant(of_type, value))};"]

    def _emptied(self, place: str) -> str:
        """Or two states with the same messages would differ in their free slots."""
        return f"{'undefine' if self._has('undefined-slots') else 'clear'} {place};"

    def _rule(self, rule: Rule) -> list[str]:
        write = self._write
        write.scope = self._system.scope.with_variables([*rule.parameters, *rule.constants])
        write.aliases = {}
        if self._has("aliases"):
            location = next(each for each in m.every(m.Place, rule.guard[0]))
            write.aliases = {
                m.Place(
                    location.name, location.path[: len(location.path) - (location.path[-1:] == (LOCATION,))]
                ): "own_"
            }
        own = "".join(f"var {each.name}: {write.type_text(each.type)}; " for each in rule.constants)
        body = self._body([*(m.Assign(m.Place(each.name), each.initial[0]) for each in rule.constants), *rule.body])
        lines = _framed(
            f'rule "{rule.name}" {write.text(m.joined("and", list(rule.guard)))} ==> {own}begin',
            body,
            self._end("rule"),
        )
        aliases, write.aliases = write.aliases, {}
        for place, name in aliases.items():
            lines = _framed(f"alias {name}: {write.text(place)} do", lines, self._end("alias"))
        quantifiers = [f"{each.name}: {write.type_text(each.type)}" for each in rule.parameters]
        for each in reversed(quantifiers) if self._has("long-ends") else filter(None, ["; ".join(quantifiers)]):
            lines = _framed(f"ruleset {each} do", lines, self._end("ruleset"))
        return lines

    def _body(self, statements: Sequence[Any]) -> list[str]:
        return [line for each in statements for line in self._statement(each)]

    def _statement(self, statement: Any) -> list[str]:
        write = self._write
        match statement:
            case m.Assign(target, value) if self._has("aliases") and target.path[1:]:
                store = [f"part_ {write.becomes} {write.text(value)};"]
                return _framed(f"alias part_: {write.text(target)} do", store, self._end("alias"))
            case m.Assign(target, value):
                return [f"{write.text(target)} {write.becomes} {write.text(value)};"]
            case m.Assert(condition) if self._has("error-statements"):
                return _framed(
                    f"if {write.text(m.operation('not', condition))} then",
                    [f'error "{FAILED_ASSERTION}";'],
                    self._end("if"),
                )
            case m.Assert(condition):
                return [f'assert {write.text(condition)} "{ASSERTED}";']
            case m.Print(values):
                return [" ".join(f"put {write.text(each)};" for each in values)]
            case m.Call(name, arguments):
                return [f"{name}({', '.join(map(write.text, arguments))});"]
            case m.Send(channel, values, is_sorted):
                helper = self._sender(write.scope.channel(channel), is_sorted)
                return [f"{helper}({', '.join(map(write.text, (channel, *values)))});"]
            case Take(channel, position):
                return [f"{self._taker(write.scope.channel(channel))}({write.text(channel)}, {write.text(position)});"]
            case m.If(options):
                return list(self._branches(options))
            case m.While(condition, body):
                return _framed(f"while {write.text(condition)} do", self._body(body), self._end("while"))
        return self._for(statement)

    def _for(self, loop: m.For) -> list[str]:
        """Murphi's own counter lasts only as long as the loop, so the program's is set from it."""
        write, name, low, high = self._write, f"round_{len(m.every(m.For, loop))}", loop.low, m.parts(loop.high)[0]
        values = f" {write.becomes} {low} to {high} by 1" if self._has("stepped-loops") else f": {low}..{high}"
        body = [f"{write.text(loop.counter)} {write.becomes} {name};", *self._body(loop.body)]
        last = self._statement(m.Assign(loop.counter, m.Number(high + 1)))
        return [*_framed(f"for {name}{values} do", body, self._end("for")), *last]

    def _branches(self, options: Sequence[Any]) -> Iterator[str]:
        write, switch = self._write, self._has("switches") and switched(options)
        if switch:
            yield f"switch {write.text(switch[0])}"
            headings = [f"case {', '.join(map(write.text, values))}:" for values in switch[1]]
        else:
            headings = [
                f"{'elsif' if at else 'if'} {write.text(it[0].condition)} then" for at, it in enumerate(options[:-1])
            ]
        for heading, option in zip([*headings, "else"], options, strict=True):
            if option[1:] or heading != "else":
                yield from [heading, *indented(self._body(option[1:]))]
        yield f"{self._end('switch' if switch else 'if')};"

    def _sender(self, channel: m.Channel, is_sorted: bool) -> str:
        write = self._write
        queue, numbers = write.type_text(channel), range(len(channel.fields))
        name = f"{'insert' if is_sorted else 'send'}_{queue}"
        fields = "; ".join(f"f_{at}: {write.type_text(field)}" for at, field in enumerate(channel.fields))
        body, own = ["at_ := queue_.count;"], f"var at_: 0..{channel.capacity};"
        if is_sorted:
            is_greater = "false"
            for at in reversed(numbers):
                is_greater = f"(queue_.slots[k_].f_{at} > f_{at} | (queue_.slots[k_].f_{at} = f_{at} & {is_greater}))"
            slots = f"for k_: 0..{channel.capacity - 1} do"
            body += [
                f"{slots} if k_ < at_ then if {is_greater} then at_ := k_; end; end; end;",
                "last_ := queue_.count;",
                "while last_ > at_ do queue_.slots[last_] := queue_.slots[last_ - 1]; last_ := last_ - 1; end;",
            ]
            own += f" last_: 0..{channel.capacity};"
        body += [
            " ".join(f"queue_.slots[at_].f_{at} := f_{at};" for at in numbers),
            "queue_.count := queue_.count + 1;",
        ]
        self._helpers[name] = _framed(f"procedure {name}(var queue_: {queue}; {fields}); {own} begin", body, "end")
        return name

    def _taker(self, channel: m.Channel) -> str:
        queue, last = self._write.type_text(channel), channel.capacity - 1
        shift = f"for k_: 1..{last} do if k_ > at_ then queue_.slots[k_ - 1] := queue_.slots[k_]; end; end;"
        body = [*([shift] if last else []), self._emptied(f"queue_.slots[{last}]"), "queue_.count := queue_.count - 1;"]
        if self._has("undefined-slots") and isinstance(channel.fields[0], m.Scalar):
            body.insert(0, 'assert !isundefined(queue_.slots[at_].f_0) "the slot is in use";')
        heading = f"procedure take_{queue}(var queue_: {queue}; at_: 0..{last}); begin"
        self._helpers[f"take_{queue}"] = _framed(heading, body, "end")
        return f"take_{queue}"


def _is_lowest(of_type: m.Type, value: Any) -> bool:
    match of_type:
        case m.Record(_, fields):
            return all(_is_lowest(field.type, value[field.name]) for field in fields)
        case m.Array(_, item):
            return all(_is_lowest(item, each) for each in value)
    return not isinstance(of_type, m.Channel) and bool(value == values_of(of_type)[0])


def _section(keyword: str, lines: list[str]) -> list[str]:
    if len(joined := " ".join([keyword, *lines])) <= _SHORT_LINE:
        return [joined] if lines else []
    return [keyword, *indented(lines)]


def _framed(opening: str, body: list[str], closing: str) -> list[str]:
    if len(joined := " ".join([opening, *(line.strip() for line in body), f"{closing};"])) <= _SHORT_LINE:
        return [joined]
    return [opening, *indented(body), f"{closing};"]


def printed_values(system: System, state: Any) -> dict[str, str]:
    """Each part of a state, as Rumur names and prints it."""
    has_undefined, values = "undefined-slots" in system.source.spellings, system.values(state)

    def text(of_type: m.Type, value: int) -> str:
        if isinstance(of_type, Copies) and of_type.is_symmetric:
            return f"{of_type.name}_{value}"
        if isinstance(of_type, m.Enumeration):
            return of_type.members[value]
        return str(bool(value)).lower() if of_type == BOOLEAN else str(value)

    def components(name: str, of_type: m.Type, value: Any) -> Iterator[tuple[str, str]]:
        """The value is None in a free slot."""
        match of_type:
            case m.Array(index, item):
                for at in values_of(index):
                    yield from components(f"{name}[{text(index, at)}]", item, value and value[at])
            case m.Record(_, fields):
                for field in fields:
                    yield from components(f"{name}.{field.name}", field.type, value and value[field.name])
            case m.Channel(capacity, types):
                yield f"{name}.count", str(len(value))
                for slot in range(capacity):
                    for at, each in enumerate(types):
                        yield from components(
                            f"{name}.slots[{slot}].f_{at}", each, value[slot][at] if value[slot:] else None
                        )
            case _ if value is None:
                yield name, "Undefined" if has_undefined else text(of_type, values_of(of_type)[0])
            case _:
                yield name, text(of_type, value)

    return dict(pair for each in system.variables for pair in components(each.name, each.type, values[each.name]))
