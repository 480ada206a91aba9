"""Answers written as they finish, so that they survive Ctrl-C or a kill."""

import json
import os
from itertools import count
from typing import Any

from ..base.errors import InputError, Notice
from ..submission.matching import check_meta
from ..submission.reader import META, load_submission
from ..system.files import append, cannot_write, read_bytes, remove, write_atomically
from ..task import TaskSet
from .base import Solved


def _beside(output: str, ending: str) -> str:
    """Hidden, so that a glob over the shards' files doesn't take it for one."""
    folder, name = os.path.split(output)
    return os.path.join(folder, f".{name}.{ending}")


def _move(path: str, destination: str) -> None:
    try:
        os.replace(path, destination)
    except OSError as error:
        raise cannot_write(destination, error) from None


def failed(entry: Any) -> bool:
    return isinstance(entry, dict) and bool(entry.get("error"))


class Journal:
    def __init__(self, output: str, task_set: TaskSet, meta: dict[str, Any], solver: str) -> None:
        """`solver` is a hash of what is being run."""
        self._output, self._task_set, self._meta, self._solver = output, task_set, meta, solver
        self.path = _beside(output, "partial")

    def recover(self) -> tuple[list[Solved], list[Notice]]:
        """What an earlier run finished. Tasks that ended in a time-out, a crash or a server error are run again."""
        found, solver = self._from_journal() if os.path.exists(self.path) else (self._from_output(), self._solver)
        changed = Notice(
            "warning", "The saved answers came from another solver or command. They are kept, and mixed in."
        )
        kept = [each for each in found if isinstance(each.entry, dict) and not failed(each.entry)]
        return kept, [] if solver == self._solver else [changed]

    def _check(self, meta: Any, name: str) -> None:
        check_meta(meta, self._task_set, name)
        if meta.get("shard") != self._meta.get("shard"):
            raise InputError("it holds the answers of another shard. Give each shard its own -o.", name)

    def _from_journal(self) -> tuple[list[Solved], str]:
        *lines, _unfinished = read_bytes(self.path, 1 << 40).split(b"\n")
        try:
            header, *rows = map(json.loads, lines)
            meta, solver, found = header[META], header["solver"], [Solved(**row) for row in rows]
        except (ValueError, TypeError, KeyError):
            raise InputError("the saved answers can't be read. Delete this file to start again.", self.path) from None
        self._check(meta, self.path)
        return found, solver

    def _from_output(self) -> list[Solved]:
        if not os.path.exists(self._output):
            return []
        submission = load_submission([self._output])
        if not submission.files[0].metas:
            raise InputError("it has no _meta, so `run` didn't write it. Leave out --resume.", self._output)
        self._check(submission.files[0].metas[0], self._output)
        return [Solved(task_id, entry) for task_id, entry in submission.answers.items()]

    def set_aside(self) -> list[Notice]:
        """Forgetting --resume shouldn't cost hours of answers."""
        if not os.path.exists(self.path):
            return []
        kept = next(path for number in count(1) if not os.path.exists(path := f"{self.path}.{number}"))
        _move(self.path, kept)
        return [Notice("notice", f"Starting again without --resume. The unfinished run is kept in {kept}.")]

    def set_output_aside(self) -> list[Notice]:
        """Nor should a mistyped command. The answers can't stay where they are, or they would pass for this run's."""
        try:
            earlier = load_submission([self._output]).answers
        except InputError:
            return []
        if all(map(failed, earlier.values())):
            return []
        kept = _beside(self._output, "previous")
        _move(self._output, kept)
        return [Notice("notice", f"The solver failed on every task. The earlier answers are kept in {kept}.")]

    def start(self, kept: list[Solved]) -> None:
        rows = [{META: self._meta, "solver": self._solver}, *(each._asdict() for each in kept)]
        write_atomically(self.path, (json.dumps(row) + "\n" for row in rows))

    def add(self, solved: Solved) -> None:
        append(self.path, json.dumps(solved._asdict()) + "\n")

    def discard(self) -> None:
        remove(self.path)
