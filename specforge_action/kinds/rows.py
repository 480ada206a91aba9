"""A task as a file gives it, and what a kind does to read it."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.unreadable import KeyPath
from ..documents.document import Document
from .key import Key

COMMON_KEYS = ("id", "shape", "difficulty", "seed", "violated")


class Row(NamedTuple):
    values: dict[str, Any]
    document: Document
    path: KeyPath  # of the row in the document
    model_path: KeyPath = ()  # and of its model
    data: bytes | None = None  # if the whole file is the model
    is_generated: bool = False  # then nobody can act on a warning about it

    @property
    def stem(self) -> str:
        return PurePath(self.document.name).stem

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

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        """The tasks that one object of a JSON or YAML file holds. None if it is another kind's."""
        raise NotImplementedError

    def read(self, row: Row, stated: bool | None) -> Reading:
        raise NotImplementedError

    def content_hash(self, row: Row) -> str:
        """Of what decides its answers. Nothing is searched."""
        raise NotImplementedError
