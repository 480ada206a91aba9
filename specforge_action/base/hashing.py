"""One hash of plain data. Task ids, digests and seeds rest on it, so it can never change."""

import hashlib
import json
from typing import Any

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def content_hash(*parts: Any) -> str:
    return hashlib.sha256(_canonical(parts).encode()).hexdigest()
