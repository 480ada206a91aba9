"""Rumur's and TLC's traces, followed on the interpreter. Each rule, parameter and value must be right."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ....basics.text import shorten, show
from ...answer import Entry
from ...translation import Trail
from ..evidence.interpreter import OWNER_SLOT, Move, State
from .following import Follower, Misprint, Reached
from .murphi import ASSERTED, FAILED_ASSERTION, IDLE_RULE, printed_values
from .rules.layout import Copies
from .rules.system import RELEASE, Rule, System
from .tla import FAILED
from .tla_expressions import Expressions
from .tla_values import parse, unparsed


def lift_rumur_trail(system: System, trail: Trail) -> Entry:
    return _RumurFollower(system, trail).entry(trail.complaint)


def lift_tlc_trail(system: System, trail: Trail) -> Entry:
    return _TlcFollower(system, trail).entry(trail.complaint)


class _RuleFollower(Follower):
    checker: str

    def __init__(self, system: System, trail: Trail) -> None:
        self.interpreter, self.length = system.interpreter, len(trail.steps)
        self._system, self._trail = system, trail
        self._rules = {rule.name: rule for rule in system.rules}

    def right_values(self, state: State) -> Mapping[str, Any]:
        raise NotImplementedError

    def printed_values(self, position: int) -> Mapping[str, Any]:
        """After so many steps."""
        raise NotImplementedError

    def says_an_assertion_fails(self, position: int) -> bool:
        """Of the step after so many. The state after such a step is not compared, since a rule may stop half-way."""
        raise NotImplementedError

    def has_parameters(self, position: int, rule: Rule, move: Move) -> bool:
        return True

    def check_start(self, state: State) -> None:
        if difference := self._difference(0, state):
            raise Misprint(f"in the first state, {difference}")

    def onward(self, position: int, state: State) -> Iterator[Reached | Misprint]:
        name = re.split(r"\W", self._trail.steps[position])[0]
        where, rule = f"step {position + 1} ({shorten(name, 60)})", self._rules.get(name)
        if name in (IDLE_RULE, RELEASE):  # these are no steps of the program
            is_released = name == RELEASE and self.interpreter.is_observed(state)
            same = (*state[:OWNER_SLOT], 0, *state[OWNER_SLOT + 1 :]) if is_released else state
            difference = self._difference(position + 1, same)
            yield Misprint(f"{where}: {difference}") if difference else Reached(position + 1, same, None)
            return
        moves = [
            move
            for move in self.interpreter.moves(state)
            if rule and rule.edges == tuple((step.runner.process.name, step.number) for step in move)
            if self.has_parameters(position, rule, move)
        ]
        if not moves:
            yield Misprint(f"{where}: " + ("that rule is not enabled" if rule else "the model has no such rule"))
        for move in moves:
            try:
                if (after := self.interpreter.after(state, move)) is None:
                    if not self.says_an_assertion_fails(position):
                        raise Misprint("an assertion fails there, but the trace doesn't end with that")
                elif self.says_an_assertion_fails(position):
                    raise Misprint(f"{self.checker} says that an assertion fails there, but it holds")
                elif difference := self._difference(position + 1, after):
                    raise Misprint(difference)
                yield Reached(position + 1, after, move)
            except Misprint as misprint:
                yield Misprint(f"{where}: {misprint}")

    def _difference(self, position: int, state: State) -> str:
        printed, right = self.printed_values(position), self.right_values(state)
        for name in (*right, *printed):
            if name not in right:
                return f"{self.checker} prints {shorten(name)}, which the model doesn't have"
            if name not in printed:
                return f"{self.checker} leaves out {name}"
            if printed[name] != right[name]:
                said, meant = (show(unparsed(each[name])) for each in (printed, right))
                return f"{self.checker} gives {name} as {said}, but it is {meant}"
        return ""


class _RumurFollower(_RuleFollower):
    checker = "Rumur"

    def right_values(self, state: State) -> Mapping[str, Any]:
        return printed_values(self._system, state)

    def printed_values(self, position: int) -> Mapping[str, Any]:
        return self._trail.states.get(position, {})

    def says_an_assertion_fails(self, position: int) -> bool:
        return position + 1 == self.length and self._trail.complaint.endswith((ASSERTED, FAILED_ASSERTION))

    def has_parameters(self, position: int, rule: Rule, move: Move) -> bool:
        values = [step.runner.copy for step in move if step.runner.process.copies > 1] + [move[0].choice]
        right = {
            each.name: f"{each.type.name}_{value}"
            if isinstance(each.type, Copies) and each.type.is_symmetric
            else str(value)
            for each, value in zip(rule.parameters, values, strict=False)
        }
        return right == self._trail.parameters.get(position, {})


class _TlcFollower(_RuleFollower):
    checker = "TLC"

    def __init__(self, system: System, trail: Trail) -> None:
        super().__init__(system, trail)
        self._write = Expressions(system)

    def right_values(self, state: State) -> Mapping[str, Any]:
        values = self._system.values(state)
        right = {each.name: self._write.printed(each.type, values[each.name]) for each in self._system.variables}
        return right | ({FAILED.name: "FALSE"} if FAILED.name in self._trail.states.get(0, {}) else {})

    def printed_values(self, position: int) -> Mapping[str, Any]:
        return {name: parse(text) for name, text in self._trail.states.get(position, {}).items()}

    def says_an_assertion_fails(self, position: int) -> bool:
        return position + 1 == self.length and self.printed_values(position + 1).get(FAILED.name) == "TRUE"
