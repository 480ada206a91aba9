"""GitHub's `primaryLocationLineHash`. The uploader warns about every result whose value isn't the one it computes."""

from collections import Counter

from ..documents.document import Document

_WINDOW = 100  # UTF-16 units from the start of the line, with spaces and tabs removed


class LineHashes:
    def __init__(self) -> None:
        self._files: dict[Document, _File] = {}

    def of(self, document: Document, line: int) -> str:
        if document not in self._files:
            self._files[document] = _File(document.text)
        return self._files[document].hash(line)


class _File:
    def __init__(self, text: str) -> None:
        self._text = text.replace(" ", "").replace("\t", "") + "\uffff"
        self._starts = [0]
        self._occurrences: list[int] = []
        self._seen: Counter[int] = Counter()

    def _window(self, start: int) -> bytes:
        return self._text[start : start + _WINDOW].encode("utf-16-be")[: 2 * _WINDOW].ljust(2 * _WINDOW, b"\0")

    def hash(self, line: int) -> str:
        while len(self._occurrences) < line:
            key = hash(self._window(self._starts[-1]))
            self._seen[key] += 1
            self._occurrences.append(self._seen[key])
            self._starts.append(self._text.find("\n", self._starts[-1]) + 1)
        window, value = self._window(self._starts[line - 1]), 0
        for high, low in zip(window[::2], window[1::2], strict=True):
            value = (37 * value + 256 * high + low) % 2**64
        return f"{value:x}:{self._occurrences[line - 1]}"
