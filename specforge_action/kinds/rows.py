"""A task as a file gives it, and what a kind does to read it."""

import os
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.text import nearest, shorten, show
from ..basics.unreadable import KeyPath
from ..documents.document import Document
from ..documents.json_text import load_json
from . import DOCUMENT_SUFFIXES
from .key import Key
from .remarks import Origin

COMMON_KEYS = ("id", "shape", "difficulty", "seed", "violated")
PACK_KEYS = ("prompt", "chat_prompt", "wrong_answers")


class Row(NamedTuple):
    values: dict[str, Any]
    document: Document
    path: KeyPath  # of the row in the document
    model_path: KeyPath = ()  # and of its model
    data: bytes | None = None  # if the whole file is the model
    is_generated: bool = False  # then nobody can act on a warning about it

    @property
    def stem(self) -> str:
        return os.path.splitext(os.path.basename(self.document.name))[0]

    def origin(self, *where: str | int) -> Origin:
        return Origin(self.document.name, self.document.text, self.document.span((*self.path, *where)))

    def nested(self, key: str) -> Any:
        """That key's value. A pack writes whatever is nested as JSON text, and what is absent as empty text."""
        value = self.values.get(key)
        if not isinstance(value, str) or not value.startswith(("{", "[")):
            return None if value == "" else value
        try:
            return load_json(value)
        except ValueError:
            raise self.error(f'"{key}" is text, but not JSON', key) from None

    def notes(self, known: Collection[str]) -> dict[str, str | int]:
        """Its other keys, which are the user's own."""
        return {key: value for key, value in self.values.items() if key not in known and isinstance(value, str | int)}

    def refuse_unread(self, known: Collection[str], fix: str) -> None:
        """A note is plain text. A near miss of a key, a list, an object or a file's name was meant to be read."""
        others = {key: value for key, value in self.values.items() if key not in known}
        for key in others:
            if meant := nearest(str(key), known, 0.8):
                raise self.error(f'{show(key)} would be ignored. Write "{meant}"', key)
        for key, value in others.items():
            if value and (isinstance(value, dict | list) or str(value).endswith(DOCUMENT_SUFFIXES)):
                raise self.error(f"{show(key)} would be ignored. {fix}", key)

    def named_file(self, key: str, what: str) -> str:
        """The path in that key: from the folder of the file that holds the row, or else from the working one."""
        path = self.values[key]
        if not isinstance(path, str) or not path or "\0" in path:
            raise self.error(f'"{key}" is {show(path)}, but must be the path of {what}', key)
        beside = os.path.join(os.path.dirname(self.document.name), path)
        return path if os.path.exists(path) and not os.path.exists(beside) else beside

    def refuse_misspelt_label(self) -> None:
        for key in self.values:
            if key not in COMMON_KEYS and nearest(str(key), ["violated"]):
                raise self.error(f'{show(key)} would be ignored. Write "violated"', key)

    def warning(self, message: str, path: KeyPath) -> Notice:
        name = self.document.name
        return Notice("warning", f"{name}, line {self.document.span(path).line}: {message}.", name)

    def wrong_label(self, violated: bool) -> InputError:
        stated, found = ("safe", "violated") if violated else ("violated", "safe")
        message = f"task {shorten(str(self.values['id']))} is labelled {stated}, but it is {found}"
        return self.error(f"{message}. Correct the label, or leave it out", "violated")

    def error(self, message: str, *where: str | int) -> InputError:
        return InputError(f"{message}.", self.document.name, self.document.span((*self.path, *where)).line)


class Reading(NamedTuple):
    model: Any
    key: Key
    shape: str  # if the row names none
    meta: Mapping[str, Any] = {}


class RowReader:
    """One is made for each set of files, so it may remember what it has compiled. It raises InputError."""

    def __init__(self) -> None:
        self.warnings: list[Notice] = []

    def takes_file(self, name: str, data: bytes) -> bool:
        """Whether the whole file is one task of this kind."""
        return False

    def held_in(self, whole: Row, data: bytes) -> Row | None:
        """The task that this kind has written in a checker's own language, if the file is one."""
        return None

    def own_file(self, row: Row, data: bytes) -> Row | None:
        """The task for a file that the adapter takes as it is. None if such files are another kind's."""
        return None

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        """The tasks that one object of a JSON or YAML file holds. None if it is another kind's."""
        raise NotImplementedError

    def read(self, row: Row, stated: bool | None) -> Reading:
        raise NotImplementedError

    def content_hash(self, row: Row) -> str:
        """Of what decides its answers. Nothing is searched."""
        raise NotImplementedError
