"""Shrinks failures against real solvers."""

import time
from collections.abc import Collection, Hashable, Iterable, Sequence

from ..basics.causes import Cause
from ..basics.text import count
from ..report.result import Shrunk
from ..scoring.outcomes import Judgement, Outcome
from ..shrink.failures import crash_site, failure_of, likeness
from ..shrink.same_answers import needs_the_base, shrinker_for
from ..shrink.shrinker import Ask, Budget, Shrinker
from ..suites import suite_of
from ..system import console

_REPORT_EVERY_SECONDS = 2


def run_shrinker(shrinker: Shrinker) -> None:
    reported = time.monotonic()
    for _ in shrinker.steps():
        if time.monotonic() - reported > _REPORT_EVERY_SECONDS:
            console.err(f"Shrinking: {shrinker.best.task.size.full} after {count(shrinker.calls, 'call')}")
            reported = time.monotonic()


def shrunk_by(shrinker: Shrinker) -> Shrunk:
    """A shape's advice is kept only while the task still has what that shape probes."""
    small, suite = shrinker.best, suite_of(shrinker.original.task.id)
    if (
        suite
        and small is not shrinker.original
        and not suite.generator().still_probes(small.task.shape, small.task.model)
    ):
        small = small._replace(task=small.task._replace(meta={}))
    return Shrunk(shrinker.original, small, shrinker.is_flaky, shrinker.base_is_right)


def explained(shrinker: Shrinker) -> Shrunk:
    return shrunk_by(shrinker)._replace(needs=shrinker.what_it_needs())


def shows_a_bug(judgement: Judgement) -> bool:
    """Giving up, running out of time and leaving out a proof may be mere limits."""
    if judgement.outcome is Outcome.UNANSWERED:
        return judgement.broke_down
    if judgement.outcome in (Outcome.UNPROVED, Outcome.UNCHECKED):
        return judgement.rejected_proof
    return not judgement.credited


def most_varied_first(failures: Iterable[Judgement]) -> list[Judgement]:
    """The smallest of each kind of failure first, then of each shape within a kind, then the rest."""
    seen: dict[Hashable, int] = {}

    def rank(each: Judgement) -> tuple[int, int]:
        kind, shape = failure_of(each), (failure_of(each), each.task.shape)
        seen[kind], seen[shape] = seen.get(kind, 0) + 1, seen.get(shape, 0) + 1
        return seen[shape], seen[kind]

    smallest = sorted(failures, key=lambda each: (each.task.size.rank, each.task.key.states or 0))
    return sorted(smallest, key=rank)


def one_of_each_limit(failures: Iterable[Judgement]) -> list[Judgement]:
    """The smallest task for each way of giving no answer. Each time-out takes long, so one is enough."""
    smallest: dict[Hashable, Judgement] = {}
    for each in most_varied_first(each for each in failures if not shows_a_bug(each) and each.cause != Cause.NOT_RUN):
        smallest.setdefault(failure_of(each), each)
    return list(smallest.values())


class DistinctFailures:
    """Shrinks one failure after another, each with its base's solver if that matters."""

    def __init__(self, failures: Sequence[tuple[Judgement, Ask | None]], most: int, avoided: Collection[str]) -> None:
        self._most, self._avoided = most, avoided
        self._waiting, sites = [], set()
        for failed, ask_base in failures:
            site = crash_site(failed)
            if (ask_base or not needs_the_base(failed)) and (site is None or site not in sites):
                self._waiting.append((failed, ask_base))
                sites.add(site)
        del self._waiting[2 * most :]
        self._new = {failed.task.id for failed, ask_base in self._waiting if ask_base}
        self._found: dict[Hashable, Shrunk] = {}
        self._current: Shrinker | None = None

    def shrink(self, ask: Ask, budget: Budget) -> list[Shrunk]:
        """The seconds are for them all."""
        deadline = time.monotonic() + budget.seconds
        while self._waiting and len(self._found) < self._most and (left := deadline - time.monotonic()) > 0:
            failed, ask_base = self._waiting[0]
            self._current = shrinker = shrinker_for(
                failed, ask, Budget(left / 2, budget.calls), ask_base, self._avoided
            )
            del self._waiting[0]
            run_shrinker(shrinker)
            # A task that there was no time to shrink only looks different.
            if (shrinker.is_finished or self._is_new_kind(failed)) and likeness(shrinker.best) not in self._found:
                self._found[likeness(shrinker.best)] = explained(shrinker)
        return self._in_order()

    def so_far(self) -> list[Shrunk]:
        """After an interrupt. With one of each kind that wasn't reached, as it was found."""
        unfinished = [Shrunk(failed, failed, False, False) for failed, _ in self._waiting]
        for each in [shrunk_by(self._current), *unfinished] if self._current else unfinished:
            if len(self._found) < self._most and self._is_new_kind(each.small):
                self._found[likeness(each.small)] = each
        return self._in_order()

    def _is_new_kind(self, failed: Judgement) -> bool:
        return all(failure_of(each.small) != failure_of(failed) for each in self._found.values())

    def _in_order(self) -> list[Shrunk]:
        return sorted(
            self._found.values(), key=lambda each: (each.original.task.id not in self._new, each.small.task.size.rank)
        )
