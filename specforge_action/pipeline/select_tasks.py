"""The tasks that the settings ask for."""

from collections.abc import Iterable

from ..base.errors import InputError, Notice
from ..base.text import count, listing
from ..settings.definitions import Settings
from ..suites import classic
from ..system.console import progress
from ..task import Task, TaskSet, digest_of


def select_tasks(settings: Settings) -> tuple[TaskSet, list[Notice]]:
    notices: list[Notice] = []
    if settings.tasks:
        from ..suites.task_file import load_tasks

        tasks, notices = load_tasks(settings.tasks)
        task_set = TaskSet(tasks, digest_of(tasks), file=listing(settings.tasks, 3))
    else:
        seed = int(settings.seed) if settings.suite == "classic" else settings.seed
        tasks = generate_tasks(settings.n, seed, settings.difficulty)
        task_set = TaskSet(
            tasks, digest_of(tasks), settings.suite, None if settings.hide_seed else seed, settings.difficulty
        )
    if settings.hide_seed:
        for task in tasks:
            task.seed = None
    if settings.shard and settings.shard.total > len(tasks):
        raise InputError(f"shard {settings.shard} splits only {count(len(tasks), 'task')}. Use fewer shards.")
    return task_set, notices


def generate_tasks(n: int, seed: int | str, difficulty: str) -> list[Task]:
    """`classic` for an integer seed, `fresh-v1` for text."""
    if isinstance(seed, int):
        return classic.generate(n, seed, difficulty)
    from ..suites.fresh_v1.generate import generate

    def shown(tasks: Iterable[Task], total: int) -> Iterable[Task]:
        return progress(tasks, total, "Generating tasks")

    return generate(n, seed, difficulty, may_spawn=True, progress=shown)


def chosen_part(task_set: TaskSet, settings: Settings) -> list[Task]:
    return settings.shard.of(task_set.tasks) if settings.shard else task_set.tasks
