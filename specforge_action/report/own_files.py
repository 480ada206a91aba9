"""What a report says about the user's own files."""

import json
import os
from collections.abc import Iterator

from ..basics.text import count, for_log, json_for_log
from ..scoring.outcomes import Judgement
from ..scoring.own_files import GROUPS
from .markup import code, fenced, table
from .result import Result

_MOST_ROWS = 20


def label_row(judgement: Judgement) -> str:
    """It states that the solver's verdict on a file is the right one."""
    path = os.path.relpath(judgement.task.path or "").replace(os.sep, "/")
    return json_for_log(json.dumps({"id": judgement.task.id, "file": path, "violated": judgement.answer.violated}))


def rows_to_paste(result: Result) -> list[str]:
    changed = result.comparison.changed_verdicts if result.comparison else []
    return [label_row(each) for each in changed if each.task.path][:_MOST_ROWS]


def labels_file(result: Result) -> tuple[str, str]:
    """Where such rows go, and what else that takes."""
    if folder := result.context.kept_tasks.rstrip("/"):
        return f"{folder}/labels.jsonl", ""
    return "labels.jsonl", ", and name that file in `extra-tasks`"


def render_rows_to_paste(result: Result) -> list[str]:
    rows, (path, also) = rows_to_paste(result), labels_file(result)
    how = for_log(f"If a verdict changed because you fixed a bug, add its row to {path}{also}:")
    return ["", how, *rows] if rows else []


def file_blocks(result: Result) -> Iterator[str]:
    if not result.files:
        return
    yield "### What is known about your files"
    known = "No evidence is checked for your own files."
    if result.unlabelled_files:
        known += " A file with no label earns no credit: the same verdict as the base may be wrong on both sides."
    yield known
    yield table(
        ("Files", "Result"), ((f"{size:,}", GROUPS[group].capitalize()) for group, size in result.files.items() if size)
    )
    if rows := rows_to_paste(result):
        path, also = labels_file(result)
        left_out = result.files["changed_verdict"] - len(rows)
        yield f"**If a verdict changed because you fixed a bug,** add its row to {code(path)}{also}:"
        yield fenced("json", "\n".join(rows))
        if left_out > 0:
            yield f"Left out: {count(left_out, 'more row')}. The JSON report lists every changed verdict."
