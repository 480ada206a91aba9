"""Both sides are given the user's files where they lie, so what the head's solver does there may reach the base."""

import os
from collections.abc import Collection, Iterator, Sequence

from ..basics.errors import InputError
from ..basics.text import shorten
from ..solvers.solver import Solver
from ..submission.answer import read_answer
from ..system.files import read_bytes
from ..system.git import GitError, git
from ..task import Problem
from .installation import next_tick_of_files, written_since
from .side import Side


def _path_of(problem: Problem) -> str | None:
    return None if problem.kind.has_evidence else problem.kind.path(problem.model)


def _start_of(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, name.partition(".")[0])


def _is_ignored(path: str) -> bool:
    try:
        git("check-ignore", "-q", "--", os.path.basename(path), folder=os.path.dirname(path))
    except GitError:
        return False
    return True


def _is_an_old_result(path: str, task: str) -> bool:
    """Such as `a.smt2.result` from an earlier run. Git ignores it, and the task doesn't name it."""
    name, stem = os.path.basename(path), os.path.splitext(os.path.basename(task))[0]
    is_named_after = name.startswith(f"{stem}.") and os.fsencode(name) not in read_bytes(task)
    return is_named_after and _is_ignored(path) and not _is_ignored(task)


class Leftovers:
    def __init__(self, problems: Sequence[Problem], scratch: str) -> None:
        """Made before the head answers."""
        self._paths = list(filter(None, (problem.kind.path(problem.model) for problem in problems)))
        self._scratch, self._started = scratch, next_tick_of_files(scratch) if self._paths else 0

    def refuse_changed_tasks(self) -> None:
        if path := next((each for each in self._paths if not os.path.isfile(each) or self._is_new(each)), None):
            problem = f"the solver changed its input {shorten(os.path.relpath(path), 200)}"
            fix = "Restore it, or leave it out of `tasks` if it is the solver's own output"
            raise InputError(f"{problem}, so the base can't be given the same. {fix}.")

    def read_by(self, base: Solver, probes: Sequence[Problem], used_anyway: Collection[str]) -> Iterator[str]:
        """The head's results that the base reads. Ask before it answers, since it may write its own in their place."""
        for probe in probes:
            if task := _path_of(probe):
                started, usage = next_tick_of_files(self._scratch), base.usage([probe], in_place=True)
                for path in sorted(usage.paths.difference(used_anyway) if usage else ()):
                    was_only_read = os.path.isfile(path) and not written_since(path, started)
                    if was_only_read and (self._is_new(path) or _is_an_old_result(path, task)):
                        yield path

    def swaying(self, base: Side, problems: Sequence[Problem], base_started: int) -> Iterator[str]:
        """The head's results without which the base gives another verdict. Tracing misses some ways to use a file.

        A log or a temporary file is written again by the base, so only the others are tried.
        """
        left: dict[str, list[str]] = {}
        for folder in set(map(os.path.dirname, self._paths)):
            for path in (os.path.join(folder, name) for name in os.listdir(folder)):
                if self._is_new(path) and not written_since(path, base_started):
                    left.setdefault(_start_of(path), []).append(path)
        for problem in problems:
            if (task := _path_of(problem)) and (hidden := left.get(_start_of(task))):
                verdict = read_answer(base.solver.solve_without(problem, hidden).entry).violated
                if verdict not in (None, read_answer(base.answers[problem.id].entry).violated):
                    yield min(hidden)

    def _is_new(self, path: str) -> bool:
        """A build that is run again touches files, but puts their times back."""
        return written_since(path, self._started) and os.stat(path).st_mtime_ns >= self._started
