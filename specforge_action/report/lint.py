"""What `audit` says about designs and policies."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..basics.text import count, shorten
from ..kinds.remarks import Remark

Linted = Mapping[str, Sequence[Remark]]  # by task id


def lint_rows(linted: Linted) -> list[dict[str, Any]]:
    return [
        {
            "id": task_id,
            "level": remark.level,
            "rule": remark.rule,
            "message": remark.message,
            "path": remark.origin.path,
            "line": remark.origin.span.line,
            **remark.details,
        }
        for task_id, remarks in linted.items()
        for remark in remarks
    ]


def lint_lines(linted: Linted) -> Iterator[str]:
    for task_id, remarks in linted.items():
        if remarks:
            yield from ("", f"Task {shorten(task_id)}:")
        yield from (f"- {each.level} ({each.rule}), {each.origin}: {each.message}." for each in remarks)
    if linted:
        levels = Counter(remark.level for remarks in linted.values() for remark in remarks)
        totals = f"{count(levels['error'], 'error')} and {count(levels['warning'], 'warning')}"
        yield from ("", f"The lint of {count(len(linted), 'task')} found {totals}.")
