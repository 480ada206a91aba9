"""A program and its traces, for people, in the language of their checker."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ...basics.text import count, listing, shorten
from ..checked import Checked, StepRow, Steps
from ..key import Key
from ..protocol import Description
from ..uses import Use
from . import model as m
from .evidence.interpreter import Interpreter, Move, State
from .evidence.replay import Replayed, replay
from .evidence.scope import leaves
from .formats.promela import to_promela
from .formats.rules.system import rule_name
from .formats.translations import translate
from .formats.values import place_text, value_text
from .posed import Posed

_MOST_NAMED_STEPS = 8
_WITHOUT_DEADLOCK = {Use.PROMELA: "./pan -E", Use.MURPHI: "--deadlock-detection off", Use.TLA: "-deadlock"}


@lru_cache(maxsize=1024)
def lines_of(posed: Posed) -> list[str]:
    return next(iter(translate(posed.program, posed.language, "Model").files.values())).decode().splitlines()


def how_to_check(posed: Posed) -> str:
    if not posed.program.forbids_deadlock:
        return f"A deadlock is allowed, so check it with {_WITHOUT_DEADLOCK[posed.language]}."
    return "A deadlock is a violation" + (", with --deadlock-detection stuck." if posed.language is Use.MURPHI else ".")


class _ProgramSteps(Steps):
    columns, first_entry = ("Step", "Move", "Change"), -1

    def __init__(self, posed: Posed, interpreter: Interpreter, run: Replayed) -> None:
        self._posed, self._interpreter, self._run = posed, interpreter, run

    def actions(self) -> list[str | None]:
        if self._posed.language is not Use.PROMELA:
            return [None, *map(_as_rule, self._run.moves)]
        titles = to_promela(self._posed.program).titles
        steps = [[f"{step.runner.title}: {titles[step.edge.origin]}" for step in move] for move in self._run.moves]
        return [None, *map(" and ".join, steps)]

    def rows(self, last: int, most_names: int = 12) -> list[StepRow]:
        run, rows = self._run, []
        for number, action in list(enumerate(self.actions()))[-last:]:
            if number < len(run.states):
                changes = list(self._changes(run.states[number - 1] if number else None, run.states[number]))
                change = listing(changes, most_names) if changes else ""
            else:
                change = "the assertion fails"
            rows.append(StepRow(number, shorten(action or "(start)", 70), change, True))
        return rows if run.fault else [*rows, StepRow(len(run.moves) + 1, "", run.cause, False)]

    def _changes(self, before: State | None, after: State) -> Iterator[str]:
        interpreter = self._interpreter
        owners = [("", interpreter.globals, list(interpreter.program.variables))]
        owners += [(f"{r.title}:", r.evaluator, interpreter.scope.locals_of(r.process)) for r in interpreter.runners]
        for prefix, evaluator, variables in owners:
            for variable in variables:
                for slot, (place, of_type) in enumerate(
                    leaves(m.Place(variable.name), variable.type), evaluator.slots[variable.name]
                ):
                    if before is None or before[slot] != after[slot]:
                        name, value = prefix + place_text(place, interpreter.scope), value_text(of_type, after[slot])
                        yield f"{name} → {value}" if before else f"{name} = {value}"


def _as_rule(move: Move) -> str:
    name = rule_name(*((step.runner.process.name, step.number) for step in move))
    copies = [str(step.runner.copy) for step in move if step.runner.process.copies > 1]
    return f"{name}({', '.join(copies)})" if copies else name


def checked_trace(posed: Posed, trace: Any) -> Checked:
    if trace is None:
        return Checked("missing", "no trace", "no trace was supplied", "trace")
    interpreter = Interpreter(posed.program)
    run = replay(interpreter, trace)
    steps = _ProgramSteps(posed, interpreter, run)
    if run.fault:
        return Checked("valid", reason=run.fault, part="trace", length=len(run.moves) + 1, steps=steps)
    where = (len(run.moves),) if isinstance(trace, list) and len(run.moves) < len(trace) else ()
    return Checked("wrong", run.cause, run.reason, "trace", where, steps=steps)


def violation(posed: Posed, key: Key) -> str:
    when = f"after {count(key.steps, 'step')}" if key.steps else "at the start"
    return f"{checked_trace(posed, key.evidence).reason} {when}"


def right_answer(posed: Posed, key: Key) -> str:
    if not key.violated:
        return f"safe, in all {count(key.states or 0, 'state')}" + (
            ", with no deadlock" * posed.program.forbids_deadlock
        )
    steps = checked_trace(posed, key.evidence).steps
    actions = [shorten(each, 40) for each in (steps.actions() if steps else ()) if each]
    path = f" ({'; '.join(actions)})" if 0 < len(actions) <= _MOST_NAMED_STEPS else ""
    return f"violated: {violation(posed, key)}{path}"


def describe(posed: Posed, key: Key) -> Description:
    return Description(lines_of(posed), right_answer(posed, key))
