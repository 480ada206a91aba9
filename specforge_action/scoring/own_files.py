"""What is known about the answers to the user's own files, where no evidence can be checked."""

from collections import Counter
from collections.abc import Mapping

from .comparison import Comparison, NoComparison
from .outcomes import Judgement
from .score import Score

# Each file is in one of these groups. The keys are the JSON report's.
GROUPS = {
    "label_met": "met the stated label",
    "label_missed": "missed the stated label, or got no verdict",
    "same_verdict": "no label, and the same verdict as the base",
    "changed_verdict": "no label, and the opposite verdict to the base",
    "lost_verdict": "no label, and no verdict where the base had one",
    "new_verdict": "no label, and a verdict where the base had none",
    "no_verdict": "no label, and no verdict from either side",
    "not_compared": "no label, and no base to compare with",
}


def _group(now: Judgement, then: Judgement | None) -> str:
    if not now.task.is_unlabelled_file:
        return "label_met" if now.credited else "label_missed"
    if then is None:
        return "not_compared"
    if not then.answer.is_given:
        return "new_verdict" if now.answer.is_given else "no_verdict"
    if not now.answer.is_given:
        return "lost_verdict"
    return "changed_verdict" if now.is_changed else "same_verdict"


def tally_files(score: Score, baseline: Comparison | NoComparison) -> Mapping[str, int]:
    """The size of each group. Empty if the set has no such file."""
    files = [each for each in score.judgements if not each.task.kind.has_evidence]
    if not files:
        return {}
    pairs = baseline.unlabelled_files if isinstance(baseline, Comparison) and not baseline.doubt else []
    at_base = {then.task.id: then for then, _ in pairs}
    sizes = Counter(_group(each, at_base.get(each.task.id)) for each in files)
    return {group: sizes[group] for group in GROUPS}
