"""Tries each edit in turn, keeps a candidate whenever it is smaller and fails in the same way, and goes round again.

A candidate costs a run of the solver only if its label, which our own search decides first, allows such a failure.
"""

import time
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..basics.hashing import content_hash
from ..kinds.key import Key
from ..scoring.outcomes import Judgement, Outcome, judge
from ..task import HINT, SHRUNK_PREFIX, Task
from .failures import failure_of

_MOST_NEEDS, _VARYING_SECONDS = 3, 10

Ask = Callable[[Task], Judgement]


class Budget(NamedTuple):
    seconds: float
    calls: int


def _growth(before: Task, after: Task) -> int:
    """A step of the counterexample counts as much as a rule or a gate. 0 unless both tasks have one."""
    if before.key.steps is None or after.key.steps is None:
        return 0
    return after.size.rank + after.key.steps - before.size.rank - before.key.steps


class _Spent(Exception):
    pass


class Shrinker:
    def __init__(
        self, failed: Judgement, ask: Ask, budget: Budget, ask_base: Ask | None = None, avoided: Collection[str] = ()
    ) -> None:
        """With `ask_base`, only tasks that the base gets right will do. None may have an `avoided` feature."""
        self._avoided = set(avoided).difference(failed.task.features)
        self.original = self.best = failed
        self.calls, self.is_flaky, self.is_finished = 0, False, False
        self._ask, self._ask_base, self._budget = ask, ask_base, budget
        self._failure, self._tried = failure_of(failed), set[str]()

    def steps(self) -> Iterator[None]:
        """Yields after each candidate. `best` is always one that was seen to fail."""
        self._deadline = time.monotonic() + self._budget.seconds
        start = self.best.task
        self._kind, self._model, self._reducer = start.kind.reducer(start.model, start.key)
        try:
            self.is_flaky = not self._fails(start)
            before = None
            while before is not self.best:
                before = self.best
                for edit in (*self._reducer.edits, *self._reducer.shortcuts):
                    yield from self._apply(edit)
            any(map(self._accepts, self._reducer.final_touches(self._model, self.best.task.key)))
            self.is_finished = True
            self.is_flaky = self.is_flaky or not all(self._fails(self.best.task) for _ in range(2))
        except _Spent:
            return

    def what_it_needs(self) -> list[str]:
        """After `steps`. Varies the small task, and says which variations the solver gets right."""
        sentences, deadline = list[str](), time.monotonic() + _VARYING_SECONDS
        for vary in self._reducer.variations if self.is_finished and not self.is_flaky else ():
            for variation in vary(self._model, self.best.task.key):
                if len(sentences) == _MOST_NEEDS or time.monotonic() > deadline:
                    return sentences
                labelled = self._reducer.label(variation.draft, self._model, self.best.task.key)
                if labelled and self._ask(self._task(*labelled)).credited:
                    sentences.append(variation.sentence)
                    break
        return sentences

    def _apply(self, edit: Callable[[Any, Key], Iterator[Any]]) -> Iterator[None]:
        """After a success the edit goes on from the same place in its list, since what came before has just failed."""
        reducer, position = self._reducer, 0
        while True:
            bar = reducer.size(reducer.draft_of(self._model))
            for draft in islice(edit(self._model, self.best.task.key), position, None):
                yield
                is_smaller = reducer.size(draft) < bar
                if (is_smaller or edit in reducer.shortcuts) and self._accepts(draft, is_smaller):
                    break
                position += 1
            else:
                return

    def _accepts(self, draft: Any, is_smaller: bool = True) -> bool:
        if time.monotonic() > self._deadline:
            raise _Spent
        content = self._reducer.content_hash(draft)
        if content in self._tried:
            return False
        self._tried.add(content)
        labelled = self._reducer.label(draft, self._model, self.best.task.key)
        if labelled is None:
            return False
        task = self._task(*labelled)
        growth = _growth(self.best.task, task)
        if growth > 0 or not (growth or is_smaller):
            return False
        if not self._avoided.isdisjoint(task.features) or not (judgement := self._confirmed(task)):
            return False
        self.best, self._model = judgement, task.model
        return True

    def _confirmed(self, task: Task) -> Judgement | None:
        """The solver's failure on a candidate, if it is the same one and the base is still right."""
        at_base = None
        if task.key.basis == "none" and self._ask_base:
            at_base = on_the_bases_word(self._ask_base(task))
            task = at_base.task
        if not self._could_fail(task) or not (judgement := self._fails(task)):
            return None
        if self._ask_base and not self._is_right(at_base or self._ask_base(task)):
            return None
        return judgement

    @property
    def base_is_right(self) -> bool:
        """On the best task so far."""
        return self._ask_base is not None

    def _is_right(self, at_base: Judgement) -> bool:
        """Where a mere word labels the original, the base may be one that gives no evidence."""
        if self.original.task.key.basis == "stated":
            return at_base.answer.violated == at_base.task.key.violated
        return at_base.credited

    def _could_fail(self, task: Task) -> bool:
        """Spares a run of the solver where the label rules out a failure of this kind."""
        outcome, key = self.original.outcome, task.key
        if outcome is Outcome.MISSED_VIOLATION:
            return key.violated
        if key.basis == "none" or self.original.task.key.basis == "none":
            return True
        if outcome in (Outcome.FALSE_ALARM, Outcome.UNPROVED):
            return not key.violated
        return key.violated or outcome is not Outcome.UNREPLAYED

    def _task(self, model: Any, key: Key) -> Task:
        parent, task_id = self.original.task, SHRUNK_PREFIX + content_hash(*self._kind.identity(model))[:10]
        meta = {name: value for name, value in parent.meta.items() if name == HINT}
        return Task(task_id, self._kind, model, key, parent.shape, "shrunk", None, meta)

    def _fails(self, task: Task) -> Judgement | None:
        if self.calls >= self._budget.calls:
            raise _Spent
        self.calls += 1
        judgement = self._ask(task)
        return judgement if self._fails_alike(judgement) else None

    def _fails_alike(self, judgement: Judgement) -> bool:
        """With no label, a witness that doesn't replay can't be told from a false alarm."""
        pair = (self.original, judgement)
        if all(each.unreplayed_claim for each in pair) and any(each.task.key.basis == "none" for each in pair):
            is_checkable = judgement.answer.has_trace or judgement.task.key.basis == self.original.task.key.basis
            return judgement.cause == self.original.cause and is_checkable
        return failure_of(judgement) == self._failure


def on_the_bases_word(at_base: Judgement) -> Judgement:
    """For a task with no label. The base's evidence settles it; without any, its verdict is taken as stated."""
    task, answer = at_base.task, at_base.answer
    if answer.violated is None:
        return at_base
    return judge(task._replace(key=Key(answer.violated, "stated")).settled_by(answer), answer, False)
