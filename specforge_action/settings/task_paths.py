"""The task files that the settings name. In `extra-tasks`, a folder stands for the task files in it, if any."""

import os

from ..basics.errors import Notice
from ..basics.text import listing, shorten
from ..kinds import COMPANION_SUFFIXES, DOCUMENT_SUFFIXES, MODEL_SUFFIXES
from ..system.files import expand, is_pattern
from .definitions import Settings

_NOTES = (".md", "readme", "readme.txt", "readme.rst")


def _suffixes(settings: Settings) -> tuple[str, ...]:
    own = () if settings.own_suffix is None else (settings.own_suffix,)
    return (*DOCUMENT_SUFFIXES, *MODEL_SUFFIXES, *own)


def _in_any_case(suffix: str) -> str:
    return "".join(f"[{char}{char.upper()}]" if char.isalpha() else char for char in suffix)


def _within(folder: str, name: str) -> str:
    from glob import escape

    return os.path.join(escape(folder), "**", name)


def extra_patterns(settings: Settings) -> list[str]:
    patterns = []
    for path in settings.extra_tasks:
        if os.path.isdir(path):
            patterns += [_within(path, f"*{_in_any_case(suffix)}") for suffix in _suffixes(settings)]
        else:
            patterns.append(path)
    return patterns


def _existing(patterns: list[str]) -> list[str]:
    return [path for path in expand(patterns) if not is_pattern(path)]


def extra_files(settings: Settings) -> list[str]:
    return _existing(extra_patterns(settings))


def missed_extra_files(settings: Settings) -> list[Notice]:
    """A kept task that isn't read guards against nothing."""
    notices, suffixes = [], _suffixes(settings)
    unread = (*_NOTES, *COMPANION_SUFFIXES.get(settings.own_suffix or "", ()))
    for path in settings.extra_tasks:
        if is_pattern(path) and not _existing([path]):
            notices.append(Notice("warning", f"extra-tasks has the glob {shorten(path)}, which matches no file."))
        elif os.path.isdir(path):
            others = (each for each in _existing([_within(path, "*")]) if not each.lower().endswith(suffixes))
            if skipped := [shorten(each) for each in others if not each.lower().endswith(unread)]:
                fix = f"A task file's name ends in one of {', '.join(suffixes)}"
                notices.append(Notice("warning", f"extra-tasks leaves out {listing(skipped, 3)}. {fix}."))
    return notices


def task_patterns(settings: Settings) -> list[str]:
    return [*settings.tasks, *extra_patterns(settings)]


def task_files(settings: Settings) -> list[str]:
    return [*expand(settings.tasks), *extra_files(settings)]
