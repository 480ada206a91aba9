"""Runs on which an accepted model breaks its own invariant. They fail no gate, since the model may be what is wrong."""

import json
from collections.abc import Iterator
from typing import Any

from ..basics.text import shorten
from ..kinds.checked import PossibleBug
from ..scoring.outcomes import Wording
from ..task import Task
from .markup import code, escape, fenced, folded, steps_table

RULE = "possible_bug"
WORDING = Wording(
    "Possible bug in the code",
    "A model of this text was accepted, and it breaks its own invariant.",
    "Follow the run in the code. If the code can't take it, add it to the criteria as an impossible run.",
)
_MOST_STEPS, _LONGEST_ROW = 30, 20_000


def message(task: Task, bug: PossibleBug) -> str:
    return f"{shorten(task.id)}: the accepted model shows a possible bug: {bug.reason}"


def repair_task(task: Task, bug: PossibleBug) -> dict[str, Any]:
    return {"id": f"{task.id}-repair-{bug.invariant}", **bug.repair_row}


def bug_row(task: Task, bug: PossibleBug) -> dict[str, Any]:
    found = {"id": task.id, "invariant": bug.invariant, "reason": bug.reason, "run": bug.run.actions()}
    return found | {"repair_task": repair_task(task, bug)}


def bug_blocks(task: Task, bug: PossibleBug, path: str) -> Iterator[str]:
    yield f"### ⚠️ Possible bug in {code(shorten(path, 200))}"
    yield f"The model of {code(shorten(task.id))} is accepted, but {escape(bug.reason)}. {WORDING.advice}"
    yield steps_table(bug.run.columns, bug.run.rows(_MOST_STEPS))
    if len(row := json.dumps(repair_task(task, bug))) <= _LONGEST_ROW:
        yield folded(
            "To ask for a repair, save this as a task file, and add any runs that must stay possible",
            fenced("json", row),
        )
