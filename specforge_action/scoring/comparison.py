"""A score beside its baseline, task by task."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .outcomes import Judgement
from .score import Score
from .statistics import paired_p_value

ANSWERED_SHARE = "the share of unlabelled files with a verdict"


class Trend(NamedTuple):
    measure: str
    base: Fraction
    head: Fraction
    lost: list[Judgement]
    p_value: Fraction


def _without_unlabelled_files(score: Score) -> Score:
    return Score([each for each in score.judgements if not each.task.is_unlabelled_file])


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
    doubt: str = ""  # why the base may be the head itself; then its faults excuse none of the head's

    def newly_wrong(self, whole: Score) -> list[Judgement]:
        """Of all the head's tasks, compared or not."""
        return self._beyond(whole.wrong, self.base.wrong)

    def new_crashes(self, whole: Score) -> list[Judgement]:
        return self._beyond(whole.crashes, self.base.crashes)

    @property
    def changed_verdicts(self) -> list[Judgement]:
        return [each for each in self.head.uncredited if each.is_changed]

    @property
    def unlabelled_files(self) -> list[tuple[Judgement, Judgement]]:
        """The base's judgement and the head's, for each."""
        pairs = zip(self.base.judgements, self.head.judgements, strict=True)
        return [(then, now) for then, now in pairs if now.task.is_unlabelled_file]

    def trends(self) -> list[Trend]:
        """What `max-regression` limits. Files with no label can't earn credit, so they have their own measure."""
        files, trends = self.unlabelled_files, []
        if len(files) < self.head.n:
            base, head = (_without_unlabelled_files(side) if files else side for side in (self.base, self.head))
            scores = base.balanced_accuracy, head.balanced_accuracy
            measure = "balanced accuracy of the labelled tasks" if files else "balanced accuracy"
            trends.append(Trend(measure, *scores, self.newly_failing, self.p_value))
        if files:
            shares = (Fraction(sum(pair[side].answer.is_given for pair in files), len(files)) for side in (0, 1))
            lost = [now for then, now in files if then.answer.is_given and not now.answer.is_given]
            gained = sum(now.answer.is_given and not then.answer.is_given for then, now in files)
            trends.append(Trend(ANSWERED_SHARE, next(shares), next(shares), lost, paired_p_value(len(lost), gained)))
        return trends

    def _beyond(self, faults: list[Judgement], at_base: list[Judgement]) -> list[Judgement]:
        excused = set() if self.doubt else {each.task.id for each in at_base}
        return [each for each in faults if each.task.id not in excused]

    @property
    def lost_verdicts(self) -> list[Judgement]:
        """Tasks that the head no longer answers, where the base's verdict earned nothing but wasn't wrong."""
        pairs = zip(self.base.judgements, self.head.judgements, strict=True)
        return [
            now
            for then, now in pairs
            if then.answer.is_given and not now.answer.is_given and not then.credited and not then.is_wrong
        ]


class NoComparison(NamedTuple):
    status: str  # "off", "no_base", "first_run" or "not_comparable"
    why: str
    brief: str = ""  # for a heading, where `why` is long or says little


def compare(base: Score, head: Score, source: str) -> Comparison:
    flipped = [now for then, now in zip(base.judgements, head.judgements, strict=True) if then.credited != now.credited]
    failing, passing = [each for each in flipped if not each.credited], [each for each in flipped if each.credited]
    delta = head.balanced_accuracy - base.balanced_accuracy
    return Comparison(source, base, head, delta, failing, passing, paired_p_value(len(failing), len(passing)))
