"""The task files that the settings name. In `extra-tasks`, a folder stands for the task files in it, if any."""

import os

from ..circuits import SUFFIXES as CIRCUIT_SUFFIXES
from ..system.files import expand, is_pattern
from .definitions import Settings

_SUFFIXES = (".json", ".jsonl", ".yml", ".yaml", *CIRCUIT_SUFFIXES)


def extra_patterns(settings: Settings) -> list[str]:
    patterns = []
    for path in settings.extra_tasks:
        if os.path.isdir(path):
            from glob import escape

            patterns += [os.path.join(escape(path), "**", f"*{suffix}") for suffix in _SUFFIXES]
        else:
            patterns.append(path)
    return patterns


def extra_files(settings: Settings) -> list[str]:
    return [path for path in expand(extra_patterns(settings)) if not is_pattern(path)]


def task_patterns(settings: Settings) -> list[str]:
    return [*settings.tasks, *extra_patterns(settings)]


def task_files(settings: Settings) -> list[str]:
    return [*expand(settings.tasks), *extra_files(settings)]
