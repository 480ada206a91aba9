"""Takes the new failures in turn, finds the lines behind each, and sees which other tasks those lines explain."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..basics.errors import Notice
from ..basics.text import count, shorten
from ..report.culprit import Culprit
from ..scoring.outcomes import Judgement
from ..solvers.solver import Solver
from ..system import console
from .change import Change
from .commits import Commits
from .excerpts import excerpts
from .hunt import Hunt
from .probes import Probe
from .units import Links
from .workbench import OutOfTime, Workbench

_MOST_CULPRITS, _MOST_MISSES = 3, 2
_SHARE_FOR_SEARCHING = 0.85  # of the time that is left; the rest is for confirming
_MOST_LINES = 200  # more than these locate nothing


class Target(NamedTuple):
    id: str  # of its task
    probe: Probe
    small: Judgement | None = None  # the shrunk failure that the probe runs, if it does
    is_slowdown: bool = False


class Locator:
    def __init__(
        self,
        change: Change,
        commits: Commits,
        bench: Workbench,
        has_uncommitted_changes: bool,
        full_build_seconds: float,
    ) -> None:
        self._change, self._links, self._commits, self._bench = change, Links(change), commits, bench
        self._has_uncommitted_changes, self._full_build_seconds = has_uncommitted_changes, full_build_seconds
        self.culprits: list[Culprit] = []
        self.notices: list[Notice] = []

    def run(self, targets: Sequence[Target], others: Mapping[str, Callable[[Solver], bool]]) -> None:
        """`others` tell whether a solver does as well as the base on each newly failing task."""
        waiting, unexplained, misses = list(targets), dict(others), 0
        while waiting and len(self.culprits) < _MOST_CULPRITS and misses < _MOST_MISSES:
            target = waiting.pop(0)
            console.err(
                f"Locating the cause of the {'slowdown' if target.is_slowdown else 'failure'} on {shorten(target.id)}"
            )
            hunt = Hunt(target.probe, self._change, self._links, self._commits, self._bench)
            culprit, fixed = self._locate(target, hunt)
            if culprit:
                self.culprits.append(culprit)
            else:
                misses += 1
            try:
                if culprit and fixed:
                    waiting = self._claim(culprit, fixed, waiting, unexplained)
                self._bench.seconds_left()
            except OutOfTime:
                return

    def _claim(
        self, culprit: Culprit, fixed: Solver, waiting: list[Target], unexplained: dict[str, Callable[[Solver], bool]]
    ) -> list[Target]:
        """Gives the culprit all that passes without it. The targets that are left still wait."""
        left = []
        for target in waiting:
            if target.small and target.probe.is_fixed(fixed):
                culprit.small_tasks.append(target.small.task.id)
            else:
                left.append(target)
        for task_id, passes in list(unexplained.items()):
            if passes(fixed):
                culprit.task_ids.append(task_id)
                del unexplained[task_id]
        return [target for target in left if target.small or target.is_slowdown or target.id in unexplained]

    def _locate(self, target: Target, hunt: Hunt) -> tuple[Culprit | None, Solver | None]:
        """With the solver that lacks those lines."""
        is_finished, fixed = False, None
        try:
            while True:
                reproduces = hunt.reproduces()
                why = f"a scratch copy of your change {'does not build' if reproduces is None else 'does not have it'}"
                if reproduces:
                    is_finished = self._search(hunt)
                    can_afford = 2 * self._full_build_seconds < self._bench.seconds_left()
                    if fixed := hunt.confirmed(from_scratch=can_afford):
                        break
                    why = "builds of the same files gave different answers"
                if self._bench.builds_everything:
                    self._note_miss(target, why)
                    return None, None
                self._bench.builds_everything = True  # the build may have kept an output that was out of date
        except OutOfTime:
            is_finished = is_finished and not self._bench.builds_everything
        shown = hunt.to_show()
        if len(shown) > _MOST_LINES or (not is_finished and len(hunt.cure) == len(self._change.edits)):
            why = f"it takes {count(len(shown), 'changed line')}" if is_finished else "the time ran out; raise `locate`"
            if hunt.first_bad:
                why += f". It first shows at commit {hunt.first_bad.sha[:7]}, {shorten(hunt.first_bad.subject)}"
            self._note_miss(target, why)
            return None, None
        culprit = Culprit(
            target.id,
            excerpts(self._change, shown, hunt.commit_of),
            task_ids=[] if target.small or target.is_slowdown or fixed else [target.id],
            small_tasks=[target.small.task.id] if target.small else [],
            is_slowdown=target.is_slowdown,
            is_finished=is_finished,
            is_joint=bool(hunt.partners),
            other_lines=len(hunt.cure | hunt.partners) - len(shown),
        )
        return culprit, fixed

    def _search(self, hunt: Hunt) -> bool:
        """False if it was cut short."""
        bench, deadline = self._bench, self._bench.deadline
        bench.deadline = time.monotonic() + _SHARE_FOR_SEARCHING * bench.seconds_left()
        try:
            with contextlib.suppress(OutOfTime):
                hunt.bisect(self._has_uncommitted_changes)
                hunt.find_cure()
                hunt.find_partners()
                return True
            return False
        finally:
            bench.deadline = deadline

    def _note_miss(self, target: Target, why: str) -> None:
        what = "slowdown" if target.is_slowdown else "failure"
        self.notices.append(Notice("notice", f"No lines were found for the {what} on {shorten(target.id)}: {why}."))
