"""The rules themselves, with whose turn it is, and the invariants."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ... import model as m
from ...evidence.flow import FINISHED, UNBORN, Edge
from ...evidence.interpreter import Interpreter, Runner
from ...evidence.scope import Scope
from ..text import separate_claims
from .layout import ARMED, OWNER, Layout, Role, without_links
from .steps import CHOICE, Steps

RELEASE = "release_turn"
_SELF, _PARTNER = "copy_i", "copy_j"
_NOBODY = m.Number(0)


class Rule(NamedTuple):
    name: str
    edges: tuple[tuple[str, int], ...]  # each one's process and number
    parameters: tuple[m.Variable, ...]  # the copy of each of those processes that has several, and then any choice
    guard: tuple[m.Expression, ...]  # the first is about the process's location
    constants: tuple[m.Variable, ...] = ()  # whose values are worked out before the body
    body: tuple[Any, ...] = ()
    is_timeout: bool = False


def rule_name(*edges: tuple[str, int]) -> str:
    return "_to_".join(f"{process}_{number}" for process, number in edges)


def _not(condition: m.Expression) -> m.Expression:
    return m.operation("not", condition)


def _for_some_partner(rule: Rule) -> m.Expression:
    guard, last = m.joined("and", list(rule.guard)), rule.parameters[-1:]
    return m.Quantified(False, last[0], guard) if last and last[0].name == _PARTNER else guard


class System:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self.source = interpreter, interpreter.program
        self._layout = layout = Layout(interpreter)
        self._steps = steps = Steps(layout)
        self.variables, self.values, self.procedures = layout.variables, layout.values, steps.procedures
        self._helpers: dict[str, m.Function] = {}
        self._unscheduled = {runner: list(self._rules_of(layout.role(runner, _SELF))) for runner in layout.firsts}
        self.rules = [self._scheduled(runner, rule) for runner, own in self._unscheduled.items() for rule in own]
        self.rules += self._release()
        self.invariants = list(self._invariants())
        self.at_rest = m.joined("and", [layout.over_copies(runner, self._rests, True) for runner in layout.firsts])
        self.functions = [*steps.without_polls(without_links(self.source.functions)), *self._helpers.values()]
        self.scope = Scope(m.Program((), tuple(self.variables), tuple(self.functions), tuple(self.procedures)))
        self.scope.enumerations |= interpreter.scope.enumerations

    def _rests(self, role: Role) -> m.Expression:
        return self._layout.is_at(role, *sorted(role.first.flow.resting_places()))

    def _is_ready(self, role: Role, edge: Edge) -> tuple[m.Expression, ...]:
        return self._layout.is_at(role, edge.source), without_links(role.first.process.provided) or m.TRUE

    def _arrival(self, role: Role, edge: Edge) -> tuple[m.Assign, ...]:
        move = self._layout.move_to(role, edge.target)
        turn = m.Assign(OWNER, role.number if edge.keeps_turn else _NOBODY)
        return (move, turn) if self._layout.owners else (move,)

    def _rules_of(self, role: Role) -> Iterator[Rule]:
        """Their guards don't yet say whose turn it is."""
        layout, steps, runner = self._layout, self._steps, role.first
        for number, edge in enumerate(runner.flow.edges):
            action, own = steps.seen_by(role, edge.action), (role.name, number)
            rule = Rule(rule_name(own), (own,), role.parameters, self._is_ready(role, edge))
            if runner.evaluator.scope.is_rendezvous(edge.action):
                rule = rule._replace(guard=(*rule.guard, *map(_not, self._rivals(role, edge))))
                yield from self._handshakes(rule, role, edge, action) if isinstance(action, m.Send) else ()
                continue
            guard = [_not(each) for each in self._rivals(role, edge)]
            guard.append(steps.guard(action))
            if isinstance(action, m.Join):
                others = (other for other in layout.firsts if other is not runner)
                guard += [
                    layout.over_copies(each, lambda it: layout.is_at(it, FINISHED, UNBORN), True) for each in others
                ]
            choice = (m.Variable(CHOICE, m.Integer(action.low, action.high)),) if isinstance(action, m.Choose) else ()
            constants: list[m.Variable] = []
            body = (*steps.body((action,), constants), *self._arrival(role, edge))
            parameters, is_timeout = rule.parameters + choice, action == m.Timeout()
            yield Rule(rule.name, rule.edges, parameters, (*rule.guard, *guard), tuple(constants), body, is_timeout)

    def _rivals(self, role: Role, edge: Edge) -> Iterator[m.Expression]:
        """The guards of the edges that would go before this one."""
        for rival in role.first.flow.at(edge.source):
            if rival.rank < edge.rank and rival.action != m.Timeout():
                action = self._steps.seen_by(role, rival.action)
                if isinstance(action, m.Send) and role.first.evaluator.scope.is_rendezvous(rival.action):
                    yield from map(_for_some_partner, self._handshakes(Rule("", (), (), ()), role, rival, action))
                else:
                    yield self._steps.guard(action)

    def _handshakes(self, half: Rule, sender: Role, sent: Edge, send: m.Send) -> Iterator[Rule]:
        for runner in self._layout.firsts:
            role = self._layout.role(runner, _PARTNER)
            for number, edge in enumerate(runner.flow.edges if runner is not sender.first or role.parameters else ()):
                if isinstance(edge.action, m.Receive) and edge.action.channel.name == send.channel.name:
                    fields = without_links(runner.evaluator.scope.channel(edge.action.channel).fields)
                    meeting = _meeting(send, self._steps.seen_by(role, edge.action), fields)
                    is_other = m.operation("!=", sender.copy, role.copy) if runner is sender.first else m.TRUE
                    edges = (*half.edges, (role.name, number))
                    yield Rule(
                        rule_name(*edges),
                        edges,
                        half.parameters + role.parameters,
                        (*half.guard, *self._is_ready(role, edge), is_other, *meeting.guard),
                        meeting.constants,
                        (*meeting.body, self._layout.move_to(sender, sent.target), *self._arrival(role, edge)),
                    )

    def _can_move(self, role: Role) -> m.Expression:
        """Whether one of its rules, other than a time-out, is enabled if it has the turn."""
        name, parameters = f"{role.name}_can_move", self._layout.role(role.first, _SELF).parameters
        if name not in self._helpers:
            guards = [_for_some_partner(rule) for rule in self._unscheduled[role.first] if not rule.is_timeout]
            self._helpers[name] = m.Function(name, parameters, self._steps.without_polls(m.joined("or", guards)))
        return m.Apply(name, (role.copy,) if parameters else ())

    def _release(self) -> Iterator[Rule]:
        """An atomic block that can't go on gives up its turn. Rumur is slow to read that test in every guard."""

        def goes_on(role: Role) -> m.Expression:
            return m.operation("and", m.operation("==", OWNER, role.number), self._can_move(role))

        if owners := self._layout.owners:
            stuck = [_not(self._layout.over_copies(each, goes_on, False)) for each in owners]
            yield Rule(RELEASE, (), (), (m.operation("!=", OWNER, _NOBODY), *stuck), body=(m.Assign(OWNER, _NOBODY),))

    def _is_open(self) -> m.Expression:
        return m.operation("==", OWNER, _NOBODY) if self._layout.owners else m.TRUE

    def _goes_before(self, role: Role, other: Role) -> m.Expression:
        def priority(of: Role) -> m.Expression:
            return self._layout.own(of, m.PRIORITY) if m.priority_of(of.first.process) else m.Number(1)

        return m.operation("and", m.operation(">", priority(other), priority(role)), self._can_move(other))

    def _scheduled(self, runner: Runner, rule: Rule) -> Rule:
        layout, guard, body = self._layout, list(rule.guard), rule.body
        role = layout.role(runner, _SELF)
        if layout.owners:
            may_own = runner in layout.owners and not rule.is_timeout
            guard.append(
                m.joined("or", [self._is_open(), m.operation("==", OWNER, role.number) if may_own else m.FALSE])
            )
        if rule.is_timeout or m.has_priorities(self.source):
            comes_first = self._can_move if rule.is_timeout else partial(self._goes_before, role)
            others = [each for each in layout.firsts if rule.is_timeout or each is not runner or role.parameters]
            guard += [_not(layout.over_copies(other, comes_first, False)) for other in others]
        if layout.is_temporal:
            armed = m.operation("if", self._is_open(), self._in_force(), ARMED) if layout.owners else self._in_force()
            body = (m.Assign(ARMED, armed), *body)
        needed, plain = tuple(each for each in guard if each != m.TRUE), self._steps.without_polls
        return rule._replace(guard=plain(needed), constants=plain(rule.constants), body=plain(body))

    def _claimed(self, condition: m.Expression) -> m.Expression:
        def change(node: m.Node) -> m.Node:
            if not isinstance(node, m.At):
                return node
            role = self._layout.one_copy(node.process, node.copy)
            return self._layout.is_at(role, role.first.flow.labels[node.label])

        return self._steps.without_polls(m.rewritten(without_links(condition), change))

    def _in_force(self) -> m.Expression:
        claim = self.source.claim
        if not claim or not self._layout.is_temporal:
            return m.TRUE
        has_started = m.joined("or", [ARMED, claim.after or m.FALSE])
        return self._claimed(m.joined("and", [has_started, _not(claim.until) if claim.until else m.TRUE]))

    def _invariants(self) -> Iterator[m.Expression]:
        if self.source.claim:
            premise = m.joined("and", [self._is_open(), self._in_force()])
            for each in map(self._claimed, separate_claims(self.source, self.source.claim)):
                yield each if premise == m.TRUE else m.operation("implies", premise, each)


def _meeting(send: m.Send, receive: m.Receive, fields: tuple[m.Type, ...]) -> Rule:
    """Only its guard, constants and body. Every value is worked out before any is stored."""
    indexes: Any = zip(send.channel.path, receive.channel.path, strict=True)
    guard, constants, stores = [m.operation("==", *pair) for pair in indexes], [], []
    for at, (item, value) in enumerate(zip(receive.pattern, send.values, strict=True)):
        if isinstance(item, m.Place):
            constants.append(m.Variable(f"sent_{at}", fields[at], (value,)))
            stores.append(m.Assign(item, m.Place(f"sent_{at}")))
        elif item.value:
            guard.append(m.operation("==", value, item.value))
    if len(stores) == 1:
        stores, constants = [m.Assign(stores[0].target, constants[0].initial[0])], []
    return Rule("", (), (), tuple(guard), tuple(constants), tuple(stores))
