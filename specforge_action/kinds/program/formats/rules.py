"""A program as guarded rules over global variables, which is what Murphi and TLA+ are written from.

Each edge becomes a rule, and so does each pair of edges that can meet at a rendezvous. A process's location and locals
become globals, or arrays of them if it has copies. Only blocks keep their branches, loops and calls.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from .. import model as m
from ..evidence.flow import FINISHED, UNBORN, Edge
from ..evidence.interpreter import ARMED, OWNER, Interpreter, Runner, State
from ..evidence.scope import BOOLEAN, Scope, constant, named, values_of

T = TypeVar("T")

_OWNER, _ARMED = m.Place("atomic_owner"), m.Place("claim_armed")
_SELF, _PARTNER, _CHOICE, _POSITION = "copy_i", "copy_j", "chosen_value", "found_at"
_ZERO = m.Number(0)


@dataclass(frozen=True)
class Copies(m.Integer):
    """The numbers of a process's copies. If nothing tells those apart, a checker may use that."""

    name: str
    is_symmetric: bool


@dataclass(frozen=True)
class Take(m.Node):
    channel: m.Place
    position: m.Expression


class Rule(NamedTuple):
    name: str
    edges: tuple[tuple[str, int], ...]  # each one's process and number
    parameters: list[m.Variable]  # the copy of each of those processes that has several, and then any choice
    guard: list[m.Expression]
    constants: list[m.Variable]  # whose values are worked out before the body
    body: list[Any]  # statements of a block, with `Take` in place of `Receive`


def rule_name(process: str, number: int) -> str:
    return f"{process}_{number}"


def field_of(channel: m.Place, position: m.Expression, field: int) -> m.Expression:
    return m.operation("field", channel, position, m.Number(field))


def _not(condition: m.Expression) -> m.Expression:
    return m.operation("not", condition)


def _all(conditions: Sequence[m.Expression]) -> m.Expression:
    return m.joined("and", list(conditions))


def _plain(tree: T) -> T:
    """With each link as a number."""

    def change(node: m.Node) -> m.Node:
        return (
            node.index if isinstance(node, m.LinkTo) else m.Integer(0, node.size - 1) if type(node) is m.Link else node
        )

    return m.rewritten(tree, change)


class _Role(NamedTuple):
    """A process, with the expression that says which copy of it is meant."""

    first: Runner
    copy: m.Expression

    @property
    def name(self) -> str:
        return self.first.process.name


class System:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self.source = interpreter, interpreter.program
        self._firsts = [runner for runner in interpreter.runners if not runner.copy]
        self._has_atomic = any(edge.keeps_turn for runner in self._firsts for edge in runner.flow.edges)
        self._has_records = "process-records" in self.source.spellings
        self._helpers: dict[str, m.Function] = {}
        self.variables = [*self._globals(), *(each for runner in self._firsts for each in self._own_variables(runner))]
        self.procedures = [self._without_polls(each) for each in _plain(self.source.procedures) if _stands_alone(each)]
        self.rules = [self._finished(rule) for runner in self._firsts for rule in self._rules_of(runner)]
        self.invariants = list(self._invariants())
        self.at_rest = _all([self._for_all(runner, self._rests) for runner in self._firsts])
        self.functions = [*map(self._without_polls, _plain(self.source.functions)), *self._helpers.values()]
        self.scope = Scope(m.Program((), tuple(self.variables), tuple(self.functions), tuple(self.procedures)))
        self.scope.enumerations |= interpreter.scope.enumerations

    # Variables

    def _globals(self) -> Iterator[m.Variable]:
        for variable in self.source.variables:
            if all(channel.capacity for channel in m.every(m.Channel, variable)):
                yield m.Variable(variable.name, _plain(variable.type))
        if self._has_atomic:
            yield m.Variable(_OWNER.name, m.Integer(0, len(self.interpreter.runners)))
        if self._is_temporal():
            yield m.Variable(_ARMED.name, BOOLEAN)

    def _is_temporal(self) -> bool:
        return bool(self.source.claim and (self.source.claim.after or self.source.claim.until))

    def _copies(self, runner: Runner) -> Copies:
        process, told_apart = runner.process, m.every(m.Start | m.At, self.source)  # type: ignore[arg-type]
        is_alike = m.SELF not in m.walk(process) and all(each.process != process.name for each in told_apart)
        is_symmetric = "symmetry" in self.source.spellings and is_alike and not self._has_atomic
        return Copies(0, process.copies - 1, f"{process.name}_id", is_symmetric)

    def _location_type(self, runner: Runner) -> m.Scalar:
        count = max(edge.target for edge in (*runner.flow.edges, Edge(0, m.SKIP, runner.flow.entry, ()))) + 1
        if "numbered-locations" in self.source.spellings:
            return m.Integer(0, count - 1)
        name, words = runner.process.name, {FINISHED: "done", UNBORN: "unborn"}
        return m.Enumeration(f"{name}_location", tuple(f"{name}_{words.get(at, f'at{at}')}" for at in range(count)))

    def _own_fields(self, runner: Runner) -> list[m.Variable]:
        own = self.interpreter.scope.locals_of(runner.process)
        return [m.Variable("pc_", self._location_type(runner)), *(m.Variable(v.name, _plain(v.type)) for v in own)]

    def _own_variables(self, runner: Runner) -> list[m.Variable]:
        name, fields = runner.process.name, self._own_fields(runner)
        variables = [m.Variable(f"{name}_{each.name}".removesuffix("_"), each.type) for each in fields]
        if self._has_records:
            variables = [m.Variable(f"{name}_state", m.Record(f"{name}_record", tuple(fields)))]
        if runner.process.copies > 1:
            return [m.Variable(each.name, m.Array(self._copies(runner), each.type)) for each in variables]
        return variables

    def _own(self, role: _Role, name: str) -> m.Place:
        index = (role.copy,) if role.first.process.copies > 1 else ()
        if self._has_records:
            return m.Place(f"{role.name}_state", (*index, name))
        return m.Place(f"{role.name}_{name}".removesuffix("_"), index)

    def values(self, state: State) -> dict[str, Any]:
        """Of each variable. An array, a channel and a message are lists, and a record is a dict."""
        slots = self.interpreter.globals.slots | {_OWNER.name: OWNER, _ARMED.name: ARMED}  # type: ignore[operator]
        values = {each.name: _nested(each.type, iter(state[slots[each.name] :])) for each in self._globals()}
        for first in self._firsts:
            runners, fields = self.interpreter.runners[first.number :][: first.process.copies], self._own_fields(first)
            records = [
                {
                    v.name: _nested(v.type, iter(state[each.evaluator.slots.get(v.name, each.location_slot) :]))
                    for v in fields
                }
                for each in runners
            ]
            columns = [records] if self._has_records else [[each[v.name] for each in records] for v in fields]
            for variable, column in zip(self._own_variables(first), columns, strict=True):
                values[variable.name] = column if len(runners) > 1 else column[0]
        return values

    # Expressions and statements

    def _seen_by(self, role: _Role, tree: T) -> T:
        """With that copy's own variables, and without anything that only a process can say."""
        scope = role.first.evaluator.scope
        kept = {each.name for each in self.procedures}

        def inlined(node: m.Node) -> m.Node:
            if isinstance(node, m.Call) and not (node.name in kept and _is_plain_call(node, scope)):
                return m.Block(m.rewritten(scope.called(node), inlined))
            return node

        def lowered(node: m.Node) -> m.Node:
            if isinstance(node, m.Scoped):
                return m.Block((m.Assign(m.Place(node.variable.name), node.variable.initial[0]), *node.body))
            return role.copy if node == m.SELF else node

        own = {each.name: self._own(role, each.name) for each in scope.locals_of(role.first.process)}
        return m.substituted(m.rewritten(m.rewritten(_plain(tree), inlined), lowered), own)

    def _without_polls(self, tree: T) -> T:
        return m.rewritten(tree, lambda node: self._poll(node) if isinstance(node, m.Poll) else node)

    def _matches(self, taker: m.Receive | m.Poll, position: m.Expression) -> m.Expression:
        tests: list[m.Expression] = [m.operation("<", position, m.operation("len", taker.channel))]
        for field, item in enumerate(taker.pattern):
            if isinstance(item, m.Match) and item.value:
                tests.append(m.operation("==", field_of(taker.channel, position, field), item.value))
        return _all(tests)

    def _capacity(self, channel: m.Place) -> int:
        found = named(self.variables, channel.name).type
        for part in channel.path:
            found = named(found.fields, part).type if isinstance(part, str) else found.item  # type: ignore[union-attr]
        return found.capacity  # type: ignore[union-attr]

    def _poll(self, taker: m.Receive | m.Poll) -> m.Expression:
        if not taker.anywhere:
            return self._matches(taker, _ZERO)
        slot = m.Variable(f"slot_{len(m.every(m.Quantified, taker))}", m.Integer(0, self._capacity(taker.channel) - 1))
        return m.Quantified(False, slot, self._matches(taker, m.Place(slot.name)))

    def _can_run(self, action: Any) -> list[m.Expression]:
        match action:
            case m.Await(condition):
                return [condition]
            case m.Send(channel):
                return [m.operation("<", m.operation("len", channel), m.Number(self._capacity(channel)))]
            case m.Receive():
                return [self._poll(action)]
            case m.Block(body):
                return self._can_run(body[0])
        return []

    def _effects(self, statement: Any, constants: list[m.Variable]) -> list[Any]:
        def of_body(body: m.Body) -> Any:
            return tuple(effect for each in body for effect in self._effects(each, constants))

        match statement:
            case m.Await() | m.Else() | m.Timeout() | m.Join():
                return []
            case m.Block(body):
                return list(of_body(body))
            case m.If(options):
                return [m.If(tuple((option[0], *of_body(option[1:])) for option in options))]
            case m.While() | m.For():
                return [replace(statement, body=of_body(statement.body))]
            case m.Choose(target):
                return [m.Assign(target, m.Place(_CHOICE))]
            case m.Receive(channel, pattern, anywhere, keeps):
                position: m.Expression = _ZERO
                if anywhere:
                    last = self._capacity(channel) - 1
                    first_match: m.Expression = m.Number(last)
                    for at in map(m.Number, reversed(range(last))):
                        first_match = m.operation("if", self._matches(statement, at), at, first_match)
                    constants.append(m.Variable(_POSITION, m.Integer(0, last), (first_match,)))
                    position = m.Place(_POSITION)
                stores = [
                    m.Assign(it, field_of(channel, position, at))
                    for at, it in enumerate(pattern)
                    if type(it) is m.Place
                ]
                return [*stores, *([] if keeps else [Take(channel, position)])]
            case m.Start(name, copy, arguments):
                child = _Role(self.interpreter.runner(name, 0), m.Number(copy))
                targets = [self._own(child, each.name) for each in child.first.process.parameters]
                return [*map(m.Assign, targets, arguments), self._move_to(child, child.first.flow.entry)]
        return [statement]

    def _is_at(self, role: _Role, location: int) -> m.Expression:
        return m.operation("==", self._own(role, "pc_"), constant(self._location_type(role.first), location))

    def _move_to(self, role: _Role, location: int) -> m.Assign:
        return m.Assign(self._own(role, "pc_"), constant(self._location_type(role.first), location))

    def _rests(self, role: _Role) -> m.Expression:
        return m.joined("or", [self._is_at(role, at) for at in sorted(role.first.flow.resting_places())])

    def _is_over(self, role: _Role) -> m.Expression:
        return m.operation("or", self._is_at(role, FINISHED), self._is_at(role, UNBORN))

    def _role(self, runner: Runner, parameter: str) -> tuple[_Role, list[m.Variable]]:
        if runner.process.copies == 1:
            return _Role(runner, _ZERO), []
        return _Role(runner, m.Place(parameter)), [m.Variable(parameter, self._copies(runner))]

    def _for_all(self, runner: Runner, test: Any, is_all: bool = True) -> m.Expression:
        role, parameters = self._role(runner, "copy_k")
        return m.Quantified(is_all, parameters[0], test(role)) if parameters else test(role)  # type: ignore[no-any-return]

    def _number(self, role: _Role) -> m.Expression:
        """As the owner of an atomic block."""
        first = m.Number(role.first.number + 1)
        return m.operation("+", role.copy, first) if role.first.process.copies > 1 else first

    # Rules

    def _rules_of(self, runner: Runner) -> Iterator[Rule]:
        """Their guards don't yet say whose turn it is."""
        role, parameters = self._role(runner, _SELF)
        for number, edge in enumerate(runner.flow.edges):
            action = self._seen_by(role, edge.action)
            guard = [self._is_at(role, edge.source), *filter(None, [_plain(runner.process.provided)])]
            rule = Rule(rule_name(role.name, number), ((role.name, number),), list(parameters), guard, [], [])
            if not runner.evaluator.scope.is_rendezvous(edge.action):
                rivals = (each for each in runner.flow.at(edge.source) if each.rank < edge.rank)
                guard += [_not(_all(self._can_run(self._seen_by(role, each.action)))) for each in rivals]
                guard += self._can_run(action)
                if isinstance(action, m.Choose):
                    rule.parameters.append(m.Variable(_CHOICE, m.Integer(action.low, action.high)))
                if isinstance(action, m.Join):
                    guard += [self._for_all(other, self._is_over) for other in self._firsts if other is not runner]
                rule.body.extend([*self._effects(action, rule.constants), *self._arrival(role, edge)])
                yield rule
            elif isinstance(action, m.Send):
                yield from self._handshakes(rule, role, action, edge)

    def _arrival(self, role: _Role, edge: Edge) -> list[m.Assign]:
        owner = [m.Assign(_OWNER, self._number(role) if edge.keeps_turn else _ZERO)] if self._has_atomic else []
        return [self._move_to(role, edge.target), *owner]

    def _handshakes(self, half: Rule, sender: _Role, send: m.Send, sent: Edge) -> Iterator[Rule]:
        fields = _plain(sender.first.evaluator.scope.channel(sent.action.channel).fields)  # type: ignore[union-attr]
        for runner in self._firsts:
            role, parameters = self._role(runner, _PARTNER)
            for number, edge in enumerate(runner.flow.edges):
                receive = self._seen_by(role, edge.action)
                is_partner = isinstance(edge.action, m.Receive) and edge.action.channel.name == send.channel.name
                if not is_partner or not isinstance(receive, m.Receive) or (runner is sender.first and not parameters):
                    continue
                guard = [*half.guard, self._is_at(role, edge.source), *filter(None, [_plain(runner.process.provided)])]
                if runner is sender.first:
                    guard.append(m.operation("!=", sender.copy, role.copy))
                guard += [
                    m.operation("==", *pair) for pair in zip(send.channel.path, receive.channel.path, strict=True)
                ]  # type: ignore[arg-type]
                constants, stores = [], []
                for at, (item, value) in enumerate(zip(receive.pattern, send.values, strict=True)):
                    if isinstance(item, m.Place):
                        constants.append(m.Variable(f"sent_{at}", fields[at], (value,)))
                        stores.append(m.Assign(item, m.Place(f"sent_{at}")))
                    elif item.value:
                        guard.append(m.operation("==", value, item.value))
                if len(stores) == 1:
                    stores, constants = [m.Assign(stores[0].target, constants[0].initial[0])], []
                yield Rule(
                    f"{half.name}_to_{rule_name(role.name, number)}",
                    (*half.edges, (role.name, number)),
                    [*half.parameters, *parameters],
                    guard,
                    constants,
                    [*stores, self._move_to(sender, sent.target), *self._arrival(role, edge)],
                )

    def _action(self, rule: Rule) -> m.Action:
        name, number = rule.edges[0]
        return self.interpreter.runner(name, 0).flow.edges[number].action

    def _can_move(self, role: _Role) -> m.Expression:
        """Whether one of its rules, other than a time-out, is enabled if it has the turn."""
        name, (_, own) = f"{role.name}_can_move", self._role(role.first, _SELF)
        if name not in self._helpers:
            guards = []
            for rule in self._rules_of(role.first):
                guard = _all(rule.guard)
                for partner in (each for each in rule.parameters if each.name == _PARTNER):
                    guard = m.Quantified(False, partner, guard)
                guards += [] if isinstance(self._action(rule), m.Timeout) else [guard]
            self._helpers[name] = m.Function(name, tuple(own), self._without_polls(m.joined("or", guards)))
        return m.Apply(name, (role.copy,) if own else ())

    def _is_open(self) -> m.Expression:
        """Whether no atomic block can go on."""
        if not self._has_atomic:
            return m.TRUE

        def goes_on(role: _Role) -> m.Expression:
            return m.operation("and", m.operation("==", _OWNER, self._number(role)), self._can_move(role))

        owners = [runner for runner in self._firsts if any(edge.keeps_turn for edge in runner.flow.edges)]
        result = _not(m.joined("or", [self._for_all(runner, goes_on, is_all=False) for runner in owners]))
        return m.Apply(self._helpers.setdefault("is_open", m.Function("is_open", (), result)).name, ())

    def _finished(self, rule: Rule) -> Rule:
        runner = self.interpreter.runner(rule.edges[0][0], 0)
        guard, body = list(rule.guard), list(rule.body)
        if self._has_atomic:
            has_turn = m.operation("==", _OWNER, self._number(self._role(runner, _SELF)[0]))
            guard.append(m.operation("or", has_turn, self._is_open()))
        is_timeout = isinstance(self._action(rule), m.Timeout)
        for other in self._firsts:
            if is_timeout or other.process.priority > runner.process.priority:
                guard.append(_not(self._for_all(other, self._can_move, is_all=False)))
        if self._is_temporal():
            armed = (
                m.operation("if", self._is_open(), self._in_force(), _ARMED) if self._has_atomic else self._in_force()
            )
            body.insert(0, m.Assign(_ARMED, armed))
        guard, constants, body = (list(self._without_polls(tuple(each))) for each in (guard, rule.constants, body))
        return rule._replace(guard=[each for each in guard if each != m.TRUE], constants=constants, body=body)

    # The claim

    def _claimed(self, condition: m.Expression) -> m.Expression:
        def change(node: m.Node) -> m.Node:
            if not isinstance(node, m.At):
                return node
            runner = self.interpreter.runner(node.process, 0)
            return self._is_at(_Role(runner, m.Number(node.copy)), runner.flow.labels[node.label])

        return self._without_polls(m.rewritten(_plain(condition), change))

    def _in_force(self) -> m.Expression:
        claim = self.source.claim
        if not claim or not self._is_temporal():
            return m.TRUE
        started = m.joined("or", [_ARMED, claim.after or m.FALSE])
        return self._claimed(_all([started, _not(claim.until) if claim.until else m.TRUE]))

    def _invariants(self) -> Iterator[m.Expression]:
        if not (claim := self.source.claim):
            return
        holds, premise = self._claimed(claim.holds), _all([self._is_open(), self._in_force()])
        is_split = (
            "several-claims" in self.source.spellings and isinstance(holds, m.Operation) and holds.symbol == "and"
        )
        for each in holds.operands if is_split and isinstance(holds, m.Operation) else (holds,):
            yield each if premise == m.TRUE else m.operation("implies", premise, each)


def _stands_alone(procedure: m.Procedure) -> bool:
    """Whether it can be a procedure in Murphi, where it has no process's variables and is part of one rule."""
    statements = [node for node in m.walk(procedure.body) if isinstance(node, m.Statement)]
    is_plain = all(isinstance(each, m.Assign | m.If | m.Await | m.Else | m.Print) for each in statements)
    options = [each.options for each in statements if isinstance(each, m.If)]
    guards = sum(isinstance(option[0], m.Await) for each in options for option in each)
    is_decided = all(each[-1][0] == m.Else() for each in options) and guards == sum(len(each) - 1 for each in options)
    return is_plain and is_decided and guards == len(m.every(m.Await, procedure))


def _is_plain_call(call: m.Call, scope: Scope) -> bool:
    """Whether passing its arguments by value or by reference means the same as putting their text in place."""
    procedure = named(scope.program.procedures, call.name)
    stored, changed = m.written_by(procedure), m.written_by(scope.called(call))
    for parameter, argument in zip(procedure.parameters, call.arguments, strict=True):
        is_reference = parameter.name in stored and isinstance(argument, m.Place)
        if not changed.isdisjoint(m.names_in(getattr(argument, "path", ()) if is_reference else argument)):
            return False
        if is_reference and scope.type_of(argument) != parameter.type:
            return False
    return True


def _nested(of_type: m.Type, slots: Iterator[Any]) -> Any:
    match of_type:
        case m.Array(index, item):
            return [_nested(item, slots) for _ in values_of(index)]
        case m.Record(_, fields):
            return {field.name: _nested(field.type, slots) for field in fields}
        case m.Channel(_, fields):
            return [[_nested(field, rest) for field in fields] for rest in map(iter, next(slots))]
    return int(next(slots))
