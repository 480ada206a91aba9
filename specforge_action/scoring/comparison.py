"""A score beside its baseline, task by task."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .outcomes import Judgement
from .score import Score
from .statistics import paired_p_value


class Comparison(NamedTuple):
    """Both scores cover only the tasks that were compared."""

    source: str
    base: Score
    head: Score
    delta: Fraction
    newly_failing: list[Judgement]
    newly_passing: list[Judgement]
    p_value: Fraction
    new: Sequence[str] = ()  # ids that were left out, as the base has no answer to them
    gone: Sequence[str] = ()  # ids that the base answers, but that this set lacks or has changed

    def newly_wrong(self, whole: Score) -> list[Judgement]:
        """Of all the head's tasks, compared or not."""
        known = {each.task.id for each in self.base.wrong}
        return [each for each in whole.wrong if each.task.id not in known]


class NoComparison(NamedTuple):
    status: str  # "off", "no_base", "first_run" or "not_comparable"
    why: str


def compare(base: Score, head: Score, source: str) -> Comparison:
    flipped = [now for then, now in zip(base.judgements, head.judgements, strict=True) if then.credited != now.credited]
    failing, passing = [each for each in flipped if not each.credited], [each for each in flipped if each.credited]
    delta = head.balanced_accuracy - base.balanced_accuracy
    return Comparison(source, base, head, delta, failing, passing, paired_p_value(len(failing), len(passing)))
