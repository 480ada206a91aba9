"""Ends the programs that we started, and removes their folders, even if we are killed.

A small process of its own reads our orders from a pipe. The pipe closes however we end, and then it cleans up.
"""

import contextlib
import functools
import json
import subprocess
import sys
from collections.abc import Iterator
from typing import IO

from .helpers import helper_command, helper_environment


@functools.cache
def _orders() -> IO[bytes] | None:
    if sys.platform == "win32":
        return None
    try:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(
            helper_command("clean_up"),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=quiet,
            stderr=quiet,
            cwd="/",
            env=helper_environment(),
            start_new_session=True,
        )
    except OSError:
        return None
    process.wait()
    return process.stdin


def _toggle(what: int | str) -> None:
    with contextlib.suppress(OSError):
        if orders := _orders():
            orders.write(json.dumps(what).encode() + b"\n")


def start() -> None:
    """Before any program, so that none runs unwatched while this starts."""
    _orders()


@contextlib.contextmanager
def watching(what: int | str) -> Iterator[None]:
    """A session or a folder."""
    _toggle(what)
    try:
        yield
    finally:
        _toggle(what)
