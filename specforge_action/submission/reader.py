"""Reads one or more files into entries by task id, whichever way they are laid out."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.text import count, listing, shorten, show
from ..basics.unreadable import KeyPath, Unreadable, pairs_of
from ..documents.document import Document
from ..documents.read import read_document
from ..kinds import MACHINE_ASKS
from ..suites import STORIES
from ..system.files import expand, read_bytes
from .author import Author, author_of

if TYPE_CHECKING:
    from .harness_logs import LoggedRun

META = "_meta"
BARE_DIGEST = "digest_without_notes"  # in `_meta`, so that editing a comment in a model outdates no answer
_UNSAVED = "the submission"
_SHAPES = 'Give an object keyed by task id, or records such as {"id": ..., "reply": ...} in a list or as JSON Lines.'


class PlacedEntry(NamedTuple):
    value: Any
    document: Document
    path: KeyPath


class SubmissionFile(NamedTuple):
    document: Document
    metas: list[Any]
    ids: list[str]


class Submission(NamedTuple):
    answers: dict[str, Any]  # by task id
    places: dict[str, PlacedEntry]  # where each answer stands
    files: list[SubmissionFile]
    metas: list[tuple[str, Any]]  # each `_meta`, after the name of its file
    sha256: str | None = None
    notices: Sequence[Notice] = ()
    skipped_records: int = 0
    runs: int = 1  # in its file, of which this is one

    @classmethod
    def of(cls, answers: Mapping[str, Any]) -> "Submission":
        """Answers that come from no file."""
        own = {str(task_id): entry for task_id, entry in answers.items() if task_id != META}
        return cls(own, {}, [], [(_UNSAVED, answers[META])] if META in answers else [])

    @property
    def author(self) -> Author:
        return author_of(meta for _, meta in self.metas)

    @property
    def name(self) -> str:
        return listing((file.document.name for file in self.files), 3) or _UNSAVED


def spelling(value: Any) -> str:
    """A value of `_meta`, as a setting would have it."""
    return value.strip() if isinstance(value, str) else str(value) if type(value) is int else show(value)


def load_submission(patterns: Iterable[str]) -> Submission:
    return read_submission((path, read_bytes(path)) for path in expand(patterns))


def read_submission(contents: Iterable[tuple[str, bytes]], run: int | None = None) -> Submission:
    """Of a harness's log with several runs, that `run`, from 0. Without it, the first, with a warning."""
    files: list[SubmissionFile] = []
    entries: dict[str, PlacedEntry] = {}
    hashes, notices, repeats = [], [], []
    skipped, runs = 0, 1
    for name, data in contents:
        hashes.append(hashlib.sha256(data).hexdigest())
        document, logged = _read(data, name)
        file, nameless, runs = SubmissionFile(document, [], []), [], max(runs, len(logged))
        if len(logged) > 1 and run is None:
            message = f"{name} holds {len(logged):,} runs, and only the first is scored. `compare` gives their mean."
            notices.append(Notice("warning", message, name))
        for task_id, entry in _logged_entries(document, logged[run or 0]) if logged else _entries(document):
            if task_id is None:
                nameless.append(entry)
            elif task_id == META:
                file.metas.append(entry.value)
            else:
                file.ids.append(task_id)
                if entries.setdefault(task_id, entry) is not entry:
                    _require_same(task_id, entries[task_id], entry)
                    repeats.append(task_id)
        if nameless:
            line = file.document.span(nameless[0].path).line
            if not file.ids:
                raise InputError(f'this is {show(nameless[0].value)} with no "id". {_SHAPES}', name, line)
            message = f'{name}: skipped {count(len(nameless), "record")} with no "id", the first on line {line}.'
            notices.append(Notice("warning", message, name))
        skipped += len(nameless)
        files.append(file)
    if repeats:
        notices.append(Notice("warning", f"The same answer is given twice for {listing(map(shorten, repeats), 3)}."))
    combined = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()
    answers = {task_id: entry.value for task_id, entry in entries.items()}
    metas = [(file.document.name, meta) for file in files for meta in file.metas]
    submission = Submission(answers, entries, files, metas, combined, notices, skipped, runs)
    if not entries:
        raise InputError(f"it holds no answers. {_SHAPES}", submission.name)
    return submission


def _read(data: bytes, name: str) -> tuple[Document, Sequence["LoggedRun"]]:
    """With its runs, if it is a harness's log."""
    is_zipped = data.startswith(b"PK\x03\x04")
    document = None if is_zipped else read_document(data, name)
    if document and '"eval"' not in document.text and '"resps"' not in document.text:
        return document, ()
    from .harness_logs import runs_in, unzipped_log

    document = document or unzipped_log(data, name)
    return document, runs_in(document)


def _logged_entries(document: Document, run: "LoggedRun") -> Iterator[tuple[str | None, PlacedEntry]]:
    if run.meta:
        yield META, PlacedEntry(run.meta, document, (0,))
    yield from ((task_id, PlacedEntry(entry, document, path)) for task_id, (entry, path) in run.entries.items())


def _entries(document: Document) -> Iterator[tuple[str | None, PlacedEntry]]:
    for index, value in enumerate(document.values):
        if isinstance(value, list):
            for position, record in enumerate(value):
                yield from _object_entries(document, record, (index, position))
        else:
            yield from _object_entries(document, value, (index,))


def from_harness(record: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The task's id and entry, if the record is in a harness's form rather than ours."""
    if record.keys() & {"violated", "reply", "spec"} or record.keys().isdisjoint(("id", "custom_id", "doc_id")):
        return None
    from .messages import harness_row

    return harness_row(record)


def _object_entries(document: Document, value: Any, path: KeyPath) -> Iterator[tuple[str | None, PlacedEntry]]:
    if not isinstance(value, dict):
        yield value.task_id if isinstance(value, Unreadable) else None, PlacedEntry(value, document, path)
        return
    _refuse_other_files(value, document.name)
    if found := from_harness(value):
        yield found[0], PlacedEntry(found[1], document, path)
        return
    task_id = value.get("id")
    if isinstance(task_id, str | int):
        repeated = sum(key == "id" for key, _ in pairs_of(value)) > 1
        yield None if repeated else str(task_id), PlacedEntry(value, document, path)
    elif value.keys() & {"id", "violated", "reply", "doc_id"}:
        yield None, PlacedEntry(value, document, path)
    else:
        for key, answer in pairs_of(value):
            yield key, PlacedEntry(answer, document, (*path, key))


def _gives_a_machine(value: dict[str, Any]) -> bool:
    """Whether its `spec` is an answer, and not a task's machine or a design's reference."""
    if STORIES.owns(str(value.get("id"))):
        return value.get("ask", "model") in MACHINE_ASKS
    if "ask" not in value:
        return "property" not in value
    return value["ask"] == "repair" or (value["ask"] == "model" and ("events" in value or "text" not in value))


def _refuse_other_files(value: dict[str, Any], name: str) -> None:
    """A row that a solver copied and added its verdict to is an answer. A row with the answer key is not."""
    is_answer = _gives_a_machine(value) or value.keys() & {"violated", "reply", "error"}
    is_row = "spec" in value and ("reachable_states" in value or not is_answer)
    is_design = value.get("ask") in MACHINE_ASKS and value.keys() & {"criteria", "text_file"} and "reply" not in value
    if is_row or is_design or ("summary" in value and "tasks" in value):
        message = "this is a task file, not a submission. Pass your solver's answers; a task file goes in `tasks`."
        raise InputError(message, name)
    if value.keys() >= {"per_task", "balanced_accuracy"} or value.keys() >= {"compared_by", "entries"}:
        raise InputError("this is a report, not a submission. Pass your solver's answers.", name)


def _require_same(task_id: str, first: PlacedEntry, second: PlacedEntry) -> None:
    if first.value == second.value:
        return
    lines = first.document.lines(first.path)[0], second.document.lines(second.path)[-1]
    elsewhere = "" if first.document is second.document else f" of {first.document.name}"
    message = f"{shorten(task_id)} has two different answers: here, and on line {lines[0]}{elsewhere}. Keep one."
    raise InputError(message, second.document.name, lines[1])
