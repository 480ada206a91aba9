"""Workflow commands, which annotate a pull request and need no permission."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..basics.text import count, for_log, shorten
from ..scoring.outcomes import UNCREDITED
from . import possible_bugs
from .culprit_text import MOST_EXCERPTS, effect
from .result import Result

_PER_LEVEL = 10  # GitHub shows no more for one step


def annotation(level: str, message: str, **properties: object) -> str:
    def escaped(value: object) -> str:
        return for_log(shorten(str(value), 2000)).replace("%", "%25")

    written = [
        f"{key}={escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items() if value
    ]
    return f"::{level}{' ' if written else ''}{','.join(written)}::{escaped(message)}"


def _on_culprits(result: Result) -> Iterator[str]:
    """One for each place, however many tasks it broke."""
    for culprit, shrunk in result.diagnoses:
        if not culprit:
            continue
        failed = shrunk.small if shrunk else next((f.judgement for f in result.findings if f.culprit is culprit), None)
        what, example = "Slowdown", ""
        if failed:
            task = f"a task of {failed.task.size.brief}" if shrunk else shorten(failed.task.id)
            what, example = UNCREDITED[failed.outcome].title, f"On {task}: {failed.reason}. "
        for excerpt in culprit.excerpts[:MOST_EXCERPTS]:
            first, last = excerpt.lines_in_branch or (excerpt.start_line, excerpt.end_line)
            place = {"file": excerpt.document.name, "line": first, "endLine": last}
            yield annotation("error", example + effect(culprit, result), **place, title=f"{what}, from this change")


def render_annotations(result: Result) -> Iterator[str]:
    used: Counter[str] = Counter()
    if not result.passed:
        used["error"] += 1
        reason = "; ".join(gate.message for gate, _ in result.failures)
        yield annotation("error", reason, title="specforge: the gate failed")
    for line in islice(_on_culprits(result), _PER_LEVEL - used["error"]):
        used["error"] += 1
        yield line
    for notice in result.context.notices:
        used[notice.level] += 1
        yield annotation(notice.level, notice.message, title="specforge", file=notice.file)
    for task, bug in result.possible_bugs[: max(0, _PER_LEVEL - used["warning"])]:
        used["warning"] += 1
        source = result.place_at(bug.origin)
        title = possible_bugs.WORDING.title
        yield annotation(
            "warning", possible_bugs.message(task, bug), file=source.path, line=source.span.line, title=title
        )
    left_out = 0
    for finding in (finding for finding in result.itemised_findings if not finding.culprit):
        if used[finding.level] >= _PER_LEVEL:
            left_out += 1
            continue
        used[finding.level] += 1
        place = result.place(finding.judgement)
        position: dict[str, object] = {}
        if place:
            span = place.span
            position = {"file": place.path, "line": span.line, "endLine": span.end_line}
            if span.line == span.end_line:  # GitHub drops columns that cross lines
                position |= {"col": span.column, "endColumn": span.end_column}
        yield annotation(finding.level, finding.message, **position, title=finding.wording.title)
    if left_out:
        yield annotation(
            "notice", f"{count(left_out, 'more uncredited task')}: see the job summary.", title="specforge"
        )
