"""Remembers where each id of a generated set came from, so that one task can be made without the rest.

It holds no task and no label. A position is only a hint: the task there is generated from the seed, and used only if
its id, a hash of its content, is the one asked for. So a stale or forged file can cost time, but can't
change a verdict.
"""

import contextlib
import json
import os

from ..basics.errors import InputError
from ..basics.hashing import content_hash
from ..suites.generator import Request
from ..system.files import read_bytes, write_atomically

_MOST_SETS = 50


def _path(suite: str, request: Request) -> str:
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = content_hash(suite, request.seed, request.difficulty, request.n, request.ask, *request.skipped)[:32]
    return os.path.join(cache, "specforge-action", "positions", f"{name}.json")


def recall(suite: str, request: Request) -> list[str]:
    with contextlib.suppress(ValueError, RecursionError):
        ids = json.loads(read_bytes(_path(suite, request)))
        if isinstance(ids, list) and len(ids) == request.n and all(isinstance(each, str) for each in ids):
            return ids
    return []


def remember(suite: str, request: Request) -> None:
    with contextlib.suppress(InputError, OSError):
        write_atomically(path := _path(suite, request), json.dumps(request.ids_by_index))
        for old in sorted(os.scandir(os.path.dirname(path)), key=lambda each: -each.stat().st_mtime)[_MOST_SETS:]:
            os.unlink(old)
