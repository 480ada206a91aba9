"""Tasks as models for other checkers: a few files for each."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence

from ..basics.errors import InputError
from ..kinds import MODEL_SUFFIXES
from ..kinds.translation import Language
from ..kinds.uses import Use
from ..system.console import progress
from ..system.files import refuse_overwrite, write_atomically
from ..task import Task
from . import Job, Skipped

_MAP = ".map.json"
_SUFFIXES = (*MODEL_SUFFIXES, ".pml", ".m", ".tla", ".cfg", _MAP)


def write_aiger(job: Job) -> Skipped:
    return _write(job, Language(Use.AIGER), _file_name)


def write_promela(job: Job) -> Skipped:
    return _write(job, Language(Use.PROMELA), _file_name)


def write_murphi(job: Job) -> Skipped:
    return _write(job, Language(Use.MURPHI), _file_name)


def write_tla(job: Job) -> Skipped:
    return _write(job, Language(Use.TLA), _module_name)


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


def _write(job: Job, language: Language, name: Callable[[str], str]) -> Skipped:
    skipped: Skipped = {}
    stems = [os.path.join(job.output, stem) for stem in _stems(job.tasks, name)]
    refuse_overwrite([stem + suffix for stem in stems for suffix in _SUFFIXES], job.inputs)
    for task, stem in progress(zip(job.tasks, stems, strict=True), len(job.tasks), "Writing models"):
        try:
            translation = task.kind.translate(task.model, language, os.path.basename(stem))
        except InputError as error:
            skipped[task.id] = str(error)
            continue
        if translation.own:
            skipped[task.id] = "it is a file of your own, and already in this language"
        for suffix, content in translation.files.items():
            write_atomically(stem + suffix, content)
        if translation.names:
            write_atomically(stem + _MAP, json.dumps({"id": task.id, **translation.names()}) + "\n")
    return skipped
