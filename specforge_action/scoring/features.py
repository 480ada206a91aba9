"""Notices when a checker's failures all come with a feature or two, which it may simply not support."""

from collections import Counter
from collections.abc import Collection, Sequence

from ..basics.errors import Notice
from .outcomes import Outcome
from .score import Score

_CHANCE = 0.01  # at most, that so many failures would all have the feature by luck
_FEW_FEATURES = 12  # with more to choose from, luck has more tries


def feature_notices(score: Score, skippable: bool, skipped: Sequence[str] = ()) -> list[Notice]:
    """`skippable` says whether `skip-features` is the thing to advise. A kept task may have a skipped feature."""
    if not any(each.task.features for each in score.uncredited):
        return []
    having = Counter(name for task in score.tasks for name in task.features)
    if len(having) > _FEW_FEATURES:
        having = _beyond_luck(score, having)
    # Giving up on a few hard tasks must not hide what the other failures share.
    broken = [each for each in score.uncredited if each.outcome is not Outcome.UNANSWERED or each.broke_down]
    for which, group in (("without credit", score.uncredited), ("with a wrong answer or a crash", broken)):
        failed = [having.keys() & each.task.features for each in group]
        if failed and (name := _shared(failed, having, score.n)):
            names, found = [name], f"the feature {name}, as {having[name]:,} of {score.n:,} do"
        elif 0 < len(failed) < score.n and (names := _unsupported(failed, having)):
            found = f"the feature {' or '.join(names)}, and no task with one of those has credit"
        else:
            continue
        fix = f" If the checker doesn't support that, set `skip-features: {','.join([*skipped, *names])}`."
        skippable = skippable and set(names).isdisjoint(skipped)
        return [Notice("notice", f"Every task {which} ({len(failed):,}) has {found}.{fix if skippable else ''}")]
    return []


def _beyond_luck(score: Score, having: Counter[str]) -> Counter[str]:
    """The features that cost every task which has them, and that too many tasks have for that to be luck."""
    lost = Counter(name for each in score.uncredited for name in each.task.features)
    share = len(score.uncredited) / score.n
    return Counter({name: n for name, n in having.items() if lost[name] == n and len(having) * share**n <= _CHANCE})


def _shared(failed: Sequence[Collection[str]], having: Counter[str], n: int) -> str | None:
    """The rarest feature that every failure has, unless that could be luck."""
    shared = sorted(set(failed[0]).intersection(*failed))
    name = min(shared, key=having.__getitem__, default=None)
    is_telling = name and ((having[name] / n) ** len(failed) <= _CHANCE or len(failed) == having[name] < n)
    return name if is_telling else None


def _unsupported(failed: Sequence[Collection[str]], having: Counter[str]) -> list[str]:
    """Features that always cost the task, if between them they account for every failure."""
    lost = Counter(name for features in failed for name in features)
    names, left = [], failed
    for name in sorted(lost, key=lambda name: (-lost[name], name)):
        if lost[name] == having[name] and any(name in features for features in left):
            names.append(name)
            left = [features for features in left if name not in features]
    return [] if left else sorted(names)
