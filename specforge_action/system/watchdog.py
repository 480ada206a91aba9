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

_SCRIPT = """
import json, os, shutil, signal, sys
if os.fork():
    os._exit(0)
watched = set()
for line in sys.stdin:
    watched ^= {json.loads(line)}
sessions = [each for each in watched if isinstance(each, int)]
others = [int(name) for name in os.listdir("/proc") if name.isdecimal()] if os.path.isdir("/proc") else []
for pid in sessions + others:
    try:
        if pid in sessions or os.getsid(pid) in sessions:
            os.killpg(pid if pid in sessions else os.getpgid(pid), signal.SIGKILL)
    except OSError:
        pass
for folder in [each for each in watched if isinstance(each, str)]:
    shutil.rmtree(folder, ignore_errors=True)
"""


@functools.cache
def _orders() -> IO[bytes] | None:
    if sys.platform == "win32":
        return None
    try:
        quiet = subprocess.DEVNULL
        command = [sys.executable, "-I", "-S", "-c", _SCRIPT]
        process = subprocess.Popen(
            command, 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, cwd="/", start_new_session=True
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
