"""A task as one flat row, and back. Whatever is nested is JSON text: Arrow's columns can't hold keys that vary."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ..documents.document import Document
from ..kinds import KINDS, MACHINE_ASKS
from ..kinds.machine.model import Machine
from ..kinds.machine.search.settle import settle
from ..kinds.machine.spec_check import Compiler
from ..kinds.rows import Row
from ..kinds.story.model import Story
from ..kinds.story.rows import is_story, story_of
from ..task import Task as WholeTask
from . import ASKS, STORIES
from .public_task import PublicTask as Task
from .stories_v1.design import story_id

_USUAL = ("id", "shape", "difficulty", "spec", "property", "violated")
_OF_DESIGNS = ("policy", "criteria")
COLUMNS = (*_USUAL, *Story._fields, *_OF_DESIGNS)


def columns_for(tasks: Iterable[Task]) -> list[str]:
    """Every row of a table needs the same columns. Those that a task has no use for are empty."""
    stories = [task for task in tasks if task.story]
    rows = [task.as_dict() for task in stories if task.whole]
    return [*_USUAL, *(Story._fields if stories else ()), *(key for key in _OF_DESIGNS if any(key in r for r in rows))]


def flat_row(task: Task, columns: Iterable[str]) -> dict[str, Any]:
    plain = {"id": task.id, "shape": task.shape, "difficulty": task.difficulty, "property": task.property}
    plain |= (task.story or Story("", "", ""))._asdict()
    own = task.as_dict() if task.whole else {}
    nested = {"spec": task.spec, "keep": plain["keep"], **{key: own.get(key) for key in _OF_DESIGNS}}
    values = plain | {key: json.dumps(value) if value else "" for key, value in nested.items()}
    return {key: task.is_violated if key == "violated" else values[key] for key in columns}


@lru_cache(maxsize=1024)
def _design_or_policy(text: str) -> Task | None:
    row = Row(json.loads(text), Document("the row", "", [], lambda _: []), ())
    for kind in (KINDS[name].kind() for name in ("design", "policy")):
        if (reader := kind.reader()).rows_in(row, True):
            model, key, shape, _ = reader.read(row, None)
            values = row.values
            named = values.get("shape") or shape, values.get("difficulty") or "custom"
            return Task.of_whole(WholeTask(str(values["id"]), kind, model, key, *named))
    return None


@lru_cache(maxsize=1024)
def _machine(spec_text: str, property_name: str) -> Machine:
    return Compiler().machine(json.loads(spec_text), property_name)


@lru_cache(maxsize=1024)
def _label(machine: Machine) -> bool | None:
    return settle(machine).violated


def task_of(row: Mapping[str, Any], needs_label: bool = True) -> Task:
    """From a pack's row or a task file's. A stated label is taken as it is."""
    if row.get("ask") in ASKS[1:]:
        values = {"id": "task"} | {key: row[key] for key in (*COLUMNS, "text_file") if row.get(key) is not None}
        if whole := _design_or_policy(json.dumps(values)):
            return whole
    if row.get("spec") is None or row.get("property") is None:
        raise ValueError("a task needs its `spec` and `property`; keep those columns in the dataset")
    spec = row["spec"]
    machine = _machine(spec if isinstance(spec, str) else json.dumps(spec), row["property"])
    violated = _label(machine) if row.get("violated") is None and needs_label else row.get("violated")
    task = Task(
        *(str(row.get("id", "task")), row.get("shape") or "custom", row.get("difficulty") or "custom", None),
        *(machine.spec, machine.property_name, bool(violated), None),
        label="none" if violated is None else "checked",
    )
    task.machine = machine
    # With all its story's columns dropped, a task that wants a machine would give 0 to every right answer.
    wants_machine = STORIES.owns(task.id) and any(task.id == story_id(machine.spec, ask) for ask in MACHINE_ASKS)
    if is_story(row) or wants_machine:
        keep = row.get("keep")
        task.story = story_of({**row, "keep": json.loads(keep) if keep and isinstance(keep, str) else keep}, machine)
    return task
