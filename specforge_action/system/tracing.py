"""Finds out which files a program uses, by running it under `programs/trace_files.py`."""

import contextlib
import json
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.util import source_from_cache
from typing import NamedTuple

from .helpers import helper_command, helper_environment

_NOT_FILES = ("/proc/", "/sys/", "/dev/")


class Usage(NamedTuple):
    paths: frozenset[str]  # of the files and folders that it read or executed
    peak_bytes: int


class Tracer:
    def __init__(self, folder: str) -> None:
        self._folder, self._requests = folder, list[str]()

    def wrap(self, command: Sequence[str], environment: Mapping[str, str]) -> tuple[list[str], Mapping[str, str]]:
        """What to run in its place."""
        if sys.platform != "linux":
            return list(command), environment
        self._requests.append(path := os.path.join(self._folder, str(len(self._requests))))
        with open(path, "w", encoding="utf-8") as file:
            json.dump({"command": list(command), "environment": dict(environment)}, file)
        return [*helper_command("trace_files"), path], helper_environment()

    def usage(self) -> Usage | None:
        """Of all that was run. None if any of it couldn't be traced."""
        results = []
        for request in self._requests:
            try:
                with open(f"{request}.found", encoding="utf-8") as file:
                    results.append(json.load(file))
            except (OSError, ValueError):
                return None
        if not results:
            return None
        paths = {_as_source(path) for each in results for path in each["files"] if not path.startswith(_NOT_FILES)}
        lasting = frozenset(path for path in paths if os.path.isabs(path) and os.path.exists(path))
        return Usage(lasting, max(each["peak_bytes"] for each in results))


def _as_source(path: str) -> str:
    """Python reads a module's cache in place of its source."""
    with contextlib.suppress(ValueError):
        if path.endswith(".pyc"):
            return source_from_cache(path)
    return path
