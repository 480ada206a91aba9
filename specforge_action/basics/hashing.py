"""One hash of plain data. Task ids, digests and seeds rest on it, so it can never change."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def content_hash(*parts: Any) -> str:
    return hashlib.sha256(_canonical(parts).encode()).hexdigest()


def hash_after(first: Any) -> Callable[[Any], str]:
    """`content_hash(first, last)` for many a `last`, with `first` read only once."""
    start = hashlib.sha256(f"[{_canonical(first)},".encode())

    def finish(last: Any) -> str:
        whole = start.copy()
        whole.update(f"{_canonical(last)}]".encode())
        return whole.hexdigest()

    return finish
