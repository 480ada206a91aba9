"""Is the head surely slower than the base? docs/check.md gives the method.

Each task gives one ratio of processor times, and the mean of their logarithms has a Student's t bound. Most tasks are
tiny, so their ratios measure only start-up and would drown a slower search. So there is a second estimate, from just
the tasks that take clearly longer than start-up, with each side's start-up taken off.
"""

from collections.abc import Mapping, Sequence
from math import exp, log, sqrt
from statistics import fmean, median, stdev
from typing import NamedTuple

from .gates import Gate

LEAST_TASKS = 5
_NORMAL_99 = 2.326348
_SHORTEST = 1e-4  # seconds; a clock may read 0
_NOISE_IN_DEVIATIONS, _NOISE_IN_START_UPS = 3, 0.1
_CLEAR_IN_NOISES = 5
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
    timings: Sequence[Timing]


class Speed(NamedTuple):
    estimate: Estimate
    timings: Sequence[Timing]  # of every task that both sides answered
    stats: Mapping[str, tuple[float | None, float | None]] = {}  # the solver's own totals: the base's and the head's
    was_repeated: bool = False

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


def _estimate(measure: str, timings: Sequence[Timing], start_ups: tuple[float, float], least: float) -> Estimate | None:
    if len(timings) < LEAST_TASKS:
        return None
    logs = [log(max(each.head - start_ups[1], least) / max(each.base - start_ups[0], least)) for each in timings]
    cuts = (0, min(int(_TRIMMED * len(logs)), (len(logs) - LEAST_TASKS) // 2))
    mean, margin = max((_trimmed_mean(logs, cut) for cut in cuts), key=lambda found: found[0] - found[1])
    return Estimate(exp(mean), exp(mean - margin), exp(mean + margin), measure, timings)


def _of_search(timings: Sequence[Timing]) -> Estimate | None:
    tiny = [each for each in timings if each.is_tiny]
    if len(tiny) < LEAST_TASKS:
        tiny = sorted(timings, key=lambda each: each.base + each.head)[: len(timings) // 4]
        start_ups = (0.0, 0.0)  # these tasks may hold real work, so they only show which others hold more
    else:
        start_ups = (median(each.base for each in tiny), median(each.head for each in tiny))
    if not tiny:
        return None
    means = [(each.base + each.head) / 2 for each in tiny]
    usual = median(means)
    deviation = median(abs(mean - usual) for mean in means)
    noise = max(_NOISE_IN_DEVIATIONS * deviation, _NOISE_IN_START_UPS * usual, _SHORTEST)
    # Chosen by both sides' times alike, so that the choice favours neither.
    clear = [
        each for each in timings if not each.is_tiny and (each.base + each.head) / 2 > usual + _CLEAR_IN_NOISES * noise
    ]
    return _estimate("search", clear, start_ups, noise)


def estimate_slowdown(timings: Sequence[Timing]) -> Estimate | None:
    """That of the search, unless whole runs are more surely slower. None with too few tasks."""
    whole, search = _estimate("whole runs", timings, (0, 0), _SHORTEST), _of_search(timings)
    if whole is None or search is None:
        return whole
    return whole if whole.lower_bound > max(1, search.lower_bound) else search


def describe_ratio(ratio: float, lower_bound: float, upper_bound: float, measure: str, tasks: int) -> str:
    subject = "the search takes" if measure == "search" else "whole runs take"
    interval = f"{lower_bound:.2f} to {upper_bound:.2f}, on {tasks:,} tasks"
    return f"{subject} {ratio:.2f} times as long as the base's ({interval})"


def slowdown_gate(speed: Speed, limit: float) -> Gate:
    found = speed.estimate
    passed = found.lower_bound <= limit
    message = f"{describe_ratio(*found[:4], len(found.timings))}; the limit is {limit:g}"
    message += (
        ""
        if not speed.was_repeated
        else ", and a second pass cleared an alarm"
        if passed
        else ", and a second pass agrees"
    )
    return Gate("max-slowdown", passed, message, brief=f"{found.ratio:.1f} times slower")
