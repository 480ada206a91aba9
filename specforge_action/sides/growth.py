"""Costs other than processor time that have grown. They are shown or warned of, and never gate."""

from collections.abc import Callable, Mapping, Sequence

from ..basics.errors import Notice
from ..basics.limits import MIB
from ..basics.text import count, listing, shorten
from ..scoring.speed import Growth
from ..solvers.solver import Solved
from ..system.processes import own_peak_bytes

Answers = Mapping[str, Solved]

_MANY_TIMES = 4
_LEAST_ADDED_SECONDS, _LEAST_ADDED_BYTES = 1.0, 64 * MIB
_LEAST_STAT_GROWTH, _MOST_STATS = 1.1, 5


def grown_stats(ids: Sequence[str], head: Answers, base: Answers) -> list[Growth]:
    """The tasks on which one of the solver's own figures grew most, each with that figure."""
    grown = []
    for task_id in ids:
        before, after = base[task_id].stats, head[task_id].stats
        own = [Growth(task_id, name, before[name], after[name]) for name in after if before.get(name, -1) >= 0]
        if own:
            grown.append(max(own, key=Growth.ratio))
    ranked = sorted((each for each in grown if each.ratio() >= _LEAST_STAT_GROWTH), key=Growth.ratio, reverse=True)
    return ranked[:_MOST_STATS]


def _has_grown(before: float, after: float, least_added: float) -> bool:
    return after > _MANY_TIMES * before and after - before > least_added


def waiting_notices(ids: Sequence[str], head: Answers, base: Answers) -> list[Notice]:
    """For time on the clock that processor time doesn't explain: a lock, a poll, or work done in a server."""

    def waits(tasks: Sequence[str]) -> bool:
        before, after = (sum(side[each].seconds for each in tasks) for side in (base, head))
        more_work = sum(head[each].cpu_seconds - base[each].cpu_seconds for each in tasks)
        return _has_grown(before, after, _LEAST_ADDED_SECONDS) and more_work < (after - before) / 2

    if waits(ids):
        waiting = [each for each in ids if _has_grown(base[each].seconds, head[each].seconds, 0)]
    else:
        waiting = [each for each in ids if waits([each])]
    if not waiting:
        return []
    before, after = (sum(side[each].seconds for each in waiting) for side in (base, head))
    worst = sorted(waiting, key=lambda each: base[each].seconds - head[each].seconds)
    message = (
        f"Time on the clock grew from {before:.2f} s to {after:.2f} s on {count(len(waiting), 'task')}: "
        f"{listing(map(shorten, worst), 3)}. The speed gate counts only processor time, so look for waiting."
    )
    return [Notice("warning", message)]


def memory_notices(
    ids: Sequence[str], head: Answers, base: Answers, exact_base_peak: Callable[[str], int | None]
) -> list[Notice]:
    """The system reports our own size as the peak of a smaller program, so the base's is measured again."""
    if not ids:
        return []
    worst = max(ids, key=lambda each: head[each].peak_bytes / max(1, base[each].peak_bytes))
    before, after = base[worst].peak_bytes, head[worst].peak_bytes
    if after <= own_peak_bytes():
        return []
    if before <= own_peak_bytes():
        before = exact_base_peak(worst) or before
    if not _has_grown(before, after, _LEAST_ADDED_BYTES):
        return []
    message = f"Peak memory grew from {before / MIB:,.0f} MiB to {after / MIB:,.0f} MiB on {shorten(worst)}."
    return [Notice("warning", f"{message} Set `memory` to fail a solver that needs too much.")]
