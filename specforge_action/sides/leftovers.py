"""Keeps what the head's solver does to the user's files from reaching the base, which is given the same files."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence

from ..basics.errors import InputError
from ..basics.text import shorten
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
        """The files that it wrote beside a task under that task's name, as a cache of results would be."""
        self._refuse_changed_files()
        stems = {os.path.splitext(path)[0] for path in self._paths}
        moved: dict[str, str] = {}
        try:
            for folder in set(map(os.path.dirname, stems)):
                for path in [os.path.join(folder, name) for name in os.listdir(folder)]:
                    once = os.path.splitext(path)[0]
                    if not stems.isdisjoint((once, os.path.splitext(once)[0])) and self._is_new(path):
                        moved[path] = shutil.move(path, tempfile.mkdtemp(dir=self._scratch))
            yield
        finally:
            for path, kept in moved.items():
                shutil.move(kept, path)

    def _is_new(self, path: str) -> bool:
        """A build that is run again touches files, but puts their times back."""
        return written_since(path, self._started) and os.stat(path).st_mtime_ns >= self._started
