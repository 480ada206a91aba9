"""Tasks from files. A whole file, or else each object in it, goes to the first kind that takes it."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.limits import TASKS
from ..basics.text import show
from ..basics.unreadable import KeyPath, Repeated
from ..documents.document import Document
from ..documents.read import read_document
from ..kinds import COMPANION_SUFFIXES, DOCUMENT_SUFFIXES, KINDS
from ..kinds.protocol import Kind
from ..kinds.rows import Row, RowReader
from ..suites import suite_of
from ..system.files import expand, read_bytes
from ..task import SHRUNK_PREFIX, Task, labelled_files

_MOST_WARNINGS = 20
_README = re.compile(r"readme(?:\.(?:md|txt|rst|markdown|adoc|org))?")
_MODEL_KEYS = ("spec", "file", "program", "circuit", "aag", "aig_base64", "policy", "criteria", "text_file")
_OTHER_LANGUAGE = "If it is in your checker's own language, set `adapter`."
_RESERVED_IDS = ("", "id", "_meta", "violated", "reply", "spec")  # a submission would misread these


class _Taken(NamedTuple):
    kind: Kind[Any]
    reader: RowReader
    row: Row


class _Readers:
    def __init__(self, own_suffix: str | None) -> None:
        self._own_suffix = own_suffix
        self._readers = [(kind, kind.reader()) for kind in (row.kind() for row in KINDS.values())]

    def warnings(self) -> list[Notice]:
        return list(dict.fromkeys(warning for _, reader in self._readers for warning in reader.warnings))

    def rows_of(self, name: str, data: bytes) -> list[_Taken]:
        """Nothing for a file that only goes with the tasks."""
        whole = Row({}, Document(name, "", [], lambda _: []), (), data=data)
        whole, lowered = whole._replace(values={"id": whole.stem}), name.lower()
        for kind, reader in self._readers:
            if (held := reader.held_in(whole, data)) is not None:
                return [_Taken(kind, reader, held)]
        if self._own_suffix is not None:
            if _README.fullmatch(os.path.basename(lowered)):
                return []
            if lowered.endswith(COMPANION_SUFFIXES.get(self._own_suffix, ())):
                return []
            if lowered.endswith(self._own_suffix) and not self._holds_rows(name, data):
                return [
                    _Taken(kind, reader, row)
                    for kind, reader in self._readers
                    if (row := reader.own_file(whole, data)) is not None
                ]
        for kind, reader in self._readers:
            if reader.takes_file(name, data):
                return [_Taken(kind, reader, whole)]
        try:
            return self._rows_in(read_document(data, name))
        except InputError as error:
            if not lowered.endswith(DOCUMENT_SUFFIXES) and not data.lstrip().startswith((b"{", b"[")):
                error.args = (f"{error} {_OTHER_LANGUAGE}",)
            raise

    def _holds_rows(self, name: str, data: bytes) -> bool:
        """A broken file of labels must be refused, and not be given to the solver."""
        if not name.lower().endswith(DOCUMENT_SUFFIXES):
            return False
        items = [item for _, item in _items(read_document(data, name))]
        return not items or any(isinstance(item, dict) and _is_row(item) for item in items)

    def _rows_in(self, document: Document) -> list[_Taken]:
        items = _items(document)
        if not items:
            message = "it holds no tasks. Give rows with id, spec and property, or a minicheck spec."
            raise InputError(message, document.name)
        return [each for path, item in items for each in self._offer(Row(item, document, path), len(items) == 1)]

    def _offer(self, item: Row, is_alone: bool) -> list[_Taken]:
        values = item.values
        if isinstance(values, Repeated):
            raise item.error(f"{show(values.repeated_key)} is given twice", values.repeated_key)
        if isinstance(values, dict):
            for kind, reader in self._readers:
                if (rows := reader.rows_in(item, is_alone)) is not None:
                    return [_Taken(kind, reader, row) for row in rows]
        raise item.error(f"expected a task (id, spec, property) or a minicheck spec, but found {show(values)}")


def _is_row(item: dict[str, Any]) -> bool:
    """Whether it is meant as a task or a spec of ours, even if it has a mistake."""
    keys = item.keys()
    return (
        "violated" in keys or keys >= {"fields", "transitions"} or ("id" in keys and not keys.isdisjoint(_MODEL_KEYS))
    )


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
    """Where files that are each a task share a name, their folders join their ids, from where they part.

    The suffix joins too, where that is all that differs or the name alone can't be an id.
    """
    namesakes: dict[str, list[str]] = {}
    for _, _, row in taken:
        if row.data is not None:
            namesakes.setdefault(row.values["id"], []).append(row.document.name)
    ids = {}
    for stem, names in namesakes.items():
        if len(names) > 1 or stem in _RESERVED_IDS:
            shared = os.path.commonpath([os.path.dirname(os.path.abspath(name)) for name in names])
            paths = {name: os.path.relpath(name, shared).replace(os.sep, "/") for name in names}
            uses = Counter(os.path.splitext(path)[0] for path in paths.values())
            for name, path in paths.items():
                bare = os.path.splitext(path)[0]
                ids[name] = bare if uses[bare] == 1 and bare not in _RESERVED_IDS else path

    def renamed(row: Row) -> Row:
        own = ids.get(row.document.name) if row.data is not None else None
        return row._replace(values=row.values | {"id": own}) if own else row

    return [each._replace(row=renamed(each.row)) for each in taken] if ids else taken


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


def load_tasks(patterns: Iterable[str], own_suffix: str | None = None) -> tuple[list[Task], list[Notice]]:
    return read_tasks(((path, read_bytes(path)) for path in expand(patterns)), own_suffix)


def read_tasks(contents: Iterable[tuple[str, bytes]], own_suffix: str | None = None) -> tuple[list[Task], list[Notice]]:
    """A file whose name ends in `own_suffix` is a task as it stands."""
    readers, taken = _Readers(own_suffix), list[_Taken]()
    for name, data in contents:
        taken += readers.rows_of(name, data)
        if len(taken) > TASKS:
            raise InputError(f"it holds more than the limit of {TASKS:,} tasks.", name)
    read = [(_task(*each), each.row) for each in _told_apart(taken)]
    labelled = labelled_files(task for task, _ in read)
    tasks: dict[str, Task] = {}
    homes: dict[str, str] = {}
    for task, row in read:
        if task.is_replaced_by(labelled):
            continue
        home = homes.setdefault(task.id, row.document.name)
        if tasks.setdefault(task.id, task) is not task:
            where = "" if home == row.document.name else f", here and in {home}"
            raise row.error(f"the id {show(task.id)} is used twice{where}. Give each task its own")
    warnings = readers.warnings()
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [Notice("warning", f"{len(warnings) - _MOST_WARNINGS:,} more about the tasks.")]
    return list(tasks.values()), warnings


def content_hashes(contents: Iterable[tuple[str, bytes]], own_suffix: str | None) -> dict[str, str]:
    """For each id in the files, a hash of what decides its answers. Nothing is searched."""
    readers = _Readers(own_suffix)
    taken = _told_apart([each for name, data in contents for each in readers.rows_of(name, data)])
    return {str(row.values.get("id")): reader.content_hash(row) for _, reader, row in taken}
