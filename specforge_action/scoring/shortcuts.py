"""Where credit on `stories-v1` can be had without reasoning. docs/performance.md has the measurements."""

from collections.abc import Sequence

from ..basics.errors import Notice
from ..suites import FRESH, STORIES
from ..task import TaskSet
from .score import Score
from .statistics import interval

RECIPES_SHARE = 0.5  # of repairs, at most
_INSTEAD = f"To rank or to train, use {FRESH.name}."
_LABELS = (
    'A story\'s label can be looked up from other stories, so a bare "safe" may earn credit with no reasoning. '
    f"Use --require-proofs. {_INSTEAD}"
)
_REPAIRS = f"Fixed recipes, with no reasoning, earn about 40% of these repairs. {_INSTEAD}"


def shortcut_notices(task_set: TaskSet, scores: Sequence[Score] | None, require_proofs: bool) -> list[Notice]:
    """Only where one of the scores could come from a shortcut. With none, as for a pack, any could."""
    asks, messages = {task.ask for task in task_set.tasks if STORIES.owns(task.id)}, []
    if (
        asks & {"verdict", "refine"}
        and not require_proofs
        and (scores is None or any(each.without_evidence for each in scores))
    ):
        messages.append(_LABELS)
    if "repair" in asks and (scores is None or any(map(_is_near_the_recipes, scores))):
        messages.append(_REPAIRS)
    if scores is None and asks & {"model", "complete"}:
        messages.append(f"Stories come from only 13 protocols, which a model can learn by heart. {_INSTEAD}")
    return [Notice("warning", message) for message in messages]


def _is_near_the_recipes(score: Score) -> bool:
    return score.balanced_accuracy > 0 and interval(score.classes)[0] <= RECIPES_SHARE
