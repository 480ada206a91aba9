"""Builds one version after another in the base's tree. Only what differs is written, so builds are incremental."""

import os
import time
from collections.abc import Callable

from ..sides.installation import next_tick_of_files, touch_tracked_files
from ..solvers.solver import Solver
from .trees import File, Snapshot, read_file, remove_file, remove_outputs, write_file

_TICK_SECONDS = 0.01


class OutOfTime(Exception):
    pass


class Workbench:
    def __init__(self, root: str, build: Callable[[float], Solver | None], deadline: float) -> None:
        """`build` takes a deadline, and gives None if it fails."""
        self._root, self._build, self.deadline = root, build, deadline
        self._originals: dict[str, File | None] = {}
        self._stamps: set[tuple[str, int, int]] = set()
        self.builds = 0
        self.builds_everything = False  # for a build that misses some dependencies, or can't run twice

    def seconds_left(self) -> float:
        """Raises OutOfTime."""
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return left

    def at_base(self, path: str) -> File | None:
        if path not in self._originals:
            self._originals[path] = read_file(self._root, path)
            self._note_stamp(path)
        return self._originals[path]

    def solver_of(self, files: Snapshot, from_scratch: bool = False) -> Solver | None:
        """The base, with these files in place of its own. None if that doesn't build. Raises OutOfTime."""
        self.seconds_left()
        next_tick_of_files(self._root)  # a source with the same time as the last build's output would look built
        try:
            self._write(files, from_scratch or self.builds_everything)
        except OSError:
            return None
        self.builds += 1
        solver = self._build(self.deadline)
        self.seconds_left()
        return solver

    def _write(self, files: Snapshot, renews_all: bool) -> None:
        if self.builds_everything:
            remove_outputs(self._root)
        for path in files:
            self.at_base(path)
        wanted = {**self._originals, **files}
        differing = {path: file for path, file in wanted.items() if renews_all or read_file(self._root, path) != file}
        if renews_all:
            touch_tracked_files(self._root)
        for path in (path for path, file in differing.items() if not file):
            remove_file(self._root, path)
        for path, file in differing.items():
            if file:
                write_file(self._root, path, file)
                while not self._note_stamp(path):
                    time.sleep(1 - time.time() % 1 + _TICK_SECONDS)
                    os.utime(os.path.join(self._root, path))

    def _note_stamp(self, path: str) -> bool:
        """False if Python's cache could take the file for an earlier one, as it compares only size and seconds."""
        full = os.path.join(self._root, path)
        if not path.endswith(".py") or not os.path.isfile(full):
            return True
        stamp = (path, os.path.getsize(full), int(os.path.getmtime(full)))
        is_new = stamp not in self._stamps
        self._stamps.add(stamp)
        return is_new
