"""Shrinks a task that nothing can label. All that can be kept is what each side answers."""

from collections.abc import Collection, Hashable

from ..kinds.key import Key
from ..scoring.outcomes import Judgement
from ..task import Task
from .failures import failure_of
from .shrinker import Ask, Budget, Shrinker


def _answer_of(judgement: Judgement) -> Hashable:
    return judgement.answer.violated if judgement.answer.is_given else failure_of(judgement)


def needs_the_base(failed: Judgement) -> bool:
    """Without the base, any file with the same verdict would do, however right that verdict is for it."""
    return not failed.task.kind.has_evidence and not failed.broke_down


class SameAnswers(Shrinker):
    _at_base: Judgement | None = None

    @property
    def base_is_right(self) -> bool:
        return False  # nothing shows that

    def _confirmed(self, task: Task) -> Judgement | None:
        if self._ask_base is None:
            return self._fails(task)
        self._at_base = self._at_base or self._ask_base(self.original.task)
        if needs_the_base(self.original) and self._fails_alike(self._at_base):
            return None  # the base has changed its mind, so no difference is left to keep
        judgement = self._fails(task._replace(key=Key(False, "none", at_base=self._at_base.answer.violated)))
        return judgement if judgement and _answer_of(self._ask_base(task)) == _answer_of(self._at_base) else None

    def _fails_alike(self, judgement: Judgement) -> bool:
        return _answer_of(judgement) == _answer_of(self.original)


def shrinker_for(
    failed: Judgement, ask: Ask, budget: Budget, ask_base: Ask | None = None, avoided: Collection[str] = ()
) -> Shrinker:
    return (Shrinker if failed.task.kind.has_evidence else SameAnswers)(failed, ask, budget, ask_base, avoided)
