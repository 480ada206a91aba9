"""Tasks as JSON: a task file, rows or prompts."""

import json
from collections.abc import Iterable, Iterator, Sequence

from ..system import parallel
from ..system.console import progress
from ..system.files import write_atomically
from ..task import Task, summary_of
from . import Job

_STATES_WORTH_A_POOL = 200_000


def _row_text(task: Task) -> str:
    return json.dumps(task.row())


def _rows(tasks: Sequence[Task]) -> Iterable[str]:
    to_search = sum(task.kind.states_to_search(task.key) for task in tasks)
    workers = parallel.cores() if to_search > _STATES_WORTH_A_POOL else 1
    return progress(parallel.ordered_map(_row_text, tasks, workers), len(tasks), "Writing tasks")


def write_task_file(path: str, tasks: Sequence[Task]) -> None:
    def parts() -> Iterator[str]:
        yield f'{{"summary": {json.dumps(summary_of(tasks))}, "tasks": ['
        yield from (f"{',' if index else ''}\n{row}" for index, row in enumerate(_rows(tasks)))
        yield "\n]}\n"

    write_atomically(path, parts())


def write_rows(job: Job) -> None:
    rows = (json.dumps(task.problem.blind_row()) for task in job.tasks) if job.blind else _rows(job.tasks)
    write_atomically(job.output, (row + "\n" for row in rows))


def write_prompts(job: Job) -> None:
    rows = ({"id": task.id, "prompt": task.kind.prompt(task.model, job.require_proofs)} for task in job.tasks)
    write_atomically(job.output, (json.dumps(row) + "\n" for row in rows))
