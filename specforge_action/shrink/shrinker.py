"""Tries each edit in turn, keeps a candidate whenever it is smaller and fails in the same way, and goes round again.

A candidate costs a run of the solver only if it has the same label, which our own search decides first. Most don't.
"""

import re
import time
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from ..basics.hashing import content_hash
from ..kinds.machine.model import Spec
from ..kinds.machine.reduce.edits import EDITS, Edit, plain_names, size
from ..kinds.machine.reduce.labels import labelled, meets_overflow_first
from ..kinds.machine.structure import fingerprint
from ..scoring.outcomes import Judgement, Outcome
from ..task import Task

Ask = Callable[[Task], Judgement]


class Budget(NamedTuple):
    seconds: float
    calls: int


def failure_of(judgement: Judgement) -> Hashable:
    """Equal for two answers that fail in the same way. Numbers and quoted text in a crash's line vary with the task."""
    if judgement.outcome is Outcome.UNANSWERED and judgement.cause == "crashed":
        how, _, said = judgement.reason.partition("; stderr: ")
        return how, re.sub(r"""0x[0-9a-f]+|(?<![:\d])-?[0-9]+|'[^']*'|"[^"]*"|\b(?:corner|task|shrunk)_\w+""", "", said)
    if judgement.outcome in (Outcome.UNANSWERED, Outcome.MALFORMED):
        return judgement.cause
    return judgement.outcome, judgement.outcome is Outcome.UNPROVED and judgement.rejected_proof


def likeness(judgement: Judgement) -> Hashable:
    """Equal for two shrunk failures that show the same thing."""
    machine = judgement.task.machine
    return failure_of(judgement), fingerprint(machine, with_values=False), len(machine.condition)


class _Spent(Exception):
    pass


class Shrinker:
    def __init__(self, failed: Judgement, ask: Ask, budget: Budget, ask_base: Ask | None = None) -> None:
        """With `ask_base`, only tasks that the base gets right will do."""
        self.original = self.best = failed
        self.calls, self.is_flaky, self.is_finished = 0, False, False
        self._ask, self._ask_base, self._budget = ask, ask_base, budget
        self._failure, self._tried = failure_of(failed), set[str]()

    def steps(self) -> Iterator[None]:
        """Yields after each candidate. `best` is always one that was seen to fail."""
        self._deadline = time.monotonic() + self._budget.seconds
        self._allows_overflow = self.best.task.is_violated and meets_overflow_first(self.best.task.machine)
        try:
            self.is_flaky = not self._fails(self.best.task)
            before = None
            while before is not self.best:
                before = self.best
                for edit in EDITS:
                    yield from self._apply(edit)
            any(map(self._accepts, plain_names(self.best.task)))
            self.is_finished = True
            self.is_flaky = self.is_flaky or not all(self._fails(self.best.task) for _ in range(2))
        except _Spent:
            return

    def _apply(self, edit: Edit) -> Iterator[None]:
        """After a success the edit goes on from the same place in its list, since what came before has just failed."""
        position = 0
        while True:
            bar = size(self.best.task.spec)
            for spec in islice(edit(self.best.task), position, None):
                yield
                if size(spec) < bar and self._accepts(spec):
                    break
                position += 1
            else:
                return

    def _accepts(self, spec: Spec) -> bool:
        if time.monotonic() > self._deadline:
            raise _Spent
        parent, key = self.best.task, content_hash(repr(spec))
        if key in self._tried:
            return False
        self._tried.add(key)
        task = labelled(spec, parent.property, parent, self._allows_overflow)
        if (
            task is None
            or not (judgement := self._fails(task))
            or (self._ask_base and not self._ask_base(task).credited)
        ):
            return False
        self.best = judgement
        return True

    def _fails(self, task: Task) -> Judgement | None:
        if self.calls >= self._budget.calls:
            raise _Spent
        self.calls += 1
        judgement = self._ask(task)
        return judgement if failure_of(judgement) == self._failure else None
