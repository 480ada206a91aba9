"""Tasks from files. A whole file, or else each object in it, goes to the first kind that takes it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.limits import TASKS
from ..basics.text import show
from ..basics.unreadable import KeyPath, Repeated
from ..documents.document import Document
from ..documents.read import read_document
from ..kinds import KINDS
from ..kinds.protocol import Kind
from ..kinds.rows import Row, RowReader
from ..suites import suite_of
from ..system.files import expand, read_bytes
from ..task import SHRUNK_PREFIX, Task

_MOST_WARNINGS = 20
_RESERVED_IDS = ("", "id", "_meta", "violated", "reply", "spec")  # a submission would misread these


class _Taken(NamedTuple):
    kind: Kind[Any]
    reader: RowReader
    row: Row


class _Readers:
    def __init__(self) -> None:
        self._readers = [(kind, kind.reader()) for kind in (row.kind() for row in KINDS.values())]

    def warnings(self) -> list[Notice]:
        return list(dict.fromkeys(warning for _, reader in self._readers for warning in reader.warnings))

    def rows_of(self, name: str, data: bytes) -> Iterator[_Taken]:
        for kind, reader in self._readers:
            if reader.takes_file(name, data):
                row = Row({}, Document(name, "", [], lambda _: []), (), data=data)
                yield _Taken(kind, reader, row._replace(values={"id": row.stem}))
                return
        document = read_document(data, name)
        items = _items(document)
        for path, item in items:
            yield from self._offer(Row(item, document, path), len(items) == 1)

    def _offer(self, item: Row, is_alone: bool) -> list[_Taken]:
        values = item.values
        if isinstance(values, Repeated):
            raise item.error(f"{show(values.repeated_key)} is given twice", values.repeated_key)
        if isinstance(values, dict):
            for kind, reader in self._readers:
                if (rows := reader.rows_in(item, is_alone)) is not None:
                    return [_Taken(kind, reader, row) for row in rows]
        raise item.error(f"expected a task (id, spec, property) or a minicheck spec, but found {show(values)}")


def _items(document: Document) -> list[tuple[KeyPath, Any]]:
    items: list[tuple[KeyPath, Any]] = []
    for index, value in enumerate(document.values):
        path: KeyPath = (index,)
        if type(value) is dict and isinstance(value.get("tasks"), list):
            path, value = (index, "tasks"), value["tasks"]
        if isinstance(value, list):
            items += [((*path, at), item) for at, item in enumerate(value)]
        else:
            items.append((path, value))
    return items


def _told_apart(taken: list[_Taken]) -> list[_Taken]:
    """Where files that are each a task share a name, their folders join their ids, from where they part."""
    folders: dict[str, set[str]] = {}
    for _, _, row in taken:
        if row.data is not None:
            folders.setdefault(row.stem, set()).add(os.path.dirname(os.path.abspath(row.document.name)))
    shared = {stem: os.path.commonpath(sorted(own)) for stem, own in folders.items() if len(own) > 1}

    def renamed(row: Row) -> Row:
        if row.data is None or row.stem not in shared:
            return row
        path = PurePath(os.path.relpath(row.document.name, shared[row.stem]))
        return row._replace(values={"id": path.with_name(row.stem).as_posix()})

    return [each._replace(row=renamed(each.row)) for each in taken]


def _task(kind: Kind[Any], reader: RowReader, row: Row) -> Task:
    values = row.values
    task_id, stated, seed = values.get("id"), values.get("violated"), values.get("seed")
    if type(task_id) not in (str, int) or task_id in _RESERVED_IDS:
        raise row.error(f'a task needs an "id" of its own, but it is {show(task_id)}', "id")
    if stated is not None and not isinstance(stated, bool):
        raise row.error(f'"violated" is {show(stated)}. Make it true or false, or leave it out', "violated")
    task_id = str(task_id)
    is_generated = suite_of(task_id) is not None or task_id.startswith(SHRUNK_PREFIX)
    model, key, shape, meta = reader.read(row._replace(is_generated=is_generated), stated)
    shape, difficulty = _text(values.get("shape")) or shape, _text(values.get("difficulty")) or "custom"
    return Task(task_id, kind, model, key, shape, difficulty, seed if isinstance(seed, int | str) else None, meta)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def load_tasks(patterns: Iterable[str]) -> tuple[list[Task], list[Notice]]:
    return read_tasks((path, read_bytes(path)) for path in expand(patterns))


def read_tasks(contents: Iterable[tuple[str, bytes]]) -> tuple[list[Task], list[Notice]]:
    readers, taken = _Readers(), list[_Taken]()
    for name, data in contents:
        found = list(readers.rows_of(name, data))
        if not found:
            raise InputError("it holds no tasks. Give rows with id, spec and property, or a minicheck spec.", name)
        taken += found
        if len(taken) > TASKS:
            raise InputError(f"it holds more than the limit of {TASKS:,} tasks.", name)
    taken = _told_apart(taken)
    tasks: dict[str, Task] = {}
    homes: dict[str, str] = {}
    for kind, reader, row in taken:
        task = _task(kind, reader, row)
        home = homes.setdefault(task.id, row.document.name)
        if tasks.setdefault(task.id, task) is not task:
            where = "" if home == row.document.name else f", here and in {home}"
            raise row.error(f"the id {show(task.id)} is used twice{where}. Give each task its own")
    warnings = readers.warnings()
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [Notice("warning", f"{len(warnings) - _MOST_WARNINGS:,} more about the tasks.")]
    return list(tasks.values()), warnings


def content_hashes(contents: Iterable[tuple[str, bytes]]) -> dict[str, str]:
    """For each id in the files, a hash of what decides its answers. Nothing is searched."""
    readers = _Readers()
    taken = _told_apart([each for name, data in contents for each in readers.rows_of(name, data)])
    return {str(row.values.get("id")): reader.content_hash(row) for _, reader, row in taken}
