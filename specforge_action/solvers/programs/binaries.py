"""Keeps the programs that were compiled from a checker's C, so that the base needn't compile the same C again."""

import contextlib
import functools
import hashlib
import os
import threading
from collections.abc import Mapping, Sequence

from ...basics.hashing import content_hash
from ...basics.limits import MIB
from ...system.processes import lasting_folder

_MOST_BYTES = 512 * MIB
# These tell a compiler where to find headers, libraries and its own parts.
_VARIABLES = (
    *("PATH", "CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "LD_RUN_PATH"),
    *("COMPILER_PATH", "GCC_EXEC_PREFIX", "SDKROOT", "SOURCE_DATE_EPOCH"),
)


def build_key(command: Sequence[str], folder: str, environment: Mapping[str, str]) -> str:
    """Equal only if the compiler, its flags and every file in the folder are the same."""
    compiler = os.stat(command[0])
    files = {}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
                files[os.path.relpath(path, folder)] = hashlib.sha256(file.read()).hexdigest()
    variables = [environment.get(name) for name in _VARIABLES]
    return content_hash(list(command), [compiler.st_ino, compiler.st_ctime_ns], variables, sorted(files.items()))


class Binaries:
    """May be used from several threads."""

    def __init__(self) -> None:
        self._folder, self._lock = lasting_folder(), threading.Lock()
        self._kept: set[str] = set()
        self._bytes = 0

    def fetch(self, key: str, path: str) -> bool:
        if key not in self._kept:
            return False
        os.link(os.path.join(self._folder, key), path)
        return True

    def keep(self, key: str, path: str) -> None:
        """As a link: a file that one thread is writing can't be run while another thread starts a program."""
        with self._lock, contextlib.suppress(OSError):
            if key not in self._kept and self._bytes < _MOST_BYTES:
                os.link(path, os.path.join(self._folder, key))
                self._kept.add(key)
                self._bytes += os.path.getsize(path)


@functools.cache
def shared_binaries() -> Binaries:
    return Binaries()
