"""Writes tasks to files."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..base.errors import InputError
from ..base.text import shorten
from ..formats.aiger import Encoding, to_aiger
from ..formats.numbering import Numbering
from ..formats.promela import to_promela
from ..formats.prompt import to_prompt
from ..formats.tla import CONFIGURATION, to_tla
from ..system import parallel
from ..system.console import progress
from ..system.files import refuse_overwrite, write_atomically
from ..task import Task, summary_of

MODEL_FORMATS = ("aiger", "promela", "tla")
_STATES_WORTH_A_POOL = 200_000


def _row_text(task: Task) -> str:
    return json.dumps(task.as_dict())


def _rows(tasks: Sequence[Task]) -> Iterable[str]:
    to_search = sum(task.reachable_states or 0 for task in tasks if task.row_has_evidence)
    workers = parallel.cores() if to_search > _STATES_WORTH_A_POOL else 1
    return progress(parallel.ordered_map(_row_text, tasks, workers), len(tasks), "Writing tasks")


def write_task_file(path: str, tasks: Sequence[Task]) -> None:
    def parts() -> Iterator[str]:
        yield f'{{"summary": {json.dumps(summary_of(tasks))}, "tasks": ['
        yield from (f"{',' if index else ''}\n{row}" for index, row in enumerate(_rows(tasks)))
        yield "\n]}\n"

    write_atomically(path, parts())


def write_rows(path: str, tasks: Sequence[Task], blind: bool) -> None:
    rows = (json.dumps(task.blind()) for task in tasks) if blind else _rows(tasks)
    write_atomically(path, (row + "\n" for row in rows))


def write_prompts(path: str, tasks: Sequence[Task], require_proofs: bool) -> None:
    rows = ({"id": task.id, "prompt": to_prompt(task.machine, require_proofs)} for task in tasks)
    write_atomically(path, (json.dumps(row) + "\n" for row in rows))


def _stems(tasks: Sequence[Task], kind: str) -> Iterator[str]:
    """File names that are safe, and distinct even where case is ignored. A TLA+ module is named as its file."""
    used: set[str] = set()
    for task in tasks:
        stem = re.sub(r"[^A-Za-z0-9_]" if kind == "tla" else r"^-|[^A-Za-z0-9_-]", "_", task.id)[:120]
        stem = f"Task_{stem.removeprefix('task_')}" if kind == "tla" else stem
        while stem.lower() in used:
            stem += f"_{len(used)}"
        used.add(stem.lower())
        yield stem


def _model_files(task: Task, stem: str, kind: str) -> dict[str, str | bytes]:
    machine = task.machine
    files: dict[str, str | bytes]
    names: dict[str, Any]
    if kind == "aiger":
        files, names = {".aig": to_aiger(machine)}, Encoding(machine).describe()
    elif kind == "promela":
        files, names = {".pml": to_promela(machine)}, Numbering(machine).describe()
    else:
        files, names = {".tla": to_tla(machine, stem), ".cfg": CONFIGURATION}, Numbering(machine).describe()
    return files | {".map.json": json.dumps({"id": task.id, "property": task.property, **names}) + "\n"}


def write_models(folder: str, tasks: Sequence[Task], kind: str, inputs: Sequence[str]) -> None:
    for task, stem in progress(zip(tasks, _stems(tasks, kind), strict=True), len(tasks), "Writing models"):
        try:
            files = _model_files(task, stem, kind)
        except InputError as error:
            raise InputError(f"task {shorten(task.id)}: {error}. Export it in another format.") from None
        for suffix, content in files.items():
            path = os.path.join(folder, stem + suffix)
            refuse_overwrite([path], inputs)
            write_atomically(path, content)
