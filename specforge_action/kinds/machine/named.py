"""A machine that a row holds, or whose file it names."""

import os
from typing import NamedTuple

from ...basics.errors import InputError
from ...basics.limits import FILE_BYTES
from ...basics.text import shorten, show
from ...documents.read import read_document
from ...system.files import read_bytes
from ..rows import Row
from .model import Machine
from .spec_check import SpecProblem, check_event_spec


class Named(NamedTuple):
    machine: Machine  # with no property
    row: Row  # whose path is the machine's, in the file where it is written


def read_named_file(row: Row, key: str, what: str, limit: int = FILE_BYTES) -> tuple[str, bytes]:
    path = os.path.normpath(row.named_file(key, what))
    if not os.path.exists(path):
        raise row.error(f'"{key}" names {shorten(row.values[key], 200)}, but there is no such file', key)
    return path, read_bytes(path, limit)


def machine_in(row: Row, key: str, what: str, needs_labels: bool = True) -> Named:
    spec = row.nested(key)
    if isinstance(spec, str):
        path, data = read_named_file(row, key, what)
        document = read_document(data, path)
        if len(document.values) != 1:
            raise InputError(f"this must hold just one machine, since it is named as {what}.", path)
        home = Row(document.values[0], document, (0,))
    elif isinstance(spec, dict):
        home = row._replace(values=spec, path=(*row.path, key))
    else:
        found = "missing" if spec is None else show(spec)
        raise row.error(f'"{key}" is {found}, but must be {what}: a machine, or the path of one', key)
    try:
        check_event_spec(home.values, needs_labels)
    except SpecProblem as problem:
        raise home.error(str(problem), *problem.where) from None
    return Named(Machine(home.values), home)
