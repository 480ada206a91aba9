"""The logs of Inspect and of lm-eval. One log may hold several runs: Inspect's epochs, or lm-eval's repeats."""

import contextlib
import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..basics.causes import Cause, Failure
from ..basics.errors import InputError
from ..basics.limits import FILE_BYTES
from ..basics.text import shorten, show
from ..basics.unreadable import KeyPath
from ..documents.document import Document
from ..documents.read import read_document
from .answer import has_answer, read_answer
from .messages import entry_of

_SET_KEYS = ("suite", "seed", "n", "difficulty", "view", "ask")
_SAMPLING_KEYS = ("temperature", "top_p", "max_tokens", "reasoning_effort", "reasoning_tokens", "system_message")
_PROMPT_END = 200  # characters; all that matters of a prompt is whether it opens the reasoning
_CONVERT = "Convert it with `inspect log convert --to json --output-dir logs FILE`"


class LoggedRun(NamedTuple):
    entries: dict[str, tuple[Any, KeyPath]]  # by task id, each with its place
    meta: dict[str, Any]


def runs_in(document: Document) -> list[LoggedRun]:
    """None at all if it is no such log."""
    values = document.values
    try:
        if len(values) == 1 and isinstance(values[0], dict) and values[0].keys() >= {"eval", "status"}:
            return _inspect_runs(values[0], document.name)
        rows = list(_rows(values))
        if rows and all(
            isinstance(row, dict) and row.keys() >= {"doc", "resps"} and "id" in row["doc"] for _, row in rows
        ):
            return _lm_eval_runs(rows, document)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"this looks like a harness's log, but can't be read as one ({shorten(repr(error))}).", document.name
        ) from None
    return []


def _rows(values: list[Any]) -> Iterator[tuple[KeyPath, Any]]:
    for index, value in enumerate(values):
        if isinstance(value, list):
            yield from (((index, at), row) for at, row in enumerate(value))
        else:
            yield (index,), value


def unzipped_log(data: bytes, name: str) -> Document:
    """Inspect's own format, as the JSON log that it stands for. Only what scoring reads is kept."""
    try:
        with contextlib.suppress(ImportError):
            import zipfile_zstd  # noqa: F401 (Inspect brings it, and before Python 3.14 `zipfile` needs it)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:

            def member(path: str) -> Any:
                with archive.open(path) as file:
                    return json.loads(file.read(FILE_BYTES))

            names = sorted(set(archive.namelist()))
            is_finished = "header.json" in names
            log = member("header.json") if is_finished else {**member("_journal/start.json"), "status": "started"}
            samples = (member(path) for path in names if path.startswith("samples/"))
            keys = ("id", "epoch", "output", "error", "model_usage")
            log["samples"] = [{key: sample.get(key) for key in keys} for sample in samples]
    except NotImplementedError:
        raise InputError(
            f"reading this Inspect log needs inspect-ai, which isn't installed here. {_CONVERT}.", name
        ) from None
    except Exception:  # each kind of compression has errors of its own
        raise InputError(
            "this is a zip file, but no Inspect log that can be read. Unpack your answers.", name
        ) from None
    return read_document(json.dumps(log).encode(), name)


def _inspect_runs(log: dict[str, Any], name: str) -> list[LoggedRun]:
    if log["status"] != "success":
        fix = "Finish it with `inspect eval-retry`"
        raise InputError(f"this Inspect log has the status {show(log['status'])}, so there is no score. {fix}.", name)
    if not log.get("samples"):
        raise InputError("this Inspect log holds no samples. Run it again without --no-log-samples.", name)
    about, runs = log["eval"], dict[int, LoggedRun]()
    asked = about.get("task_args") or {} if str(about.get("task")).endswith("specforge") else {}
    config = (about.get("model_generate_config") or {}) | ((log.get("plan") or {}).get("config") or {})
    set_keys = () if asked.get("tasks") else _SET_KEYS  # beside task files, the others are unused defaults
    meta = {key: asked[key] for key in set_keys if asked.get(key) is not None} | {
        "solver_name": about.get("model"),
        "sampling": {key: config[key] for key in _SAMPLING_KEYS if config.get(key) is not None}
        | ({"require_proofs": True} if asked.get("require_proofs") else {}),
    }
    for at, sample in enumerate(log["samples"]):
        tokens = {"prompt_tokens": 0, "completion_tokens": 0}
        run = runs.setdefault(sample["epoch"], LoggedRun({}, meta | {"tokens": tokens}))
        run.entries[str(sample["id"])] = _inspect_entry(sample), (0, "samples", at)
        for usage in (sample.get("model_usage") or {}).values():
            run.meta["tokens"]["prompt_tokens"] += usage["input_tokens"]
            run.meta["tokens"]["completion_tokens"] += usage["output_tokens"]
    return [runs[epoch] for epoch in sorted(runs)]


def _inspect_entry(sample: dict[str, Any]) -> dict[str, Any]:
    if error := sample.get("error"):
        return Failure(Cause.SERVER_ERROR, shorten(str(error["message"]), 300)).entry()
    output = sample.get("output") or {}
    return entry_of(output) if output.get("choices") else {"reply": ""}


def _lm_eval_runs(rows: list[tuple[KeyPath, Any]], document: Document) -> list[LoggedRun]:
    """It has a row for each of a task's filters, all with the same raw replies."""
    runs: list[LoggedRun] = []
    replies_by_id: dict[str, list[Any]] = {}
    for path, row in rows:
        task_id, replies = str(row["doc"]["id"]), _flattened(row["resps"])
        if replies_by_id.setdefault(task_id, replies) != replies:
            problem = f"{shorten(task_id)} has two different answers. Keep one run's rows in a file."
            raise InputError(problem, document.name, document.span(path).line)
        runs += [LoggedRun({}, {}) for _ in range(len(replies) - len(runs))]
        for run, reply in zip(runs, replies, strict=False):
            known = run.entries.get(task_id)
            if known is None or not has_answer(known[0]):
                run.entries[task_id] = _lm_eval_entry(row, reply, is_only_reply=len(replies) == 1), path
    return runs


def _flattened(value: Any) -> list[Any]:
    return [each for part in value for each in _flattened(part)] if isinstance(value, list) else [value]


def _lm_eval_entry(row: dict[str, Any], reply: Any, is_only_reply: bool) -> dict[str, Any]:
    """The model's own words come first. A filter counts only where it made an answer of a whole reply that had none."""
    if reply is None:
        return Failure(Cause.SERVER_ERROR, "the log has no reply to this request").entry()
    arguments = row.get("arguments")
    prompt = arguments.get("gen_args_0", {}).get("arg_0") if isinstance(arguments, dict) else None
    entry = entry_of(reply) | ({"prompt": prompt[-_PROMPT_END:]} if isinstance(prompt, str) else {})
    entry |= {"finish_reason": row["finish_reason"]} if "finish_reason" in row else {}
    may_hold_a_draft = "{" in str(entry.get("reply"))
    if is_only_reply and not may_hold_a_draft and read_answer(entry).cause is Cause.NO_ANSWER_IN_REPLY:
        filtered = ({"reply": each} for each in _flattened(row.get("filtered_resps")))
        return next(filter(has_answer, filtered), entry)
    return entry
