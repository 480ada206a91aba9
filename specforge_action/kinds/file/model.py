"""Where a user's file is. Its content stays on disk, since a set of benchmarks may be larger than memory."""

from typing import NamedTuple


class SourceFile(NamedTuple):
    path: str  # absolute
    sha256: str
    lines: int
    edited: bytes | None = None  # a smaller version, which stands in its place
