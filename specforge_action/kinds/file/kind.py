"""A user's own files as a kind of task."""

import os
import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import partial
from typing import Any

from ...basics.text import count, shorten
from ..answer import VERDICTS, Answer, Entry
from ..checked import Checked
from ..key import Key
from ..protocol import Description, Kind, Reducer, Size
from ..rows import RowReader
from ..translation import Language, OwnFile, ToolResult, Translation
from ..uses import Use
from .content import companions_of, content_of, named_in, neighbours_of
from .model import SourceFile
from .rows import PATH_KEY, FileReader

_LANGUAGES = {".pml": Use.PROMELA, ".m": Use.MURPHI, ".tla": Use.TLA}
_CHECK_THE_LABEL = "Nothing checks a stated label. Run the solver on this file, and correct the label if that is wrong."
_SHOWN_LINES, _EXPLAINED_LINES, _WIDEST_LINE = 40, 200, 200


def _verdict_alone(result: ToolResult) -> Entry | None:
    return None if result.violated is None else {"violated": result.violated}


def _first_lines(file: SourceFile, most: int) -> list[str]:
    lines = content_of(file).decode(errors="backslashreplace").rstrip().split("\n")
    shown = [shorten(line.rstrip("\r").expandtabs(4), _WIDEST_LINE) for line in lines[:most]]
    return [*shown, f"and {count(len(lines) - most, 'more line')}"] if len(lines) > most else shown


def _right_answer(key: Key) -> str:
    if key.basis == "stated":
        return f"{VERDICTS[key.violated]}, by its stated label"
    if key.at_base is None:
        return "not known, since nothing labels this file"
    return f"{VERDICTS[key.at_base]}, which is only the base's word"


class FileKind(Kind[SourceFile]):
    advice = dict.fromkeys(("false_negative", "false_positive"), _CHECK_THE_LABEL)
    parts = "lines"
    is_settled_by_answers = True
    has_evidence = False

    def uses(self, model: SourceFile) -> Collection[Use]:
        return {Use.TEXT, Use.SHRINK, _LANGUAGES.get(self.file_suffix(model).lower(), Use.TEXT)}

    def misfit(self, model: SourceFile) -> str:
        return f"is your own file {shorten(os.path.basename(model.path))}, which this can't read"

    def identity(self, model: SourceFile) -> tuple[Any, str]:
        return {"file": model.sha256}, b"".join(companions_of(model).values()).decode("latin-1")

    def path(self, model: SourceFile) -> str:
        return model.path

    def reader(self) -> RowReader:
        return FileReader()

    def check(self, model: SourceFile, answer: Answer, require_proofs: bool) -> Checked | None:
        return None

    def counterexample(self, model: SourceFile, key: Key) -> Checked | None:
        return None

    def explain(self, model: SourceFile, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        yield from (f"File: {os.path.relpath(model.path)}", "")
        yield from (f"  {line}" for line in _first_lines(model, _EXPLAINED_LINES))
        yield from ("", f"Right answer: {_right_answer(key)}.")

    def size(self, model: SourceFile) -> Size:
        lines = count(model.lines, "line")
        return Size(model.lines, lines, lines)

    def translate(self, model: SourceFile, language: Language, name: str) -> Translation:
        return Translation({}, _verdict_alone, own=OwnFile(model.path, model.edited, partial(neighbours_of, model)))

    def reducer(self, model: SourceFile, key: Key) -> tuple[Kind[Any], SourceFile, Reducer[Any, Any]]:
        from .reduce import FileReducer

        return self, model, FileReducer()

    def likeness(self, model: SourceFile) -> Hashable:
        """Its punctuation, since names and numbers differ from file to file."""
        return re.sub(rb"[\w\s]+", b" ", content_of(model))

    def describe(self, model: SourceFile, key: Key) -> Description:
        stem = os.path.splitext(model.path)[0]
        needed = [*named_in(model.path, content_of(model)), *(stem + suffix for suffix in companions_of(model))]
        needs = [os.path.relpath(path) for path in dict.fromkeys(needed)]
        return Description(_first_lines(model, _SHOWN_LINES), _right_answer(key), needs=needs)

    def file_suffix(self, model: SourceFile) -> str:
        return os.path.splitext(model.path)[1]

    def task_file(self, model: SourceFile, row: Callable[[], dict[str, Any]], path: str) -> bytes:
        data = content_of(model)
        if Use.TLA not in self.uses(model):
            return data
        name = os.fsencode(os.path.splitext(os.path.basename(path))[0])  # a module must have its file's name
        return re.sub(rb"(----\s*MODULE\s+)\w+", lambda found: found[1] + name, data, count=1)

    def companions(self, model: SourceFile, path: str) -> Mapping[str, bytes]:
        return companions_of(model)

    def small_row(self, model: SourceFile, row: Callable[[], dict[str, Any]]) -> Any:
        text = content_of(model).decode(errors="backslashreplace")
        return {PATH_KEY: os.path.relpath(model.path).replace(os.sep, "/"), "text": text}


FILE = FileKind()
