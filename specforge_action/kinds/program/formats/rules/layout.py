"""The variables of a program's rules, and their values in a state of the interpreter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ... import model as m
from ...evidence.flow import FINISHED, UNBORN
from ...evidence.interpreter import ARMED_SLOT, OWNER_SLOT, Interpreter, Runner, State
from ...evidence.scope import BOOLEAN, constant, values_of

T = TypeVar("T")

OWNER, ARMED = m.Place("atomic_owner"), m.Place("claim_armed")
LOCATION = "pc_"  # among a process's own variables


@dataclass(frozen=True)
class Copies(m.Integer):
    """The numbers of a process's copies. If nothing tells those apart, a checker may use that."""

    name: str
    is_symmetric: bool


class Role(NamedTuple):
    """A process, with the expression that says which copy of it is meant."""

    first: Runner
    copy: m.Expression
    parameters: tuple[m.Variable, ...] = ()  # the one that this expression names, if the process has copies

    @property
    def name(self) -> str:
        return self.first.process.name

    @property
    def number(self) -> m.Expression:
        """As the owner of an atomic block."""
        first = m.Number(self.first.number + 1)
        return m.operation("+", self.copy, first) if self.first.process.copies > 1 else first


def without_links(tree: T) -> T:
    """With each link as a number."""

    def change(node: m.Node) -> m.Node:
        if isinstance(node, m.Link):
            return m.Integer(0, node.size - 1)
        return node.index if isinstance(node, m.LinkTo) else node

    return m.rewritten(tree, change)


class Layout:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self._program = interpreter, interpreter.program
        self.firsts = [runner for runner in interpreter.runners if not runner.copy]
        self.owners = [runner for runner in self.firsts if any(edge.keeps_turn for edge in runner.flow.edges)]
        claim = self._program.claim
        self.is_temporal = bool(claim and (claim.after or claim.until))
        # With priorities each guard asks about every process, and Rumur is slow to read so many uses of a record.
        self._has_records = "process-records" in self._program.spellings and not m.has_priorities(self._program)
        self._copies = {runner: self._copies_of(runner.process) for runner in self.firsts}
        self._fields = {runner: self._fields_of(runner) for runner in self.firsts}
        self._globals = list(self._global_variables())
        self.variables = [*self._globals, *(each for runner in self.firsts for each in self._variables_of(runner))]

    def role(self, runner: Runner, parameter: str) -> Role:
        if runner.process.copies == 1:
            return Role(runner, m.Number(0))
        return Role(runner, m.Place(parameter), (m.Variable(parameter, self._copies[runner]),))

    def one_copy(self, process: str, copy: int) -> Role:
        return Role(self.interpreter.runner(process, 0), m.Number(copy))

    def over_copies(self, runner: Runner, test: Callable[[Role], m.Expression], is_all: bool) -> m.Expression:
        role = self.role(runner, "copy_k")
        return m.Quantified(is_all, role.parameters[0], test(role)) if role.parameters else test(role)

    def own(self, role: Role, name: str) -> m.Place:
        index = (role.copy,) if role.first.process.copies > 1 else ()
        if self._has_records:
            return m.Place(f"{role.name}_state", (*index, name))
        return m.Place(f"{role.name}_{name}".removesuffix("_"), index)

    def is_at(self, role: Role, *locations: int) -> m.Expression:
        return m.joined("or", [m.operation("==", self.own(role, LOCATION), self._named(role, at)) for at in locations])

    def move_to(self, role: Role, location: int) -> m.Assign:
        return m.Assign(self.own(role, LOCATION), self._named(role, location))

    def values(self, state: State) -> dict[str, Any]:
        """Of each variable. An array, a channel and a message are lists, and a record is a dict."""
        slots = {**self.interpreter.globals.slots, OWNER.name: OWNER_SLOT, ARMED.name: ARMED_SLOT}
        values = {each.name: _nested(each.type, iter(state[slots[each.name] :])) for each in self._globals}
        for first, fields in self._fields.items():
            records = []
            for runner in self.interpreter.runners[first.number :][: first.process.copies]:
                slots = {**runner.evaluator.slots, LOCATION: runner.location_slot}
                records.append({each.name: _nested(each.type, iter(state[slots[each.name] :])) for each in fields})
            columns = [records] if self._has_records else [[own[each.name] for own in records] for each in fields]
            for variable, column in zip(self._variables_of(first), columns, strict=True):
                values[variable.name] = column if first.process.copies > 1 else column[0]
        return values

    def _named(self, role: Role, location: int) -> m.Expression:
        return constant(self._fields[role.first][0].type, location)

    def _global_variables(self) -> Iterator[m.Variable]:
        for variable in self._program.variables:
            if all(channel.capacity for channel in m.every(m.Channel, variable)):  # a rendezvous holds nothing
                yield m.Variable(variable.name, without_links(variable.type))
        if self.owners:
            yield m.Variable(OWNER.name, m.Integer(0, len(self.interpreter.runners)))
        if self.is_temporal:
            yield m.Variable(ARMED.name, BOOLEAN)

    def _copies_of(self, process: m.Process) -> Copies:
        singled_out = m.started(self._program) | {each.process for each in m.every(m.At, self._program.claim)}
        is_alike = m.SELF not in m.walk(process) and process.name not in singled_out and not self.owners
        return Copies(0, process.copies - 1, f"{process.name}_id", is_alike and "symmetry" in self._program.spellings)

    def _fields_of(self, runner: Runner) -> list[m.Variable]:
        """Its location comes first."""
        name, last = runner.process.name, max(runner.flow.entry, *(edge.target for edge in runner.flow.edges))
        words = [{FINISHED: "done", UNBORN: "unborn"}.get(at, f"at{at}") for at in range(last + 1)]
        locations: m.Type = m.Enumeration(f"{name}_location", tuple(f"{name}_{word}" for word in words))
        if "numbered-locations" in self._program.spellings:
            locations = m.Integer(0, last)
        own = self.interpreter.scope.locals_of(runner.process)
        return [m.Variable(LOCATION, locations), *(m.Variable(each.name, without_links(each.type)) for each in own)]

    def _variables_of(self, runner: Runner) -> list[m.Variable]:
        name, fields = runner.process.name, self._fields[runner]
        variables = [m.Variable(f"{name}_{each.name}".removesuffix("_"), each.type) for each in fields]
        if self._has_records:
            variables = [m.Variable(f"{name}_state", m.Record(f"{name}_record", tuple(fields)))]
        if runner.process.copies > 1:
            return [m.Variable(each.name, m.Array(self._copies[runner], each.type)) for each in variables]
        return variables


def _nested(of_type: m.Type, slots: Iterator[Any]) -> Any:
    match of_type:
        case m.Array(index, item):
            return [_nested(item, slots) for _ in values_of(index)]
        case m.Record(_, fields):
            return {field.name: _nested(field.type, slots) for field in fields}
        case m.Channel(_, fields):
            return [[_nested(field, rest) for field in fields] for rest in map(iter, next(slots))]
    return int(next(slots))
