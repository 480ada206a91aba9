"""What a base commit has in the place of the head's files."""

from collections.abc import Callable, Iterable

from ..base.errors import InputError, Notice
from ..base.text import listing
from ..settings.definitions import TASK_FILE_NAMES, Settings, Typed
from ..settings.goalposts import Change, changes
from ..settings.resolve import read_settings_file
from ..system.files import expand, is_pattern, read_bytes
from ..system.workspace import paths_from
from .commit import Commit, File, LeavesRepository, find

_SCORING_RULES = ("require-proofs", "missing-answers")


class BaseFiles:
    def __init__(self, commit: Commit, roots: Callable[[str], list[str]]) -> None:
        """`roots` gives the folders that may stand for the commit's root, for one of the head's paths."""
        self.commit, self._roots = commit, roots

    def matching(self, pattern: str) -> dict[str, File]:
        paths = [path for root in self._roots(pattern) for path in paths_from(root, pattern)]
        if not paths:
            raise LeavesRepository(f"{listing([pattern])} lies outside the repository")
        found = (find(self.commit, path) or find(self.commit, path, is_pattern(pattern)) for path in paths)
        return next(filter(None, found), {})

    def contents(self, patterns: Iterable[str]) -> list[tuple[str, bytes]]:
        files = {name: file for pattern in patterns for name, file in self.matching(pattern).items()}
        return [(name, file.read()) for name, file in files.items()]

    def settings_file(self, settings: Settings) -> tuple[dict[str, Typed], list[Change], list[Notice]]:
        """The base's settings, and how the head's differ."""
        if not settings.config:
            return {}, [], []
        try:
            path, data = next(iter(self.contents([settings.config])), (settings.config, b""))
        except LeavesRepository:
            return {}, [], []
        try:
            theirs = read_settings_file(data, path) if data else {}
            moved = changes(theirs, settings.from_file, settings.hide_seed)
        except InputError as error:
            return (
                {},
                [],
                [Notice("warning", f"The base's settings can't be read, so changes aren't listed: {error}", path)],
            )
        notices = [
            Notice("warning", f"{path} loosens the gate: {name} goes from {before} to {after} ({how}).", path)
            for name, before, after, how in moved
            if how
        ]
        if stricter := [each.setting for each in moved if each.setting in _SCORING_RULES and not each.loosening]:
            kept = "Credit that it earned only under its own rules was not compared"
            notices.append(Notice("notice", f"The base is scored with the new {listing(stricter)} too. {kept}."))
        return theirs, moved, notices

    def changed_tasks(self, settings: Settings) -> dict[str, bool] | None:
        """Ids in task files: true if the base has another machine for it, false if it has none. None if unreadable."""
        patterns = [pattern for name in TASK_FILE_NAMES for pattern in settings.get(name)]
        if not patterns:
            return {}
        from ..suites.task_file import meanings

        then: dict[str, str] = {}
        now: dict[str, str] = {}
        try:
            for path in expand(patterns):
                data, earlier = read_bytes(path), list(self.matching(path).values())
                if not earlier or not earlier[0].holds(data):
                    now |= meanings(path, data)
                    then |= meanings(path, earlier[0].read()) if earlier else {}
        except (InputError, LeavesRepository):
            return None
        return {task_id: task_id in then for task_id, meaning in now.items() if then.get(task_id) != meaning}
