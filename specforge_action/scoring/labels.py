"""Labels that come from the answers: whoever's evidence checks settles the task for everyone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..basics.errors import InputError, Notice
from ..basics.text import count, listing, shorten
from ..submission.answer import read_answer
from ..task import Task
from .kinds import check_evidence

_WORDS = {True: "violated", False: "safe"}
_DOUBTS = {
    "stated": "The label is stated, and no evidence has confirmed it, for {}: {}.",
    "none": "No label, witness or certificate settles {}: {}. So the score is just the share of tasks credited.",
}


def unsettled(tasks: Iterable[Task]) -> list[Task]:
    return [task for task in tasks if task.label != "checked"]


def settle_labels(tasks: Iterable[Task], entries: Mapping[str, Any]) -> None:
    for task in unsettled(tasks):
        answer = read_answer(entries.get(task.id))
        check = check_evidence(task.model(), answer, False)
        if not check or not check.valid:
            continue
        if task.label == "stated" and answer.violated != task.is_violated:
            shown = f"a witness replays: {check.reason}" if answer.violated else "a certificate checks"
            raise InputError(
                f"task {shorten(task.id)} is labelled {_WORDS[task.is_violated]}, but {shown}. "
                "Correct the label, or leave it out."
            )
        task.is_violated, task.label = bool(answer.violated), "checked"
        if answer.violated:
            task.witness, task.counterexample_length = check, check.length - 1


def label_notices(tasks: Sequence[Task]) -> list[Notice]:
    doubtful = unsettled(tasks)
    return [
        Notice("notice", text.format(count(len(ids), "task"), listing(ids, 3)))
        for label, text in _DOUBTS.items()
        if (ids := [shorten(task.id) for task in doubtful if task.label == label])
    ]
