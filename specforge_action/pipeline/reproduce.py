"""The commands that repeat a run on a laptop."""

import os
import shlex
from collections.abc import Sequence

from ..base.about import NAME
from ..base.text import printable
from ..settings import values
from ..settings.definitions import OPTIONS, TASK_SET_NAMES, Settings
from ..system.files import workspace_path

_NOT_REPRODUCED = (
    "submission",
    "baseline",
    "comment",
    "name",
    "sarif-file",
    "report-file",
    "junit-file",
    "summary-file",
)


def portable(path: str) -> str:
    """The container's absolute paths mean nothing on a laptop."""
    inside = os.path.isabs(path) and not (relative := workspace_path(path)).startswith("..")
    return relative if inside else path


def _flags(settings: Settings, command: str) -> list[str]:
    """The settings as quoted flags of a command."""
    words = []
    for name, option in OPTIONS.items():
        chooses_tasks = name in TASK_SET_NAMES and not settings.tasks
        wanted = settings.gave(name) and command in option.commands and "flag" in option.spellings
        if not chooses_tasks and (not wanted or name in _NOT_REPRODUCED or name == "endpoint"):
            continue
        value = option.__get__(settings, Settings)
        if name == "seed" and settings.hide_seed:
            words.append('--seed "$SEED"')
        elif option.parse is values.boolean:
            words.append(f"--{name}" if value else f"--no-{name}")
        else:
            for text in value if option.parse is values.lines else [settings.typed.get(name, option.default)]:
                text = portable(text) if name in ("tasks", "config") else text
                words.append(f"--{name}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}")
    return words


def reproduce(settings: Settings, patterns: Sequence[str], solver_words: Sequence[str], commit: str | None) -> str:
    if patterns and not settings.shard:
        words = ["score", *(shlex.quote(portable(path)) for path in patterns), *_flags(settings, "score")]
    else:
        words = ["run", *_flags(settings, "run"), *(['--endpoint "$ENDPOINT"'] if settings.endpoint else [])]
    if commit:
        words.append(f"--baseline git:{commit}")
    elif settings.gave("baseline"):
        words.append(f"--baseline {shlex.quote(portable(settings.baseline))}")
    if words[0] == "run":
        words.append(shlex.join(solver_words))
    return printable(" ".join([NAME, *words]))


def explain_command(settings: Settings, task_id: str, patterns: Sequence[str]) -> str:
    files = [shlex.quote(portable(path)) for path in patterns]
    return printable(" ".join([NAME, "explain", shlex.quote(task_id), *files, *_flags(settings, "explain")]))
