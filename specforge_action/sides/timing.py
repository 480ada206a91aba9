"""Times the two sides, and runs them again wherever the head seems slower."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil

from ..scoring.speed import Speed, Timing, blow_ups, estimate_slowdown, long_tasks, seems_slower
from ..solvers.solver import Solved
from ..solvers.solving import stat_totals
from ..submission.answer import read_answer
from ..task import Problem, Task
from .growth import grown_stats

RunBoth = Callable[[Sequence[Problem], str], tuple[list[Solved], list[Solved]]]

_OTHER_TASKS = 60  # in a later pass, to measure start-up
_LEAST_RUNS = 8  # of the long tasks in a later pass; a shard may have only one or two
_MOST_BLOW_UPS = 5  # to run again, since each may be slow


def measure_speed(
    tasks: Sequence[Task], head: Mapping[str, Solved], base: Mapping[str, Solved], run: RunBoth, limit: float | None
) -> Speed | None:
    """The first pass only raises a suspicion, since the sides ran at different times. Two in a row must agree."""
    by_id = {task.id: task for task in tasks}
    timings = _timings(by_id, head.values(), base.values())
    estimates, blown = [estimate_slowdown(timings)], []
    if limit is not None:
        is_suspect, blown = seems_slower(timings, limit), blow_ups(timings, limit)[:_MOST_BLOW_UPS]
        if is_suspect or blown:
            problems = [by_id[each].problem for each in _to_run_again(timings, blown, is_suspect)]
            again = _timings(by_id, *run(problems, "Confirming the slowdown"))
            suspects, blown = blown, _confirmed(blown, again, limit)
            timings = _without_warming_up(timings, {*suspects} - {*blown}, again)
            if again and (is_suspect or estimates[0] is None):
                estimates.append(estimate_slowdown(again))
            if not blown and [bool(each and each.exceeds(limit)) for each in estimates] == [False, True]:
                estimates.append(estimate_slowdown(_timings(by_id, *run(problems, "Confirming it once more"))))
    known = [each for each in estimates if each]
    if not known:
        return None
    before, after = (stat_totals(side[each.id] for each in timings) for side in (base, head))
    stats = {name: (before.get(name), after.get(name)) for name in after | before}
    grown = grown_stats([each.id for each in timings], head, base)
    return Speed(known[-1], timings, stats, known[:-1], blown, grown)


def _to_run_again(timings: Sequence[Timing], blown: Sequence[Timing], is_suspect: bool) -> list[str]:
    suspects = list(dict.fromkeys(each.id for each in (*blown, *(long_tasks(timings) if is_suspect else ()))))
    others = [each.id for each in timings if each.id not in suspects and (is_suspect or each.is_tiny)]
    needs_estimate = is_suspect or estimate_slowdown(timings) is None
    repeats = ceil(_LEAST_RUNS / len(suspects)) if suspects and needs_estimate else 1
    return suspects * repeats + others[:_OTHER_TASKS]


def _confirmed(blown: Sequence[Timing], again: Sequence[Timing], limit: float) -> list[Timing]:
    """Those that blew up in every run. One that gave no right answer this time hasn't been cleared."""
    still = set(blow_ups(again, limit))
    return [first for first in blown if all(each in still for each in again if each.id == first.id)]


def _without_warming_up(timings: list[Timing], cleared: set[Timing], again: Sequence[Timing]) -> list[Timing]:
    """A solver that compiles itself, or fills a cache, is slow only on its first tasks. Those get their later times."""
    latest = {each.id: each for each in again}
    first, rest = timings[:_MOST_BLOW_UPS], timings[_MOST_BLOW_UPS:]
    return [latest[each.id] if each in cleared else each for each in first] + rest


def _timings(tasks: Mapping[str, Task], head: Iterable[Solved], base: Iterable[Solved]) -> list[Timing]:
    """Only where both verdicts are right, or agree on a task with no label. A search that stops too soon is quick."""

    def is_right(solved: Solved) -> bool:
        expected = tasks[solved.id].key.expected
        return expected is not None and read_answer(solved.entry).violated is expected

    def is_tiny(task: Task) -> bool:
        return task.kind.is_tiny(task.model, task.key)

    at_base: dict[str, list[float]] = {}
    for solved in filter(is_right, base):
        at_base.setdefault(solved.id, []).append(solved.cpu_seconds)
    return [
        Timing(solved.id, at_base[solved.id].pop(), solved.cpu_seconds, is_tiny(tasks[solved.id]))
        for solved in filter(is_right, head)
        if at_base.get(solved.id)
    ]
