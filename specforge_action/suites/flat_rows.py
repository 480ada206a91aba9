"""A task as one flat row, and back. Whatever is nested is JSON text: Arrow's columns can't hold keys that vary."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..kinds.machine.model import Machine
from ..kinds.machine.search.settle import settle
from ..kinds.machine.spec_check import Compiler
from ..kinds.story.model import Story
from ..kinds.story.rows import is_story, story_of
from . import ASKS, STORIES
from .public_task import PublicTask as Task
from .stories_v1.design import story_id

_USUAL = ("id", "shape", "difficulty", "spec", "property", "violated")
COLUMNS = (*_USUAL, *Story._fields)


def flat_row(task: Task, with_story: bool) -> dict[str, Any]:
    """`with_story` adds a story's columns, which are empty for another task."""
    values = (task.id, task.shape, task.difficulty, json.dumps(task.spec), task.property, task.is_violated)
    story = task.story or Story("", "", "")
    told = story._asdict() | {"keep": json.dumps(story.keep) if story.keep else ""}
    return dict(zip(_USUAL, values, strict=True)) | (told if with_story else {})


@lru_cache(maxsize=1024)
def _machine(spec_text: str, property_name: str) -> Machine:
    return Compiler().machine(json.loads(spec_text), property_name)


@lru_cache(maxsize=1024)
def _label(machine: Machine) -> bool | None:
    return settle(machine).violated


def task_of(row: Mapping[str, Any], needs_label: bool = True) -> Task:
    """From a pack's row or a task file's. A stated label is taken as it is."""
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
    wants_machine = STORIES.owns(task.id) and any(task.id == story_id(machine.spec, ask) for ask in ASKS[1:])
    if is_story(row) or wants_machine:
        keep = row.get("keep")
        task.story = story_of({**row, "keep": json.loads(keep) if keep and isinstance(keep, str) else keep}, machine)
    return task
