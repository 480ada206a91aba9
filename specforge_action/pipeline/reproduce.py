"""The commands that repeat a run on a laptop."""

import itertools
import os
import shlex
from collections.abc import Iterator

from ..basics.about import NAME
from ..basics.text import printable
from ..kinds.uses import Use
from ..settings import values
from ..settings.definitions import OPTIONS, SUITES_OWN_NAMES, TASK_FILE_NAMES, TASK_SET_NAMES
from ..settings.task_paths import task_files
from ..task import Task
from .source import Source


def _with_value(flag: str, text: str) -> str:
    return f"--{flag}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


class Commands:
    def __init__(self, source: Source) -> None:
        self._source, self._settings, self._portable = source, source.settings, source.runner.workspace.portable
        self._files = [shlex.quote(self._portable(path)) for path in source.patterns]
        self._solver = list(map(shlex.quote, source.solver_words))

    def reproduce(self, commit: str | None) -> str:
        settings, command = self._settings, self._source.command
        if self._files and not settings.shard and not settings.only:
            words = ["score", *self._files, *self._flags("score")]
        else:
            words = [command, *self._flags(command), *(['--endpoint "$ENDPOINT"'] if settings.endpoint else [])]
        if commit:
            words.append(f"--baseline git:{commit}")
        elif settings.gave("baseline"):
            words.append(f"--baseline {shlex.quote(self._portable(settings.baseline))}")
        return self._line(words if words[0] == "score" else [*words, *self._solver])

    def explain(self, task: Task) -> str:
        """`check` saves no answers, so there the task is solved again, and shrunk if it can be."""
        task_id, looks_like_flag = task.id[:200], task.id.startswith("-")
        if self._source.command != "check":
            operands, flags = [shlex.quote(task_id), *self._files], self._flags("explain")
            return self._line(["explain", *([*flags, "--", *operands] if looks_like_flag else [*operands, *flags])])
        if looks_like_flag or not task.allows(Use.SHRINK):
            flags = [flag for flag in self._flags("check") if not flag.startswith(("--only", "--shard"))]
            return self._line(["check", _with_value("only", task_id), *flags, *self._solver])
        output = ["-o", self._unused_name(task)]
        return self._line(["shrink", shlex.quote(task_id), *output, *self._flags("shrink"), *self._solver])

    def _unused_name(self, task: Task) -> str:
        suffix = task.kind.file_suffix(task.model)
        taken = set(map(os.path.abspath, task_files(self._settings)))
        names = (f"small{number if number > 1 else ''}{suffix}" for number in itertools.count(1))
        return next(name for name in names if os.path.abspath(name) not in taken)

    def _line(self, words: list[str]) -> str:
        folder = self._settings.working_directory
        return printable(
            " ".join([*(["cd", shlex.quote(self._portable(folder)), "&&"] if folder else []), NAME, *words])
        )

    def _is_in_file(self, name: str) -> bool:
        """`check` is repeated in the same checkout, so its own settings file needs no flags."""
        return self._source.command == "check" and name not in self._settings.explicit

    def _is_needed(self, name: str, command: str) -> bool:
        settings, option = self._settings, OPTIONS[name]
        if name in TASK_SET_NAMES and not settings.tasks:  # their defaults differ by command and by commit
            return name not in SUITES_OWN_NAMES or settings.gave(name)
        if name == "adapter" and command in ("score", "explain"):  # there it only says which files are tasks
            return settings.own_suffix is not None and bool(settings.tasks or settings.extra_tasks)
        is_flag = command in option.commands and "flag" in option.spellings
        return is_flag and option.is_reproduced and settings.gave(name) and not self._is_in_file(name)

    def _flags(self, command: str) -> list[str]:
        """The settings as quoted flags of a command."""
        return [flag for name in OPTIONS if self._is_needed(name, command) for flag in self._spelt(name)]

    def _spelt(self, name: str) -> Iterator[str]:
        settings, option = self._settings, OPTIONS[name]
        if name == "seed" and settings.hide_seed:
            yield '--seed "$SEED"'
        elif option.parse is values.boolean:
            yield f"--{name}" if settings.get(name) else f"--no-{name}"
        else:
            for text in settings.get(name) if option.is_list else [settings.text(name)]:
                if name in (*TASK_FILE_NAMES, "config"):
                    text = self._portable(text)
                if name == "header" and "$" not in text:  # it may be a secret that the shell filled in
                    text = f"{text.partition(':')[0]}: $VALUE"
                yield _with_value(name, text)
