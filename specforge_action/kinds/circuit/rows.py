"""Circuits in task files: an AIGER file itself, or a row that names one."""

import os

from ...basics.hashing import content_hash
from ...basics.text import nearest, show
from ...system.files import read_bytes
from .. import KINDS
from ..key import Key
from ..rows import Reading, Row, RowReader
from .reader import read_model


class CircuitReader(RowReader):
    def takes_file(self, name: str, data: bytes) -> bool:
        return name.lower().endswith(KINDS["circuit"].suffixes) or data[:4] in (b"aig ", b"aag ")

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        return [item] if "circuit" in item.values else None

    def read(self, row: Row, stated: bool | None) -> Reading:
        name, data = row.document.name, row.data
        if data is None:
            name = _named_file(row)
            data = read_bytes(name)
        return Reading(read_model(data, name), Key(bool(stated), "none" if stated is None else "stated"), "circuit")

    def content_hash(self, row: Row) -> str:
        return content_hash((row.data or b"").hex(), str(row.values.get("circuit")))


def _named_file(row: Row) -> str:
    """From the folder of the file that names it, or else from the working one."""
    path = row.values["circuit"]
    if not isinstance(path, str) or not path or "\0" in path:
        raise row.error(f'"circuit" is {show(path)}, but must be the path of an AIGER file', "circuit")
    for key in row.values:
        if key != "violated" and nearest(str(key), ["violated"]):
            raise row.error(f'{show(key)} would be ignored. Write "violated"', key)
    beside = os.path.join(os.path.dirname(row.document.name), path)
    return path if os.path.exists(path) and not os.path.exists(beside) else beside
