"""Follows a checker's trace on the interpreter. A printed step may fit several moves, so every fitting run is kept."""

from collections.abc import Iterator
from typing import NamedTuple

from ....basics.text import count, shorten
from ...answer import Entry
from ..evidence.interpreter import Interpreter, Move, State, name_of


class Misprint(Exception):
    """Its text says what is wrong with what the checker printed."""


class Reached(NamedTuple):
    position: int  # in the printed steps
    state: State | None  # None after an assertion that fails
    move: Move | None  # None if what was printed is no step of the program


class _Run(NamedTuple):
    before: "_Run | None"
    move: Move | None
    is_faulty: bool  # here or earlier

    def names(self) -> list[list[int]]:
        """Up to its first fault."""
        names, run = [], self
        while run.before:
            if run.move and not run.before.is_faulty:
                names.append(name_of(run.move))
            run = run.before
        return names[::-1]


class Follower:
    interpreter: Interpreter
    length: int  # of the printed steps

    def onward(self, position: int, state: State) -> Iterator[Reached | Misprint]:
        """The ways to read the step at this position. It gives at least one, or a misprint."""
        raise NotImplementedError

    def check_start(self, state: State) -> None:
        """Raises Misprint."""

    def check_end(self, state: State) -> None:
        """Raises Misprint."""

    def entry(self, complaint: str) -> Entry:
        """`complaint` is the error that the checker reported."""
        try:
            run = self._faulty_run(complaint)
        except Misprint as misprint:
            return {"violated": True, "witness_error": str(misprint)}
        return {"violated": True, "trace": run.names()}

    def _faulty_run(self, complaint: str) -> _Run:
        start = self.interpreter.initial
        self.check_start(start)
        runs = {0: {start: _Run(None, None, bool(self.interpreter.fault_in(start)))}}
        misprint = None
        while runs and (position := min(runs)) < self.length:
            misprint = None
            for state, run in runs.pop(position).items():
                for reached in self.onward(position, state):
                    if isinstance(reached, Misprint):
                        misprint = misprint or reached
                    elif reached.state is None:
                        return _Run(run, reached.move, True)
                    else:
                        is_faulty = run.is_faulty or bool(self.interpreter.fault_in(reached.state))
                        runs.setdefault(reached.position, {})[reached.state] = _Run(run, reached.move, is_faulty)
        for state, run in runs.get(self.length, {}).items():
            try:
                self.check_end(state)
            except Misprint as wrong:
                misprint = wrong
                continue
            if run.is_faulty:
                return run
            said = f"it reports “{shorten(complaint, 80)}”, yet " if complaint else ""
            misprint = Misprint(f"{said}nothing is wrong after its {count(len(run.names()), 'step')}")
        raise misprint or Misprint("it is cut short")
