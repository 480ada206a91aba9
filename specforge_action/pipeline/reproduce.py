"""The commands that repeat a run on a laptop."""

import shlex

from ..base.about import NAME
from ..base.text import printable
from ..settings import values
from ..settings.definitions import OPTIONS, TASK_FILE_NAMES, TASK_SET_NAMES
from .source import Source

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


class Commands:
    def __init__(self, source: Source) -> None:
        self._source, self._settings, self._portable = source, source.settings, source.runner.workspace.portable
        self._files = [shlex.quote(self._portable(path)) for path in source.patterns]

    def reproduce(self, commit: str | None) -> str:
        settings = self._settings
        if self._files and not settings.shard:
            words = ["score", *self._files, *self._flags("score")]
        else:
            words = ["run", *self._flags("run"), *(['--endpoint "$ENDPOINT"'] if settings.endpoint else [])]
        if commit:
            words.append(f"--baseline git:{commit}")
        elif settings.gave("baseline"):
            words.append(f"--baseline {shlex.quote(self._portable(settings.baseline))}")
        if words[0] == "run":
            words.append(shlex.join(self._source.solver_words))
        return self._line(words)

    def explain(self, task_id: str) -> str:
        return self._line(["explain", shlex.quote(task_id), *self._files, *self._flags("explain")])

    def _line(self, words: list[str]) -> str:
        folder = self._settings.working_directory
        return printable(
            " ".join([*(["cd", shlex.quote(self._portable(folder)), "&&"] if folder else []), NAME, *words])
        )

    def _flags(self, command: str) -> list[str]:
        """The settings as quoted flags of a command."""
        settings, words = self._settings, []
        for name, option in OPTIONS.items():
            chooses_tasks = name in TASK_SET_NAMES and not settings.tasks
            wanted = settings.gave(name) and command in option.commands and "flag" in option.spellings
            if not chooses_tasks and (not wanted or name in _NOT_REPRODUCED or name == "endpoint"):
                continue
            value = settings.get(name)
            if name == "seed" and settings.hide_seed:
                words.append('--seed "$SEED"')
            elif option.parse is values.boolean:
                words.append(f"--{name}" if value else f"--no-{name}")
            else:
                for text in value if option.is_list else [settings.typed.get(name, option.default)]:
                    text = self._portable(text) if name in (*TASK_FILE_NAMES, "config") else text
                    words.append(f"--{name}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}")
        return words
