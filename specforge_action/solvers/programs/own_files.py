"""Puts a user's file where a checker can be given it, and clears away what the checker leaves beside it."""

import contextlib
import functools
import os
import re
import shlex
import shutil
import time
from collections.abc import Iterator

from ...kinds.translation import OwnFile
from ...system.files import read_bytes

_COPIES = "task"
_CLOCK_TICK_NS = 100_000_000  # two changes to a folder within this time may leave it with one stamp


def is_plain(path: str) -> bool:
    """Whether a shell reads it as it stands, in quotes or not."""
    return shlex.quote(path) == path


def copied_into(folder: str, file: OwnFile, needs_plain_name: bool) -> str:
    """With its neighbours in their places around it. Gives the copy's path, relative to the folder."""
    neighbours = file.neighbours()
    shared = os.path.commonpath([os.path.dirname(path) for path in (file.path, *neighbours)])

    def place_of(path: str) -> str:
        place = os.path.join(_COPIES, os.path.relpath(path, shared))
        os.makedirs(os.path.join(folder, os.path.dirname(place)), exist_ok=True)
        return place

    for path in neighbours:
        shutil.copy(path, os.path.join(folder, place_of(path)))
    place = place_of(file.path)
    if needs_plain_name and not is_plain(place):
        os.symlink(os.path.dirname(place), os.path.join(folder, "beside"), target_is_directory=True)
        place = os.path.join("beside", re.sub(r"[^A-Za-z0-9_.-]", "_", os.path.basename(place)))
    with open(os.path.join(folder, place), "wb") as copy:
        copy.write(read_bytes(file.path) if file.edited is None else file.edited)
    return place


def is_named_after(name: str, task_name: str) -> bool:
    """As `a.log` and `a.smt2.result` are after `a.smt2`."""
    return name.startswith(f"{task_name}.") or os.path.splitext(name)[0] == os.path.splitext(task_name)[0]


@functools.lru_cache(maxsize=16)
def _names_at(folder: str, _stamp: int) -> frozenset[str]:
    return frozenset(os.listdir(folder))


def _names_in(folder: str) -> frozenset[str]:
    """A folder of many tasks is listed again only if it has changed."""
    stamp, now = os.stat(folder).st_mtime_ns, time.time_ns()
    return _names_at(folder, stamp if now - stamp > _CLOCK_TICK_NS else now)


@contextlib.contextmanager
def leaving_nothing_beside(path: str) -> Iterator[None]:
    """Removes the files that a run makes under its task's name. The other side could take them for its own results."""
    folder, task_name = os.path.split(path)
    before = _names_in(folder)
    try:
        yield
    finally:
        after = _names_in(folder)
        for name in () if after is before else after - before:
            if is_named_after(name, task_name):
                with contextlib.suppress(OSError):
                    made = os.path.join(folder, name)
                    (shutil.rmtree if os.path.isdir(made) and not os.path.islink(made) else os.unlink)(made)
