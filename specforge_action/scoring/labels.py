"""Labels that come from the answers: whoever's evidence checks settles the task for everyone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ..basics.errors import InputError, Notice
from ..basics.text import count, listing, shorten
from ..kinds.answer import VERDICTS
from ..submission.answer import read_answer
from ..task import Task

_DOUBTS = {
    "stated": "The label is stated, and no evidence has confirmed it, for {}: {}.",
    "none": "No label, witness or certificate settles {}: {}. So the score is just the share of tasks credited.",
}


def unsettled(tasks: Iterable[Task]) -> list[Task]:
    return [task for task in tasks if task.key.basis != "checked"]


def settled(tasks: Iterable[Task], entries: Mapping[str, Any]) -> list[Task]:
    """The same tasks, with a new key wherever an entry's evidence gives one."""
    return [task if task.key.basis == "checked" else _settled(task, entries.get(task.id)) for task in tasks]


def with_verdicts_of_base(tasks: Iterable[Task], entries: Mapping[str, Any]) -> list[Task]:
    """A task that its evidence doesn't settle keeps the base's verdict, to compare with."""

    def noted(task: Task) -> Task:
        return task._replace(key=task.key._replace(at_base=read_answer(entries.get(task.id)).violated))

    return [noted(task) if task.key.basis == "none" else task for task in settled(tasks, entries)]


def _settled(task: Task, entry: Any) -> Task:
    answer = read_answer(entry)
    check = task.check(answer, False)
    if not check or not check.valid:
        return task
    if task.key.basis == "stated" and answer.violated != task.key.violated:
        shown = f"a {check.part} replays: {check.reason}" if answer.violated else f"a {check.part} checks"
        raise InputError(
            f"task {shorten(task.id)} is labelled {VERDICTS[task.key.violated]}, but {shown}. "
            "Correct the label, or leave it out."
        )
    return task._replace(key=task.kind.key_from(task.model, answer, check))


def label_notices(tasks: Sequence[Task]) -> list[Notice]:
    """Reports have a section of their own for the user's files, where no evidence could help."""
    doubtful = [task for task in unsettled(tasks) if task.kind.has_evidence]
    return [
        Notice("notice", text.format(count(len(ids), "task"), listing(ids, 3)))
        for basis, text in _DOUBTS.items()
        if (ids := [shorten(task.id) for task in doubtful if task.key.basis == basis])
    ]


def new_label_notices(tasks: Iterable[Task], changed: Collection[str], at_base: Mapping[str, Any]) -> list[Notice]:
    """Stating a label is how a fix gets past the gate, and so it is how a bug could."""
    stated = (task for task in tasks if task.key.basis == "stated" and task.id in changed)
    ids = [shorten(task.id) for task in stated if read_answer(at_base.get(task.id)).violated is (not task.key.violated)]
    message = f"This change states {count(len(ids), 'label')} against the base's verdict: {listing(ids, 3)}."
    return [Notice("warning", f"{message} Nothing checks a stated label, so a reviewer should.")] if ids else []
