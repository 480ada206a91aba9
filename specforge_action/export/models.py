"""Tasks as models for other checkers: a few files for each."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..basics.errors import InputError
from ..kinds.machine.formats.aiger import Encoding, to_aiger
from ..kinds.machine.formats.numbering import Numbering
from ..kinds.machine.formats.promela import to_promela
from ..kinds.machine.formats.tla import CONFIGURATION, to_tla
from ..kinds.story.model import shown_machine
from ..system.console import progress
from ..system.files import refuse_overwrite, write_atomically
from ..task import Task
from . import Job, Skipped

Files = dict[str, str | bytes]  # by suffix
_SUFFIXES = (".aig", ".pml", ".tla", ".cfg", ".map.json")


def _map(task: Task, names: dict[str, Any]) -> Files:
    return {".map.json": json.dumps({"id": task.id, "property": task.property, **names}) + "\n"}


def write_aiger(job: Job) -> Skipped:
    return _write(
        job, lambda task, _: {".aig": to_aiger(task.machine), **_map(task, Encoding(task.machine).describe())}
    )


def write_promela(job: Job) -> Skipped:
    return _write(
        job, lambda task, _: {".pml": to_promela(task.machine), **_map(task, Numbering(task.machine).describe())}
    )


def write_tla(job: Job) -> Skipped:
    def files(task: Task, module: str) -> Files:
        names = Numbering(task.machine).describe()
        return {".tla": to_tla(task.machine, module), ".cfg": CONFIGURATION, **_map(task, names)}

    return _write(job, files, _module_name)


def _file_name(task_id: str) -> str:
    return re.sub(r"^-|[^A-Za-z0-9_-]", "_", task_id)[:120]


def _module_name(task_id: str) -> str:
    return "Task_" + _file_name(task_id).replace("-", "_").removeprefix("task_")


def _stems(tasks: Sequence[Task], name: Callable[[str], str]) -> Iterator[str]:
    """Distinct even where case is ignored."""
    used: set[str] = set()
    for task in tasks:
        stem = name(task.id)
        while stem.lower() in used:
            stem += f"_{len(used)}"
        used.add(stem.lower())
        yield stem


def _write(job: Job, files_of: Callable[[Task, str], Files], name: Callable[[str], str] = _file_name) -> Skipped:
    skipped: Skipped = {}
    for task in job.tasks:  # these files would show what a story is meant to hide
        shown_machine(task.id, task.model())
    stems = [os.path.join(job.output, stem) for stem in _stems(job.tasks, name)]
    refuse_overwrite([stem + suffix for stem in stems for suffix in _SUFFIXES], job.inputs)
    for task, stem in progress(zip(job.tasks, stems, strict=True), len(job.tasks), "Writing models"):
        try:
            files = files_of(task, os.path.basename(stem))
        except InputError as error:
            skipped[task.id], files = str(error), {}
        for suffix, content in files.items():
            write_atomically(stem + suffix, content)
    return skipped
