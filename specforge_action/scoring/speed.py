"""Is the head surely slower than the base? docs/check.md gives the method.

Each task gives one ratio of processor times, and the mean of their logarithms has a Student's t bound. Most tasks are
tiny, so their ratios measure only start-up and would drown a slower search. So there is a second estimate, from just
the tasks that take clearly longer than start-up, with each side's start-up taken off. A mean hides a few tasks
that have become many times slower, so each task is also judged alone.
"""

from collections.abc import Mapping, Sequence
from math import exp, inf, log, sqrt
from statistics import fmean, geometric_mean, median, stdev
from typing import NamedTuple

from ..basics.errors import Notice
from ..basics.text import count, listing, shorten
from .gates import Gate

LEAST_TASKS = 5
_NORMAL_99 = 2.326348
_SHORTEST = 1e-4  # seconds; a clock may read 0
_NOISE_IN_DEVIATIONS, _NOISE_IN_START_UPS = 3, 0.1
_CLEAR_IN_NOISES = 5
_FIXED_COST = 0.010  # seconds that each run may gain, as from linking one more library
_BLOW_UP_IN_LIMITS, _SHORTEST_SEARCH = 4, 0.005
_TOTAL_IN_LIMITS = 2
_TRIMMED = 0.2  # at each end, since one disturbed run can widen the plain interval enough to hide a slowdown


class Timing(NamedTuple):
    id: str
    base: float
    head: float
    is_tiny: bool  # so small that all its time is start-up


class Estimate(NamedTuple):
    ratio: float
    lower_bound: float  # one-sided, at 99%
    upper_bound: float
    measure: str  # "search" or "whole runs"
    timings: Sequence[Timing]  # a task that was run several times has one for each run

    @property
    def tasks(self) -> int:
        return len({each.id for each in self.timings})

    @property
    def added_seconds(self) -> float:
        return median(each.head - each.base for each in self.timings)

    @property
    def is_fixed_cost(self) -> bool:
        """A few milliseconds may double a tiny run, but no user would notice them."""
        return self.measure == "whole runs" and self.added_seconds <= _FIXED_COST

    def exceeds(self, limit: float) -> bool:
        return self.lower_bound > limit and not self.is_fixed_cost

    def describe(self) -> str:
        subject = "the search takes" if self.measure == "search" else "whole runs take"
        interval = f"{self.lower_bound:.2f} to {self.upper_bound:.2f}, on {count(self.tasks, 'task')}"
        return f"{subject} {self.ratio:.2f} times as long as the base's ({interval})"


class Growth(NamedTuple):
    """One of the solver's own figures, on one task."""

    id: str
    stat: str
    base: float
    head: float

    def ratio(self) -> float:
        return (self.head + 1) / (self.base + 1)  # so that neither a zero nor a few milliseconds comes first


class Speed(NamedTuple):
    estimate: Estimate
    timings: Sequence[Timing]  # of every task that both sides answered
    stats: Mapping[str, tuple[float | None, float | None]] = {}  # the solver's own totals: the base's and the head's
    earlier: Sequence[Estimate] = ()  # of the passes before the last
    blow_ups: Sequence[Timing] = ()  # that another run confirmed
    grown: Sequence[Growth] = ()

    def is_too_slow(self, limit: float) -> bool:
        return bool(self.blow_ups) or self.estimate.exceeds(limit)

    def slowed_most(self, most: int = 5) -> list[Timing]:
        slower = (each for each in self.timings if each.head > each.base)
        return sorted(slower, key=lambda each: each.base - each.head)[:most]


def _student_99(freedom: int) -> float:
    """By Cornish and Fisher's series, which is within 1% from four degrees of freedom on."""
    z = _NORMAL_99
    terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def _trimmed_mean(values: Sequence[float], cut: int) -> tuple[float, float]:
    """Without `cut` values at each end, and with Tukey and McLaughlin's margin, from the winsorised spread."""
    kept = sorted(values)[cut : len(values) - cut]
    spread = stdev([*kept, *[kept[0], kept[-1]] * cut])
    return fmean(kept), _student_99(len(kept) - 1) * spread * sqrt(len(values)) / len(kept)


class _StartUp(NamedTuple):
    base: float = 0.0
    head: float = 0.0
    noise: float = _SHORTEST
    long_from: float = inf  # a task that takes longer than this holds real work

    def ratio(self, timing: Timing, shortest: float = 0.0) -> float:
        """Of the times that are left without start-up."""
        least = max(self.noise, shortest)
        return max(timing.head - self.head, least) / max(timing.base - self.base, least)


def _start_up(timings: Sequence[Timing]) -> _StartUp:
    quick = [each for each in timings if each.is_tiny]
    if len(quick) >= LEAST_TASKS:
        base, head = median(each.base for each in quick), median(each.head for each in quick)
    elif quick := sorted(timings, key=lambda each: each.base + each.head)[: len(timings) // 4]:
        # These may hold real work, so they only show which others hold more, and any fixed cost that was added.
        base, head = 0.0, min(max(0.0, median(each.head - each.base for each in quick)), _FIXED_COST)
    else:
        return _StartUp()
    means = [(each.base + each.head) / 2 for each in quick]
    usual = median(means)
    deviation = median(abs(mean - usual) for mean in means)
    noise = max(_NOISE_IN_DEVIATIONS * deviation, _NOISE_IN_START_UPS * usual, _SHORTEST)
    return _StartUp(base, head, noise, usual + _CLEAR_IN_NOISES * noise)


def long_tasks(timings: Sequence[Timing]) -> list[Timing]:
    """Chosen by both sides' times alike, so that the choice favours neither."""
    long_from = _start_up(timings).long_from
    return [each for each in timings if not each.is_tiny and (each.base + each.head) / 2 > long_from]


def _estimate(measure: str, timings: Sequence[Timing], start_up: _StartUp) -> Estimate | None:
    if len(timings) < LEAST_TASKS:
        return None
    logs = [log(start_up.ratio(each)) for each in timings]
    cuts = (0, min(int(_TRIMMED * len(logs)), (len(logs) - LEAST_TASKS) // 2))
    mean, margin = max((_trimmed_mean(logs, cut) for cut in cuts), key=lambda found: found[0] - found[1])
    return Estimate(exp(mean), exp(mean - margin), exp(mean + margin), measure, timings)


def estimate_slowdown(timings: Sequence[Timing]) -> Estimate | None:
    """That of the search, unless whole runs give stronger evidence of a slowdown. None with too few tasks."""
    whole = _estimate("whole runs", timings, _StartUp())
    search = _estimate("search", long_tasks(timings), _start_up(timings))
    if whole is None or search is None:
        return whole
    if whole.is_fixed_cost and search.lower_bound > 1:
        return search
    return whole if whole.lower_bound > max(1, search.lower_bound) else search


def seems_slower(timings: Sequence[Timing], limit: float) -> bool:
    """Whether either measure is half-way to the limit, however few tasks or much noise it rests on."""
    if not (whole := _estimate("whole runs", timings, _StartUp())):
        return False
    start_up, half_way = _start_up(timings), sqrt(limit)
    searches = [start_up.ratio(each) for each in long_tasks(timings)]
    is_search_slower = bool(searches) and max(geometric_mean(searches), median(searches)) > half_way
    return is_search_slower or (whole.ratio > half_way and not whole.is_fixed_cost)


def blow_ups(timings: Sequence[Timing], limit: float) -> list[Timing]:
    """The runs that are each far past the limit, with the most time lost first."""
    start_up = _start_up(timings)
    found = [each for each in timings if start_up.ratio(each, _SHORTEST_SEARCH) > _BLOW_UP_IN_LIMITS * limit]
    return sorted(found, key=lambda each: each.base - each.head)


def total_time_notices(speed: Speed, limit: float) -> list[Notice]:
    """A few long tasks may hold most of the time, though none of them blows up."""
    base, head = sum(each.base for each in speed.timings), sum(each.head for each in speed.timings)
    if speed.is_too_slow(limit) or head - _FIXED_COST * len(speed.timings) <= _TOTAL_IN_LIMITS * limit * base:
        return []
    worst = listing((shorten(each.id) for each in speed.slowed_most(3)), 3)
    return [Notice("warning", f"Total processor time grew from {base:.2f} s to {head:.2f} s, most of all on {worst}.")]


def slowdown_gate(speed: Speed, limit: float) -> Gate:
    found = speed.estimate
    if speed.blow_ups and not found.exceeds(limit):
        return _blow_up_gate(speed.blow_ups)
    message = f"{found.describe()}; the limit is {limit:g}"
    if found.exceeds(limit):
        message += ", and a second pass agrees" if speed.earlier else ""
    elif found.lower_bound > limit:
        message += f", but {1000 * found.added_seconds:.1f} ms more for each run is too little to count"
    elif any(each.exceeds(limit) for each in speed.earlier):
        message += ", and a second pass cleared an alarm"
    return Gate("max-slowdown", not found.exceeds(limit), message, brief=f"{found.ratio:.1f} times slower")


def _blow_up_gate(blown: Sequence[Timing]) -> Gate:
    ratio = sum(each.head for each in blown) / max(sum(each.base for each in blown), _SHORTEST)
    times = listing((f"{shorten(each.id)} ({each.base:.3f} s to {each.head:.3f} s)" for each in blown), 3)
    brief = f"{ratio:.0f} times slower on {count(len(blown), 'task')}"
    return Gate("max-slowdown", False, f"the solver is {brief}, and a second run agrees: {times}", brief=brief)
