"""Answers written as they finish, so that they survive Ctrl-C or a kill."""

import contextlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from ..basics import text
from ..basics.errors import InputError, Notice
from ..submission.answer import has_answer, read_answer
from ..submission.author import Author, author_of
from ..submission.matching import check_meta
from ..submission.reader import META, Submission, read_submission
from ..system.files import append, cannot_write, is_stream, read_bytes, remove, write_atomically
from ..system.lock import exclusively
from ..task import TaskSet
from .solver import Solved, tokens_of

_ANY_SIZE = 1 << 40


def _beside(output: str, ending: str) -> str:
    """Hidden, so that a glob over the shards' files doesn't take it for one."""
    folder, name = os.path.split(output)
    return os.path.join(folder, f".{name}.{ending}")


def _move(path: str, destination: str) -> None:
    try:
        os.replace(path, destination)
    except OSError as error:
        raise cannot_write(destination, error) from None


def _unused(path: str) -> str:
    return next(name for number in count(1) if not os.path.lexists(name := f"{path}.{number}"))


def locked(output: str | None) -> contextlib.AbstractContextManager[None]:
    if output and os.path.isdir(output):
        raise InputError("this is a folder. Give -o the name of a file.", output)
    return (
        exclusively(output, _beside(output, "lock")) if output and not is_stream(output) else contextlib.nullcontext()
    )


def value_of_keeping(entry: Any) -> int:
    """An answer is worth most, then a reply that someone paid for."""
    return 2 if has_answer(entry) else int(read_answer(entry).from_reply)


class Saved(NamedTuple):
    """What an earlier run finished. The author's tokens include those of `solved`."""

    solved: Sequence[Solved] = ()
    author: Author = Author()
    is_same_command: bool = True  # as far as is known


class Journal:
    def __init__(self, output: str, task_set: TaskSet, meta: dict[str, Any], solver: str) -> None:
        """`solver` is a hash of what is being run."""
        self._output, self._task_set, self._meta, self._solver = output, task_set, meta, solver
        self.path = _beside(output, "partial")

    def recover(self) -> Saved:
        saved = self._from_journal() if os.path.exists(self.path) else self._from_output()
        return saved._replace(solved=[each for each in saved.solved if isinstance(each.entry, dict)])

    def _earlier(self) -> Submission:
        return read_submission([(self._output, read_bytes(self._output, _ANY_SIZE))])

    def _check(self, meta: Any, name: str) -> None:
        check_meta(meta, self._task_set, name)
        if meta.get("shard") != self._meta.get("shard"):
            raise InputError("it holds the answers of another shard. Give each shard its own -o.", name)

    def _from_journal(self) -> Saved:
        *lines, _unfinished = read_bytes(self.path, _ANY_SIZE).split(b"\n")
        try:
            header, *rows = map(json.loads, lines)
            meta, solver, found = header[META], header["solver"], [Solved(**row) for row in rows]
        except (ValueError, TypeError, KeyError):
            raise InputError("the saved answers can't be read. Delete this file to start again.", self.path) from None
        self._check(meta, self.path)
        author = author_of([meta]).having_spent(*tokens_of(found))
        return Saved(found, author, solver == self._solver)

    def _from_output(self) -> Saved:
        if not os.path.exists(self._output):
            return Saved()
        submission = self._earlier()
        if not submission.files[0].metas:
            raise InputError("it has no _meta, so `run` didn't write it. Leave out --resume.", self._output)
        self._check(submission.files[0].metas[0], self._output)
        return Saved([Solved(task_id, entry) for task_id, entry in submission.answers.items()], submission.author)

    def set_aside(self) -> list[Notice]:
        """Forgetting --resume shouldn't cost hours of answers."""
        if not os.path.exists(self.path):
            return []
        kept = _unused(self.path)
        _move(self.path, kept)
        return [Notice("notice", f"Starting again without --resume. The unfinished run is kept in {kept}.")]

    def set_output_aside(self, entries: Mapping[str, Any]) -> list[Notice]:
        """Nor should a mistyped command or seed. The answers can't stay in place, or they would pass for this run's."""
        if not os.path.isfile(self._output) or not os.path.getsize(self._output):
            return []
        try:
            earlier = self._earlier()
        except InputError:
            what = "What the file held, which can't be read as answers, is"
        else:
            # The ids are the same in every view of a story, but the answers are to another text.
            views = [meta.get("view") for _, meta in earlier.metas if isinstance(meta, dict)]
            now = entries if all(view == self._meta.get("view") for view in views) else {}
            lost = sum(
                value_of_keeping(entry) > value_of_keeping(now.get(key)) for key, entry in earlier.answers.items()
            )
            if not lost:
                return []
            what = f"This run has no answer to {text.count(lost, 'task')} that the file answered. The earlier file is"
        kept = _beside(self._output, "previous")
        kept = _unused(kept) if os.path.lexists(kept) else kept
        _move(self._output, kept)
        return [Notice("notice", f"{what} kept in {kept}.")]

    def start(self, kept: Iterable[Solved], author: Author) -> None:
        """The tokens of `kept` are the author's already."""
        free = (each._replace(prompt_tokens=0, completion_tokens=0)._asdict() for each in kept)
        rows = [{META: self._meta | author.as_meta(), "solver": self._solver}, *free]
        write_atomically(self.path, (json.dumps(row) + "\n" for row in rows))

    def add(self, solved: Solved) -> None:
        append(self.path, json.dumps(solved._asdict()) + "\n")

    def discard(self) -> None:
        remove(self.path)
