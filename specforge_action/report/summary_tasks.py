"""The part of the summary that lists tasks: uncredited ones by cause, then those that newly pass."""

import html
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from ..basics.text import count, printable, shorten
from ..scoring.comparison import Comparison
from ..scoring.outcomes import Judgement, Outcome
from .culprit_text import position
from .markup import code, diagram, escape, folded, steps_table, table
from .result import Finding, Result

_TRACES = 3
_TABLE_STEPS, _DIAGRAM_STEPS = 8, 4
_OPEN_ROWS = 8
_TASKS_IN_A_ROW = 10
_MOST_CRITERIA = 20


class TaskSections:
    def __init__(self, result: Result, room: int) -> None:
        """`room` is the number of tasks that may be named."""
        self.result = result
        self.room = room
        self.traces = 0 if result.shrunk else min(_TRACES, room)

    def flipped(self, comparison: Comparison) -> Iterator[str]:
        shown = comparison.newly_passing[: min(50, self.room)]
        new = [finding for finding in self.result.findings if finding.is_new]
        for culprit in self.result.located.culprits:
            if own := [finding.judgement for finding in new if finding.culprit is culprit][: self.room]:
                self.room -= len(own)
                place = html.escape(printable(position(culprit.excerpts[0])))
                title = f"{count(len(culprit.task_ids), 'task')} that {place} broke"
                yield folded(title, table(("Task", "Reason"), self._rows(own, with_hints=False)))
        yield from self.section("Newly failing", [finding for finding in new if not finding.culprit])
        if passing := len(comparison.newly_passing):
            rest = f" (left out: {passing - len(shown):,} more)" if len(shown) < passing else ""
            yield f"### Newly passing ({passing:,})"
            yield ", ".join(map(self.link, shown)) + rest

    def remaining(self) -> Iterator[str]:
        for title, is_new in (("Uncredited tasks", None), ("Uncredited at the base too", False)):
            yield from self.section(title, [finding for finding in self.result.findings if finding.is_new is is_new])

    def link(self, judgement: Judgement) -> str:
        name, place = code(shorten(judgement.task.id)), self.result.place(judgement)
        return (
            f"[{name}]({self.result.context.blob_url}{quote(place.path, errors='replace')}#L{place.span.line})"
            if place and (self.result.context.paths or judgement.origins)
            else name
        )

    def section(self, title: str, findings: Sequence[Finding]) -> Iterator[str]:
        if not findings:
            return
        yield f"### {title} ({len(findings):,})"
        groups: dict[tuple[str, str], list[Finding]] = {}
        for finding in findings:
            groups.setdefault((finding.wording.title, finding.judgement.cause), []).append(finding)
        left_out = len(findings)
        for index, ((heading, cause), group) in enumerate(groups.items()):
            # Each cause gets its share, so that a common one can't crowd out a rare one.
            shown = [each.judgement for each in group[: min(self.room, max(1, self.room // (len(groups) - index)))]]
            if not shown:
                break
            self.room -= len(shown)
            left_out -= len(shown)
            mark = "❌" if group[0].fails_gate else "⚠️"
            yield f"#### {mark} {heading}: {escape(cause)} ({count(len(group), 'task')})"
            yield from self._reasons(shown)
            yield from [escape(shown[0].advice)] if shown[0].outcome is Outcome.UNANSWERED else []
            yield from self._traces(shown, max(1, self.traces - (len(groups) - index - 1)))
        if left_out:
            yield f"Left out: {count(left_out, 'more task')}. The JSON report lists every one."

    def _rows(self, judgements: list[Judgement], with_hints: bool = True) -> list[tuple[str, str]]:
        by_reason: dict[str, list[str]] = {}
        itemised = (
            item.judgement for each in judgements for item in Finding(each, False, None).itemised()[:_MOST_CRITERIA]
        )
        for judgement in itemised:
            reason = ". ".join(filter(None, (shorten(judgement.reason, 700), judgement.hint if with_hints else "")))
            by_reason.setdefault(reason, []).append(self.link(judgement))
        return [
            (" ".join(links[start : start + _TASKS_IN_A_ROW]), escape(reason))
            for reason, links in by_reason.items()
            for start in range(0, len(links), _TASKS_IN_A_ROW)
        ]

    def _reasons(self, judgements: list[Judgement]) -> Iterator[str]:
        rows = self._rows(judgements)
        yield table(("Task", "Reason"), rows[:_OPEN_ROWS])
        if len(rows) > _OPEN_ROWS:
            yield folded("More with this cause", table(("Task", "Reason"), rows[_OPEN_ROWS:]))

    def _traces(self, judgements: list[Judgement], most: int) -> Iterator[str]:
        drawn: set[str] = set()
        for judgement in judgements:
            if not self.traces or len(drawn) == most:
                return
            check = judgement.counterexample or judgement.check
            if not check or not check.steps or judgement.reason in drawn:
                continue
            drawn.add(judgement.reason)
            self.traces -= 1
            rows = check.steps.rows(_TABLE_STEPS)
            skipped = f", from step {rows[0].number:,}" if rows[0].number else ""
            yield f"{_title_of_steps(judgement)} of {self.link(judgement)}{skipped}:"
            yield steps_table(check.steps.columns, rows)
            if origins := judgement.origins if judgement.counterexample else ():
                place = self.result.place_at(origins[-1])
                yield f"The last step's rule is on line {place.span.line} of {code(shorten(place.path, 200))}."
            if len(rows) > 1 and check.steps.is_chain:
                yield diagram(rows[-_DIAGRAM_STEPS:])


def _title_of_steps(judgement: Judgement) -> str:
    if judgement.counterexample:
        return "The missed counterexample"
    if judgement.answer.spec is not None:
        return "The run that refutes the machine"
    return "The trace" if judgement.answer.violated else "What breaks the proof"
