"""What the summary, the terminal and the annotations say about a culprit."""

from collections.abc import Callable, Iterator
from urllib.parse import quote

from ..basics.text import count, for_log, printable, shorten
from .culprit import Culprit, Excerpt
from .markup import code, escape, fenced
from .result import Result

MOST_EXCERPTS = 5
_MOST_DIFF_LINES, _WIDEST_LINE = 30, 200
_UNCONFIRMED = (
    "The fault first appears with these lines. The time ran out before undoing them was seen to fix the whole change, "
    "so other lines may be at fault too. Raise `locate` to search further."
)


def position(excerpt: Excerpt) -> str:
    last = f"-{excerpt.end_line}" if excerpt.end_line > excerpt.start_line else ""
    return f"{shorten(excerpt.document.name, 200)}:{excerpt.start_line}{last}"


def title(culprit: Culprit, show: Callable[[str], str] = str) -> str:
    what = "slowdown" if culprit.is_slowdown else "failure"
    others = len(culprit.excerpts) - 1
    where = show(position(culprit.excerpts[0])) + (f" and {count(others, 'more place')}" if others else "")
    return f"The {what} comes from {where}" if culprit.is_finished else f"The {what} lies within {where}"


def _seen_without(culprit: Culprit, result: Result) -> str:
    if culprit.is_slowdown:
        return "most of the slowdown is gone from the tasks that were timed again"
    fixed, new = len(culprit.task_ids), sum(bool(finding.is_new) for finding in result.findings)
    tasks = ["the small task"] if culprit.small_tasks else []
    if fixed:
        some = f"at least {fixed:,}" if culprit.has_untried_tasks else f"{fixed:,}"
        share = f"{some if fixed < new else 'every one'} of the {new:,} newly failing tasks"
        tasks.append(share if new > 1 else "the newly failing task")
    seen = f"the solver {'answers as the base does' if result.files else 'is right again'} on {' and on '.join(tasks)}"
    is_only_small = not fixed and culprit.is_finished and not culprit.has_untried_tasks
    return f"{seen}, but on none of the full tasks" if is_only_small else seen


def effect(culprit: Culprit, result: Result) -> str:
    """What was seen when the lines were put back."""
    if not culprit.is_confirmed:
        return _UNCONFIRMED
    sentences = [f"With this undone, {_seen_without(culprit, result)}."]
    if culprit.is_joint:
        sentences.append("The failure shows when these edits are made together, so some of them may be harmless.")
    if culprit.other_lines:
        sentences.append(
            f"That took {count(culprit.other_lines, 'other line')} too, where code only moved or was renamed."
        )
    if culprit.first_bad and all(excerpt.commit != culprit.first_bad for excerpt in culprit.excerpts):
        sentences.append(f"The first commit with this fault is {culprit.first_bad[:7]}.")
    if not culprit.is_finished:
        sentences.append("The time ran out, so fewer lines may be enough. Raise `locate` to search further.")
    return " ".join(sentences)


def _diff(excerpt: Excerpt) -> list[str]:
    lines = [printable(shorten(line, _WIDEST_LINE)) for line in excerpt.diff[:_MOST_DIFF_LINES]]
    left_out = len(excerpt.diff) - len(lines)
    return [*lines, f"(and {count(left_out, 'more line')})"] if left_out else lines


def _more(culprit: Culprit) -> list[str]:
    left_out = len(culprit.excerpts) - MOST_EXCERPTS
    return [f"The JSON report has {count(left_out, 'more place')}."] if left_out > 0 else []


def render_culprit(culprit: Culprit, result: Result) -> str:
    lines = [f"{title(culprit)}:"]
    for excerpt in culprit.excerpts[:MOST_EXCERPTS]:
        commit = f", commit {excerpt.commit[:7]} ({shorten(excerpt.subject, 80)})" if excerpt.commit else ""
        lines += [f"  {position(excerpt)}{commit}", *(f"    {line}" for line in _diff(excerpt))]
    return "\n".join(map(for_log, [*lines, *(f"  {line}" for line in (*_more(culprit), effect(culprit, result)))]))


def culprit_blocks(culprit: Culprit, result: Result) -> Iterator[str]:
    yield f"### {title(culprit, code)}"
    for excerpt in culprit.excerpts[:MOST_EXCERPTS]:
        place = code(position(excerpt))
        if (url := result.context.blob_url) and excerpt.document.text:
            place = f"[{place}]({url}{quote(excerpt.document.name, errors='replace')}#L{excerpt.start_line})"
        commit = excerpt.commit and f", from commit {code(excerpt.commit[:7])}: {escape(shorten(excerpt.subject, 80))}"
        yield place + (commit or "")
        yield fenced("diff", "\n".join(_diff(excerpt)))
    yield from _more(culprit)
    yield effect(culprit, result)
