"""Keeps two runs from writing one file. The system releases the lock of a process that is killed."""

import contextlib
import os
import sys
from collections.abc import Iterator
from functools import partial

from ..basics.errors import InputError
from .files import cannot_write, make_folder


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # this file system has no locks
        pass
    return True


@contextlib.contextmanager
def exclusively(output: str, lock_path: str) -> Iterator[None]:
    try:
        make_folder(os.path.realpath(os.path.dirname(lock_path)))
        descriptor = os.open(lock_path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise cannot_write(output, error) from None
    # A file with no name left was removed by a run that ended just now, and another may hold the new one.
    if not _take(descriptor) or not os.fstat(descriptor).st_nlink:
        os.close(descriptor)
        raise InputError("another run is writing this file. Wait for it, or give this run its own -o.", output)
    try:
        yield
    finally:
        # Windows can't remove an open file. Elsewhere, the lock must be held until the name is gone.
        steps = [partial(os.unlink, lock_path), partial(os.close, descriptor)]
        for step in reversed(steps) if sys.platform == "win32" else steps:
            with contextlib.suppress(OSError):
                step()
