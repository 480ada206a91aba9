"""A user's file as a task: the file itself, or a row that names it and may state its label."""

import os

from ...basics.errors import InputError
from ...basics.hashing import content_hash
from ...basics.text import shorten
from ...documents.read import LFS_POINTER, refuse_lfs_pointer
from ...system.files import read_bytes
from ..key import Key
from ..rows import Reading, Row, RowReader
from .content import source_file
from .model import SourceFile

PATH_KEY = "file"
_MODEL = "model"


class FileReader(RowReader):
    def own_file(self, row: Row, data: bytes) -> Row:
        return row._replace(values=row.values | {_MODEL: _read(row.document.name, data)}, data=b"")

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        return [item] if PATH_KEY in item.values else None

    def read(self, row: Row, stated: bool | None) -> Reading:
        if row.data is not None:
            return Reading(row.values[_MODEL], Key(False, "none"), "file")
        row.refuse_misspelt_label()
        path = row.named_file(PATH_KEY, "a file")
        if not os.path.exists(path):
            raise row.error(
                f"there is no file {shorten(row.values[PATH_KEY], 200)}. Correct its path, or remove this row", PATH_KEY
            )
        try:
            file = _read(path, read_bytes(path))
        except InputError as error:
            raise row.error(str(error).removesuffix("."), PATH_KEY) from None
        return Reading(file, Key(bool(stated), "none" if stated is None else "stated"), "file")

    def content_hash(self, row: Row) -> str:
        if row.data is not None:
            file: SourceFile = row.values[_MODEL]
            return file.sha256
        return content_hash(str(row.values[PATH_KEY]), str(row.values.get("violated")))


def _read(path: str, data: bytes) -> SourceFile:
    refuse_lfs_pointer(data[: len(LFS_POINTER)].decode("latin-1"), path)
    return source_file(path, data)
