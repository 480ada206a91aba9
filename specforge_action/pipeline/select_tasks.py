"""The tasks that the settings ask for."""

from ..base.errors import InputError, Notice
from ..base.text import count, listing
from ..settings.definitions import Settings
from ..suites import SUITES
from ..suites.base import Request
from ..system.console import progress
from ..task import Task, TaskSet, digest_of


def request_for(settings: Settings) -> Request:
    seed = SUITES[settings.suite].parse_seed(settings.seed)
    return Request(settings.n, seed, settings.difficulty, progress, may_spawn=True)


def select_tasks(settings: Settings) -> tuple[TaskSet, list[Notice]]:
    notices: list[Notice] = []
    if settings.tasks:
        from ..suites.task_file import load_tasks

        tasks, notices = load_tasks(settings.tasks)
        task_set = TaskSet(tasks, digest_of(tasks), file=listing(settings.tasks, 3))
    else:
        request = request_for(settings)
        tasks = SUITES[settings.suite].generator().generate(request)
        shown_seed = None if settings.hide_seed else request.seed
        task_set = TaskSet(tasks, digest_of(tasks), settings.suite, shown_seed, settings.difficulty)
    if settings.hide_seed:
        for task in tasks:
            task.seed = None
    if settings.shard and settings.shard.total > len(tasks):
        raise InputError(f"shard {settings.shard} splits only {count(len(tasks), 'task')}. Use fewer shards.")
    return task_set, notices


def chosen_part(task_set: TaskSet, settings: Settings) -> list[Task]:
    return settings.shard.of(task_set.tasks) if settings.shard else task_set.tasks
