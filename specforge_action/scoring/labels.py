"""Labels that come from the answers: whoever's evidence checks settles the task for everyone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..basics.errors import InputError, Notice
from ..basics.text import count, listing, shorten
from ..submission.answer import read_answer
from ..task import Task

_WORDS = {True: "violated", False: "safe"}
_DOUBTS = {
    "stated": "The label is stated, and no evidence has confirmed it, for {}: {}.",
    "none": "No label, witness or certificate settles {}: {}. So the score is just the share of tasks credited.",
}


def unsettled(tasks: Iterable[Task]) -> list[Task]:
    return [task for task in tasks if task.key.basis != "checked"]


def settled(tasks: Iterable[Task], entries: Mapping[str, Any]) -> list[Task]:
    """The same tasks, with a new key wherever an entry's evidence gives one."""
    return [task if task.key.basis == "checked" else _settled(task, entries.get(task.id)) for task in tasks]


def _settled(task: Task, entry: Any) -> Task:
    answer = read_answer(entry)
    check = task.check(answer, False)
    if not check or not check.valid:
        return task
    if task.key.basis == "stated" and answer.violated != task.key.violated:
        shown = f"a {check.part} replays: {check.reason}" if answer.violated else f"a {check.part} checks"
        raise InputError(
            f"task {shorten(task.id)} is labelled {_WORDS[task.key.violated]}, but {shown}. "
            "Correct the label, or leave it out."
        )
    return task._replace(key=task.kind.key_from(task.model, answer, check))


def label_notices(tasks: Sequence[Task]) -> list[Notice]:
    doubtful = unsettled(tasks)
    return [
        Notice("notice", text.format(count(len(ids), "task"), listing(ids, 3)))
        for basis, text in _DOUBTS.items()
        if (ids := [shorten(task.id) for task in doubtful if task.key.basis == basis])
    ]
