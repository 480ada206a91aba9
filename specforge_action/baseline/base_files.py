"""What a base commit has in the place of the head's files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from ..basics.errors import InputError, Notice
from ..basics.text import listing
from ..settings.definitions import Settings
from ..settings.goalposts import Change, changes
from ..settings.option import Typed
from ..settings.resolve import read_settings_file
from ..settings.task_paths import task_files, task_patterns
from ..system.files import is_pattern, read_bytes
from ..system.workspace import paths_from
from .commit import Commit, File, HeadTree, LeavesRepository, find

_SCORING_RULES = ("require-proofs", "require-traces", "missing-answers")


class BaseFiles:
    def __init__(self, commit: Commit, roots: Callable[[str], list[str]], folder: str = "") -> None:
        """`roots` gives the folders that may stand for the commit's root, for one of the head's paths."""
        self.commit, self._roots, self._folder = commit, roots, folder

    def matching(self, pattern: str) -> dict[str, File]:
        """By their paths in the head's tree."""
        typed = os.path.join(self._folder, pattern)
        options = [(root, path) for root in self._roots(typed) for path in paths_from(root, typed)]
        if not options:
            raise LeavesRepository(f"{listing([pattern])} lies outside the repository")
        for root, path in options:
            found = find(self.commit, path)
            if not found and is_pattern(pattern):
                found = find(self.commit, path, HeadTree(root, path))
            if found:
                return {os.path.join(root, name): file for name, file in found.items()}
        return {}

    def removed(self, patterns: Iterable[str]) -> list[tuple[str, bytes]]:
        """The base's files that differ from a named one only in a number, and that the head lacks."""
        named = (os.path.split(pattern) for pattern in patterns if not is_pattern(pattern))
        kin = {
            os.path.join(folder, re.sub("[0-9]+", "[0-9]*", name)) for folder, name in named if re.search("[0-9]", name)
        }
        files = {path: file for pattern in sorted(kin) for path, file in self.matching(pattern).items()}
        return [(os.path.relpath(path), file.read()) for path, file in files.items() if not os.path.lexists(path)]

    def contents(self, patterns: Iterable[str]) -> list[tuple[str, bytes]]:
        files = {name: file for pattern in patterns for name, file in self.matching(pattern).items()}
        return [(os.path.relpath(path), file.read()) for path, file in files.items()]

    def settings_file(self, settings: Settings) -> tuple[dict[str, Typed], list[Change], list[Notice]]:
        """The base's settings, and how the head's differ."""
        if not settings.config:
            return {}, [], []
        try:
            path, data = settings.config, b"".join(data for _, data in self.contents([settings.config]))
        except LeavesRepository:
            return {}, [], []
        try:
            theirs = read_settings_file(data, path) if data else {}
            moved = changes(theirs, settings)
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

    def changed_tasks(self, settings: Settings) -> tuple[dict[str, bool] | None, list[str]]:
        """Ids in the head's task files, and then the ids that only the base's have.

        An id is true if the base has another machine for it, and false if it has none. None if that can't be read.
        """
        patterns = task_patterns(settings)
        if not patterns:
            return {}, []
        from ..taskfiles.reading import content_hashes

        try:
            earlier = {path: file for pattern in patterns for path, file in self.matching(pattern).items()}
            same = set()

            def altered() -> Iterator[tuple[str, bytes]]:
                for path in map(os.path.abspath, task_files(settings)):
                    data = read_bytes(path)
                    if path in earlier and earlier[path].holds(data):
                        same.add(path)
                    else:
                        yield path, data

            now = content_hashes(altered(), settings.own_suffix)
            before = ((path, file.read()) for path, file in earlier.items() if path not in same)
            then = content_hashes(before, settings.own_suffix)
        except (InputError, LeavesRepository):
            return None, []
        changed = {task_id: task_id in then for task_id, meaning in now.items() if then.get(task_id) != meaning}
        return changed, [task_id for task_id in then if task_id not in now]
