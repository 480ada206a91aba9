"""Declarations in Promela, with the hints to SPIN that a program can truly carry."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .. import model as m
from ..evidence.scope import Scope, constant, named, values_of
from .promela_expressions import PASSED, Expressions, first_pids

_WIDEST_UNSIGNED = 30  # bits


class Declarations:
    def __init__(self, expressions: Expressions) -> None:
        self._write, self._program, self._scope = expressions, expressions.program, expressions.scope
        # A message's field can't be `unsigned`.
        self._sent = m.every(m.Variable, tuple(m.every(m.Channel, self._program)))
        self.starters_channels = list(filter(self._can_be_local, self._program.variables))

    def types(self) -> Iterator[str]:
        write, nodes = self._write, m.walk(self._program)
        for each in dict.fromkeys(node for node in nodes if isinstance(node, m.Enumeration)):
            if each in write.mtypes:
                equals = " " if write.has("no-semicolons") and not write.has("named-types") else " = "
                yield f"{write.type_name(each)}{equals}{{ {', '.join(each.members)} }};"
            else:
                yield from (f"#define {member} {value}" for value, member in enumerate(each.members))
        records = dict.fromkeys(node for node in nodes if isinstance(node, m.Record))
        for record in sorted(records, key=lambda record: len(m.walk(record))):
            yield f"typedef {record.name} {{ {'; '.join(self.variables(record.fields))} }};"

    def globals(self) -> list[str]:
        variables = [each for each in self._program.variables if each not in self.starters_channels]
        return [f"{line};" for line in self.variables(variables, are_global=True)]

    def passed_to(self, name: str) -> list[str]:
        """The channels that a started process gets as parameters, though in the program they are globals."""
        program = self._program
        if not self._write.has("channel-parameters") or name not in m.started(program):
            return []
        used = m.names_in(named(program.processes, name).body)
        return [each.name for each in program.variables if isinstance(each.type, m.Channel) and each.name in used]

    def _can_be_local(self, variable: m.Variable) -> bool:
        """Whether only init and the processes that it starts name this channel. Init outlives those."""
        program = self._program
        children = {
            start.process for each in program.processes if each.name == m.STARTER for start in m.every(m.Start, each)
        }
        family = {m.STARTER, *(name for name in children if variable.name in self.passed_to(name))}
        outsiders = [replace(each, body=()) if each.name in family else each for each in program.processes]
        is_named_outside = variable.name in m.names_in(replace(program, processes=tuple(outsiders)))
        return self._write.has("local-channels") and len(family) > 1 and not is_named_outside

    def variables(self, variables: Sequence[m.Variable], are_global: bool = False) -> list[str]:
        lines, last_type = list[str](), ""
        for variable in variables:
            type_name, rest = self.parts_of(variable)
            type_name = self._visibility(variable) + type_name if are_global else type_name
            # SPIN ends a declaration at a closing brace.
            if self._write.has("declaration-lists") and type_name == last_type and not lines[-1].endswith("}"):
                lines[-1] += f", {rest}"
            else:
                lines.append(f"{type_name} {rest}")
            last_type = type_name
        return lines

    def parameters(self, process: m.Process) -> str:
        parameters = [f"{self._write.type_name(each.type)} {each.name}" for each in process.parameters]
        channels = ", ".join(PASSED + name for name in self.passed_to(process.name))
        return "; ".join([*parameters, f"chan {channels}"] if channels else parameters)

    def parts_of(self, variable: m.Variable) -> tuple[str, str]:
        """Its type's name, and the rest of its declaration."""
        write, name, of_type = self._write, variable.name, variable.type
        type_name, item = write.type_name(of_type), of_type
        if isinstance(of_type, m.Array):
            name, item = f"{name}[{write.sizes.computed(len(values_of(of_type.index)))}]", of_type.item
        elif isinstance(of_type, m.Integer) and write.has("narrow-types") and of_type.low >= 0:
            bits = of_type.high.bit_length()
            if 1 < bits <= _WIDEST_UNSIGNED and variable not in self._sent:
                type_name, name = "unsigned", f"{name} : {bits}"
        if isinstance(item, m.Channel):
            fields = ", ".join(map(write.type_name, item.fields))
            return type_name, f"{name} = [{write.sizes.computed(item.capacity)}] of {{ {fields} }}"
        values = [write.text(each) for each in variable.initial or self._lowest(item)]
        if len(values) > 1:
            return type_name, f"{name} = {{ {', '.join(values)} }}"
        return type_name, " = ".join([name, *values])

    def _lowest(self, item: m.Type) -> list[m.Expression]:
        """Nothing where that is Promela's own default."""
        is_zero = isinstance(item, m.Record | m.Link) or (item not in self._write.mtypes and not values_of(item)[0])
        return [] if is_zero else [constant(item, values_of(item)[0])]

    def _visibility(self, variable: m.Variable) -> str:
        program, name = self._program, variable.name
        if not self._write.has("visibility") or m.every(m.Channel, variable):
            return ""
        if name in m.names_in((program.claim, program.functions, tuple(each.provided for each in program.processes))):
            return "show "
        bodies = tuple(self._scope.expanded(process) for process in program.processes)
        if any(name in m.names_in(each.variables) for each in program.processes):
            return ""
        if _is_scratch(name, bodies) and self.parts_of(variable)[0] in ("byte", "short", "int"):
            return "hidden "
        users = sum(
            each.copies for each, body in zip(program.processes, bodies, strict=True) if name in m.names_in(body)
        )
        return "local " if users == 1 else ""

    def exclusive_uses(self, process: m.Process) -> list[str]:
        """`xr` and `xs`, for the channels that only this process receives from, or sends to."""
        program = self._program
        has_subtle_order = m.every(m.Unless, program) or m.has_priorities(program)
        has_subtle_order = has_subtle_order or any(each.provided for each in program.processes)
        measures = any(isinstance(n, m.Poll | m.Each) or m.parts(n)[:1] == ("len",) for n in m.walk(program))
        if measures and not self._write.has("exclusive-lengths"):  # SPIN 6.5.2 then gets any length wrong
            return []
        has_one_pid = process.copies == 1 and process.name in first_pids(program)
        if not self._write.has("channel-assertions") or not has_one_pid or has_subtle_order:
            return []
        lines = []
        for keyword, kind in (("xr", m.Receive), ("xs", m.Send)):
            own, others = set[m.Place](), set[m.Place]()
            for each in program.processes:
                uses = m.every(kind, self._scope.expanded(each.body))
                (own if each is process else others).update(use.channel for use in uses)  # type: ignore[attr-defined]
            channels = sorted(self._write.text(each) for each in own - others if _is_only_a_queue(each, self._scope))
            lines += [f"{keyword} {', '.join(channels)}"] if channels else []
        return lines


def _is_scratch(name: str, bodies: tuple[m.Process, ...]) -> bool:
    """Whether it is used only inside blocks, each of which sets it first."""

    def mentions(tree: object) -> int:
        return sum(place.name == name for place in m.every(m.Place, tree))

    covered = 0
    for block in m.every(m.Block, bodies):
        first = next((statement for statement in block.body if mentions(statement)), None)
        if isinstance(first, m.Assign) and first.target == m.Place(name) and mentions(first) == 1:
            covered += mentions(block)
    return 0 < covered == mentions(bodies)


def _is_only_a_queue(channel: m.Place, scope: Scope) -> bool:
    """A buffered global one, in no array, that is only sent to and received from."""
    program, name = scope.program, channel.name
    if name not in scope.types or any(link.family == name for link in m.every(m.Link, program)):
        return False
    nodes = m.walk(program)
    uses = [each for each in nodes if isinstance(each, m.Send | m.Receive) and each.channel.name == name]
    is_fixed = all(isinstance(part, str) for each in uses for part in each.channel.path)
    is_plain = not any(each.is_sorted if isinstance(each, m.Send) else each.anywhere or each.keeps for each in uses)
    mentions = sum(isinstance(each, m.Place) and each.name == name for each in nodes)
    return is_fixed and is_plain and mentions == len(uses) and scope.channel(channel).capacity > 0
