"""Shrinks failures against real solvers."""

import time
from collections.abc import Collection, Hashable, Iterable, Sequence

from ..basics.causes import Cause
from ..basics.text import count
from ..report.result import Shrunk
from ..scoring.outcomes import Judgement, Outcome
from ..shrink.same_answers import needs_the_base, shrinker_for
from ..shrink.shrinker import Ask, Budget, Shrinker, failure_of, likeness
from ..system import console

_REPORT_EVERY_SECONDS = 2


def run_shrinker(shrinker: Shrinker) -> None:
    reported = time.monotonic()
    for _ in shrinker.steps():
        if time.monotonic() - reported > _REPORT_EVERY_SECONDS:
            console.err(f"Shrinking: {shrinker.best.task.size.full} after {count(shrinker.calls, 'call')}")
            reported = time.monotonic()


def shrunk_by(shrinker: Shrinker) -> Shrunk:
    return Shrunk(shrinker.original, shrinker.best, shrinker.is_flaky, shrinker.base_is_right)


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


def shrink_distinct(
    failures: Sequence[tuple[Judgement, Ask | None]], ask: Ask, budget: Budget, most: int, avoided: Collection[str] = ()
) -> list[Shrunk]:
    """Shrinks one failure after another, each with its base's solver if that matters. The seconds are for them all."""
    found: dict[Hashable, Shrunk] = {}
    deadline = time.monotonic() + budget.seconds
    possible = [(failed, ask_base) for failed, ask_base in failures if ask_base or not needs_the_base(failed)]
    for failed, ask_base in possible[: 2 * most]:
        if len(found) == most or (left := deadline - time.monotonic()) <= 0:
            break
        shrinker = shrinker_for(failed, ask, Budget(left / 2, budget.calls), ask_base, avoided)
        run_shrinker(shrinker)
        # A task that there was no time to shrink only looks different.
        if shrinker.is_finished or all(failure_of(each.small) != failure_of(failed) for each in found.values()):
            found.setdefault(likeness(shrinker.best), shrunk_by(shrinker))
    new = {failed.task.id for failed, ask_base in possible if ask_base}
    return sorted(found.values(), key=lambda each: (each.original.task.id not in new, each.small.task.size.rank))
