"""The committed versions of one submission, oldest first."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..scoring.comparison import compare
from ..scoring.score import Score
from ..scoring.statistics import interval
from ..task import TaskSet
from .standings import Run


class Version(NamedTuple):
    commit: str
    date: str
    subject: str
    is_on_another_branch: bool
    task_set: TaskSet | None = None
    run: Run | None = None
    error: str = ""  # why it has no score


def trend(versions: Iterable[Version]) -> dict[str, Any]:
    entries, last, is_unrelated = [], None, False
    for version in versions:
        entry: dict[str, Any] = {"commit": version.commit, "date": version.date, "subject": version.subject}
        entries.append(entry)
        is_unrelated |= version.is_on_another_branch
        if version.task_set is None or version.run is None:
            entry |= {"balanced_accuracy": None, "error": version.error}
            continue
        score, digest = version.run.score, (version.task_set.digest_without_notes, version.run.view)
        entry |= {
            "name": version.run.author.title,
            "balanced_accuracy": float(score.balanced_accuracy),
            "balanced_accuracy_interval": list(interval(score.classes)),
            "wrong_verdicts": len(score.wrong),
            "unanswered": score.unanswered,
            **{key: tasks for key, tasks in version.run.gaps.items() if tasks},
            "task_set": version.task_set.description(),
            "task_set_changed": last is not None and last[0] != digest,
        }
        if is_unrelated:
            entry["on_another_branch"] = True
        elif last and last[0] == digest:
            order = {each.task.id: each for each in last[1].judgements}  # a task file's rows may have moved
            change = compare(Score([order[each.task.id] for each in score.judgements]), score, "")
            entry |= {"delta": float(change.delta), "p_value": float(change.p_value)}
        last, is_unrelated = (digest, score), False
    return {"entries": entries}
