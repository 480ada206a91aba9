"""Keeps what the head's solver does to the user's files from reaching the base, which is given the same files."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence

from ..basics.errors import InputError
from ..basics.text import shorten
from ..solvers.programs.own_files import is_named_after
from ..task import Problem
from .installation import next_tick_of_files, written_since


class Leftovers:
    def __init__(self, problems: Sequence[Problem], scratch: str) -> None:
        """Made before the head answers."""
        self._paths = list(filter(None, (problem.kind.path(problem.model) for problem in problems)))
        self._scratch, self._started = scratch, next_tick_of_files(scratch) if self._paths else 0

    def _refuse_changed_files(self) -> None:
        if path := next((each for each in self._paths if not os.path.isfile(each) or self._is_new(each)), None):
            name = shorten(os.path.relpath(path), 200)
            raise InputError(f"the solver changed its input {name}, so the base can't be given the same. Restore it.")

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """The files under a task's name that it rewrote, as with a cache of results. New ones are already gone."""
        self._refuse_changed_files()
        moved: dict[str, str] = {}
        try:
            for path in self._rewritten():
                moved[path] = shutil.move(path, tempfile.mkdtemp(dir=self._scratch))
            yield
        finally:
            for path, kept in moved.items():
                shutil.move(kept, path)

    def _rewritten(self) -> Iterator[str]:
        tasks: dict[tuple[str, str], list[str]] = {}  # by their folder and the start of their name, for speed
        for folder, name in map(os.path.split, self._paths):
            tasks.setdefault((folder, name.partition(".")[0]), []).append(name)
        for folder in {folder for folder, _ in tasks}:
            for name in os.listdir(folder):
                path, near = os.path.join(folder, name), tasks.get((folder, name.partition(".")[0]), ())
                if any(is_named_after(name, task) for task in near) and self._is_new(path):
                    yield path

    def _is_new(self, path: str) -> bool:
        """A build that is run again touches files, but puts their times back."""
        return written_since(path, self._started) and os.stat(path).st_mtime_ns >= self._started
