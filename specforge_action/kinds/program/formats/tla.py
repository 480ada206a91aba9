"""A program's rules in TLA+, with a configuration for TLC.

A rule that sets each variable once, from old values, primes them directly. Any other passes a record of the changing
variables through its statements. A failed assertion sets a variable, which an invariant watches.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from .. import model as m
from ..evidence.flow import as_while
from ..evidence.scope import BOOLEAN
from .rules.steps import Take
from .rules.system import Rule, System
from .text import ATOM, step_of, switched
from .tla_expressions import Expressions

FAILED = m.Place("assertion_failed")
_SHORT_LINE = 110


def to_tla(system: System, name: str) -> tuple[str, str]:
    """The module and its configuration."""
    writer = _Writer(system)
    return writer.module(name), writer.configuration()


def _defined(heading: str, joiner: str, operands: Sequence[str]) -> list[str]:
    if len(line := f"{heading} == {f' {joiner} '.join(operands)}") <= _SHORT_LINE:
        return [line]
    return [f"{heading} ==", *(f"  {joiner} {each}" for each in operands)]


class _Writer:
    def __init__(self, system: System) -> None:
        self._system, self._write = system, Expressions(system)
        self._has, self._numbers = self._write.has, count()
        self._bodies = {rule.name: self._assignments(rule.body) for rule in system.rules}
        self._has_assertions = any(FAILED.name in m.written_by(body) for body in self._bodies.values())
        self._variables = [*system.variables, *[m.Variable(FAILED.name, BOOLEAN)] * self._has_assertions]
        self._checks: dict[str, str] = {}

    def module(self, name: str) -> str:
        system, write = self._system, self._write
        values = system.values(system.interpreter.initial) | {FAILED.name: 0}
        code = [
            f"{self._heading(each.name, each.parameters)} == {write.text(each.result)}" for each in system.functions
        ]
        code += _defined(
            "Init", "/\\", [f"{v.name} = {write.literal(v.type, values[v.name])}" for v in self._variables]
        )
        code += [line for rule in system.rules for line in self._action(rule)]
        code += _defined("Next", "\\/", [*map(self._chosen, system.rules), *self._rest()] or ["FALSE"])
        code += self._properties()
        constants = [*sorted(write.sizes.names), *sorted(write.model_values), *sorted(e.name for e in write.symmetric)]
        head = [f"---- MODULE {name} ----", "EXTENDS Integers, Sequences, TLC"]
        head += ["\\* A generated program.", "(* Comments (* nest *) here: Init == FALSE *)"] * self._has("comments")
        head += [f"CONSTANTS {', '.join(constants)}"] * bool(constants)
        head += [f"ASSUME {each} \\in Nat" for each in sorted(write.sizes.names)]
        head.append(f"VARIABLES {', '.join(each.name for each in self._variables)}")
        if any("all_variables" in line for line in code):
            head.append(f"all_variables == <<{', '.join(each.name for each in self._variables)}>>")
        return "".join(line + "\n" for line in (*head, *write.definitions(), *code, "===="))

    def configuration(self) -> str:
        """Call it after `module`."""
        write = self._write
        lines = ["SPECIFICATION Spec"] if self._has("specification") else ["INIT Init", "NEXT Next"]
        lines += [f"CONSTANT {name} = {value}" for name, value in sorted(write.sizes.names.items())]
        lines += [f"CONSTANT {name} = {name}" for name in sorted(write.model_values)]
        for each in sorted(write.symmetric, key=lambda each: each.name):
            lines.append(
                f"CONSTANT {each.name} = {{{', '.join(write.printed(each, at) for at in range(each.high + 1))}}}"
            )
        return "".join(line + "\n" for line in (*lines, *(f"{kind} {name}" for name, kind in self._checks.items())))

    def _properties(self) -> list[str]:
        write, definitions = self._write, {"Assertions_hold": f"~{FAILED.name}"} if self._has_assertions else {}
        definitions |= {f"Claim_{number}": write.text(each) for number, each in enumerate(self._system.invariants)}
        self._checks = dict.fromkeys(definitions, "INVARIANT")
        if self._has("action-properties") and self._has("specification") and not write.symmetric:
            definitions = {name: f"[]({text})" for name, text in definitions.items()}
            self._checks = dict.fromkeys(definitions, "PROPERTY")
            if self._has_assertions:
                definitions["Assertions_hold"] = f"[][~{FAILED.name}']_all_variables"
        if self._has("type-invariant"):
            definitions["Type_OK"] = " /\\ ".join(f"{v.name} \\in {write.set_of(v.type)}" for v in self._variables)
            self._checks["Type_OK"] = "INVARIANT"
        if write.symmetric:
            definitions["Copies_alike"] = " \\cup ".join(
                sorted(f"Permutations({each.name})" for each in write.symmetric)
            )
            self._checks["Copies_alike"] = "SYMMETRY"
        if self._has("specification"):
            definitions["Spec"] = "Init /\\ [][Next]_all_variables"
        return [f"{name} == {text}" for name, text in definitions.items()]

    def _rest(self) -> list[str]:
        """TLC takes any state with no step for a deadlock."""
        if not self._system.source.forbids_deadlock:
            return []
        return [f"({self._write.written(self._system.at_rest).above(ATOM - 1)} /\\ UNCHANGED all_variables)"]

    def _heading(self, name: str, parameters: Sequence[m.Variable]) -> str:
        return f"{name}({', '.join(each.name for each in parameters)})" if parameters else name

    def _chosen(self, rule: Rule) -> str:
        ranges = ", ".join(f"{each.name} \\in {self._write.set_of(each.type)}" for each in rule.parameters)
        return f"(\\E {ranges} : {self._heading(rule.name, rule.parameters)})" if ranges else rule.name

    def _assignments(self, statements: Sequence[Any]) -> tuple[Any, ...]:
        """With only `Assign`, `If` and `While`."""
        return tuple(each for statement in statements for each in self._as_assignments(statement))

    def _as_assignments(self, statement: Any) -> Iterator[Any]:
        match statement:
            case m.Assign():
                yield statement
            case m.Assert(condition):
                yield m.Assign(FAILED, m.operation("or", FAILED, m.operation("not", condition)))
            case m.Send(channel, values, is_sorted):
                yield m.Assign(
                    channel, m.operation("insert" if is_sorted else "append", channel, m.Operation("message", values))
                )
            case Take(channel, m.Number(0)):
                yield m.Assign(channel, m.operation("tail", channel))
            case Take(channel, position):
                yield m.Assign(channel, m.operation("without", channel, position))
            case m.Call():
                yield from self._assignments(self._system.scope.called(statement))
            case m.If(options):
                yield m.If(tuple((option[0], *self._assignments(option[1:])) for option in options))
            case m.While(condition, body):
                yield m.While(condition, self._assignments(body))
            case m.For():
                yield from self._assignments(as_while(statement))

    def _action(self, rule: Rule) -> list[str]:
        write, body = self._write, self._bodies[rule.name]
        changed = [each.name for each in self._variables if each.name in m.written_by(body)]
        if self._is_direct(body):
            effects = [f"{each.target.name}' = {self._updated(each.target.name, each)}" for each in body]
        else:
            start = f"[{', '.join(f'{name} |-> {name}' for name in changed)}]"
            write.changing = changed
            result = f"LET now_ == {start} IN {self._after(self._inlined(body), 'now_')}"
            write.changing = ()
            primed = " /\\ ".join(f"{name}' = new_.{name}" for name in changed)
            effects = [f"(\\E new_ \\in {{{result}}} : {primed})"]
        if rule.constants:
            values = " ".join(
                f"{each.name} == {write.written(each.initial[0]).above(ATOM - 1)}" for each in rule.constants
            )
            effects = ["(LET {} IN {})".format(values, " /\\ ".join(effects))]
        if kept := [each.name for each in self._variables if each.name not in changed]:
            effects.append(f"UNCHANGED {kept[0] if len(kept) == 1 else '<<' + ', '.join(kept) + '>>'}")
        guards = [write.written(each).above(4) for each in rule.guard]
        return _defined(self._heading(rule.name, rule.parameters), "/\\", [*guards, *effects])

    def _inlined(self, body: tuple[Any, ...]) -> tuple[Any, ...]:
        """A function reads the old state, so it is written out where a statement before may have changed that."""

        def change(node: m.Node) -> m.Node:
            is_stale = isinstance(node, m.Apply) and not self._reads(node).isdisjoint(self._write.changing)
            return (
                m.rewritten(self._system.scope.applied(node), change)
                if isinstance(node, m.Apply) and is_stale
                else node
            )

        return (body[0], *m.rewritten(body[1:], change)) if isinstance(body[0], m.Assign) else m.rewritten(body, change)

    def _reads(self, tree: Any) -> set[str]:
        scope = self._system.scope
        return m.names_in(tree).union(*(self._reads(scope.applied(each)) for each in m.every(m.Apply, tree)))

    def _is_direct(self, body: Sequence[Any]) -> bool:
        written: set[str] = set()
        for statement in body:
            if not isinstance(statement, m.Assign) or (written and not written.isdisjoint(self._reads(statement))):
                return False
            written.add(statement.target.name)
        return True

    def _updated(self, whole: str, assign: m.Assign, field: str = "") -> str:
        """The new value of the variable, or of the record that has it as a field."""
        write, path = self._write, field + self._write.path(assign.target)
        if path and self._has("increments") and (step := step_of(assign)):
            return f"[{whole} EXCEPT !{path} = @ {step[0]} {write.written(step[1]).above(ATOM - 1)}]"
        return (
            f"[{whole} EXCEPT !{path} = {write.text(assign.value)}]" if path else write.written(assign.value).above(5)
        )

    def _after(self, statements: Sequence[Any], record: str) -> str:
        if not statements:
            return record
        steps = []
        for statement in statements:
            value, record = self._after_one(statement, record), f"s_{next(self._numbers)}"
            steps.append((record, value))
        *earlier, (_, last) = steps
        return f"(LET {' '.join(f'{name} == {value}' for name, value in earlier)} IN {last})" if earlier else last

    def _after_one(self, statement: Any, record: str) -> str:
        write = self._write
        write.record = record
        if isinstance(statement, m.Assign):
            return self._updated(record, statement, f".{statement.target.name}")
        if isinstance(statement, m.While):
            loop, own = f"Loop_{next(self._numbers)}", f"s_{next(self._numbers)}"
            write.record = own
            step = f"IF {write.text(statement.condition)} THEN {loop}({self._after(statement.body, own)}) ELSE {own}"
            return f"(LET RECURSIVE {loop}(_) {loop}({own}) == {step} IN {loop}({record}))"
        guards = [write.text(option[0].condition) for option in statement.options[:-1]]
        *results, otherwise = (self._after(option[1:], record) for option in statement.options)
        if self._has("switches") and switched(statement.options):
            return (
                f"(CASE {''.join(f'{a} -> {b} [] ' for a, b in zip(guards, results, strict=True))}OTHER -> {otherwise})"
            )
        return f"({''.join(f'IF {a} THEN {b} ELSE ' for a, b in zip(guards, results, strict=True))}{otherwise})"
