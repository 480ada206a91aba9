"""The tasks that the settings ask for."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.text import count, did_you_mean, listing, shorten, show
from ..settings.definitions import Settings
from ..settings.task_paths import extra_files, missed_extra_files, task_files
from ..suites import SUITES, suite_of, view_of
from ..suites.generator import Request
from ..system.console import progress
from ..task import SHRUNK_PREFIX, Task, TaskSet, digest_of, labelled_files
from . import positions


class Selection(NamedTuple):
    task_set: TaskSet
    notices: list[Notice]
    # Speeds up a later `--only`. Call it after any solver has run, since a task's position shows its label.
    remember: Callable[[], None] = lambda: None


class TaskFiles(NamedTuple):
    """What `tasks` and `extra-tasks` hold, where that doesn't come from the disk."""

    own: tuple[list[Task], list[Notice]]
    extra: tuple[list[Task], list[Notice]]


def request_for(settings: Settings) -> Request:
    seed = SUITES[settings.suite].parse_seed(settings.seed)
    view = view_of(settings.suite, settings.view, settings.ask)
    request = Request(settings.n, seed, settings.difficulty, progress, may_spawn=True, ids_by_index=[])
    return request._replace(view=view, ask=settings.ask, skipped=settings.skip_features)


def select_tasks(settings: Settings, only: Sequence[str] = (), files: TaskFiles | None = None) -> Selection:
    """With `only`, the set is just the tasks that those ids, or starts of ids, name."""
    extra, notices = files.extra if files else _from_files(extra_files(settings), settings)
    if not files:
        notices = [*missed_extra_files(settings), *notices]
    remember: Callable[[], None] = Selection._field_defaults["remember"]
    if settings.tasks:
        tasks, warnings = files.own if files else _from_files(settings.tasks, settings)
        if not files and _has_namesakes(tasks, extra):  # they get their ids as any two files with one name do
            tasks, extra = _from_files(task_files(settings), settings)[0], []
        task_set = TaskSet([], "", file=listing([*settings.tasks, *settings.extra_tasks], 3))
        notices = warnings + notices
    else:
        request = request_for(settings)
        recalled = _recalled(settings.suite, request, only, extra) if only else None
        tasks = _generated(settings.suite, request) if recalled is None else recalled
        seed, file = None if settings.hide_seed else request.seed, listing(settings.extra_tasks, 3) or None
        task_set = TaskSet([], "", settings.suite, seed, settings.difficulty, file, generated=settings.n)
        task_set = task_set._replace(skipped=settings.skip_features)
        if request.ids_by_index and not settings.hide_seed:
            remember = partial(positions.remember, settings.suite, request)
    tasks = [task.shown_in(settings.own_suffix) for task in _joined(tasks, extra)]
    if not tasks:
        raise InputError(f"there is no task in {listing(settings.tasks, 3)}. A README or a .cfg file is none.")
    if only:
        by_id = {task.id: task for task in tasks}
        whole = task_set._replace(tasks=tasks, digest=digest_of(tasks))
        tasks = [by_id[each] for each in dict.fromkeys(_resolved(wanted, list(by_id), whole) for wanted in only)]
    if settings.hide_seed:
        tasks = [task._replace(seed=None) for task in tasks]
    if settings.shard and settings.shard.total > len(tasks):
        raise InputError(f"shard {settings.shard} splits only {count(len(tasks), 'task')}. Use fewer shards.")
    return Selection(task_set._replace(tasks=tasks, digest=digest_of(tasks), is_excerpt=bool(only)), notices, remember)


def only_task_id(settings: Settings, usage: str) -> str:
    """A command that is given a file of one task needs no id."""
    tasks = _from_files(settings.tasks, settings)[0]
    if len(tasks) != 1:
        raise InputError(f"{usage.split()[0]} needs a task id: {usage}.")
    return tasks[0].id


def chosen_part(task_set: TaskSet, settings: Settings) -> list[Task]:
    return settings.shard.of(task_set.tasks) if settings.shard else task_set.tasks


def _generated(suite: str, request: Request) -> list[Task]:
    return [task.frozen() for task in SUITES[suite].generator().generate(request)]


def _from_files(patterns: Sequence[str], settings: Settings) -> tuple[list[Task], list[Notice]]:
    if not patterns:
        return [], []
    from ..taskfiles.reading import load_tasks

    return load_tasks(patterns, settings.own_suffix)


def _has_namesakes(tasks: list[Task], extra: list[Task]) -> bool:
    """Even two with the same text may include different neighbours."""
    paths = {task.id: task.path for task in extra if task.path}
    return any(task.path and paths.get(task.id, task.path) != task.path for task in tasks)


def _joined(tasks: list[Task], extra: list[Task]) -> list[Task]:
    if not extra:
        return tasks
    labelled = labelled_files([*tasks, *extra])
    tasks, extra = ([task for task in each if not task.is_replaced_by(labelled)] for each in (tasks, extra))
    known = {task.id: task for task in tasks}
    for task in extra:
        if task.id in known and digest_of([task]) != digest_of([known[task.id]]):
            raise InputError(f"extra-tasks has another task with the id {show(task.id)}. Give it one of its own.")
    return tasks + [task for task in extra if task.id not in known]


def _named_by(wanted: str, ids: Sequence[str]) -> list[str]:
    if wanted in ids or suite_of(wanted):
        return [wanted] if wanted in ids else []
    return [
        each
        for each in ids
        if each.startswith(wanted) or (suite_of(each) and each.partition("_")[2].startswith(wanted))
    ]


def _resolved(wanted: str, ids: Sequence[str], task_set: TaskSet) -> str:
    found = _named_by(wanted, ids)
    if len(found) > 1:
        raise InputError(
            f"{show(wanted)} starts {len(found):,} ids: {listing(map(shorten, found), 3)}. Give more of it."
        )
    if not found:
        hint = did_you_mean(wanted, ids[:2000])
        fix = "Name its file with --tasks" if wanted.startswith(SHRUNK_PREFIX) else "Check the settings"
        if re.fullmatch("[0-9a-f]{40,64}", str(task_set.seed)):
            fix = "The seed changes with each commit, so copy --seed and --n from the report that named the task"
        raise InputError(f"there is no task {show(wanted)} in this set ({task_set.describe()}){hint}. {fix}.")
    return found[0]


def _recalled(suite: str, request: Request, only: Sequence[str], extra: list[Task]) -> list[Task] | None:
    """The wanted tasks of the generated set, or None if the whole set must be made to find them."""
    extra_ids, ids, found = [task.id for task in extra], positions.recall(suite, request), {}
    for wanted in (each for each in only if each not in extra_ids):
        named = _named_by(wanted, ids)
        task = SUITES[suite].generator().task_at(request, ids.index(named[0])) if len(named) == 1 else None
        if task is None or task.id != named[0]:
            return None
        found[task.id] = task.frozen()
    return list(found.values())
