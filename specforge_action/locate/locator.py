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
from .inquiry import Inquiry
from .probes import Probe
from .workbench import OutOfTime, Workbench

_MOST_CULPRITS, _MOST_MISSES = 3, 2
_SHARE_FOR_SEARCHING = 0.85  # of the time that is left; the rest is for confirming
_MOST_LINES = 200  # more than these locate nothing


class Target(NamedTuple):
    id: str  # of its task
    probe: Probe
    small: Judgement | None = None  # the shrunk failure that the probe runs, if it does
    is_slowdown: bool = False

    @property
    def name(self) -> str:
        return f"the {'slowdown' if self.is_slowdown else 'failure'} on {shorten(self.id)}"


class Locator:
    def __init__(self, change: Change, commits: Commits, bench: Workbench, full_build_seconds: float) -> None:
        self._change, self._commits, self._bench, self._full_build_seconds = change, commits, bench, full_build_seconds
        self.culprits: list[Culprit] = []
        self.notices: list[Notice] = []

    def run(self, targets: Sequence[Target], others: Mapping[str, Callable[[Solver], bool]]) -> None:
        """`others` tell whether a solver does as well as the base on each newly failing task."""
        waiting, unexplained, misses = list(targets), dict(others), 0
        while waiting and len(self.culprits) < _MOST_CULPRITS and misses < _MOST_MISSES:
            target = waiting.pop(0)
            console.err(f"Locating the cause of {target.name}")
            culprit, fixed = self._locate(target)
            known = {excerpt.place for each in self.culprits for excerpt in each.excerpts}
            if culprit and not known.issuperset(excerpt.place for excerpt in culprit.excerpts):
                self.culprits.append(culprit)
            else:  # a task that two known bugs break shows nothing new
                misses += 1
            try:
                if culprit and fixed:
                    waiting = _claim(culprit, fixed, waiting, unexplained)
                self._bench.seconds_left()
            except OutOfTime:
                self.culprits = [each._replace(has_untried_tasks=each is culprit) for each in self.culprits]
                return

    def _locate(self, target: Target) -> tuple[Culprit | None, Solver | None]:
        """With the solver that lacks those lines."""
        inquiry, fixed, is_finished, why = None, None, False, ""
        with contextlib.suppress(OutOfTime):
            while not fixed:
                inquiry, head = None, self._bench.solver_of(self._change.after)
                why = f"a scratch copy of your change {'does not have it' if head else 'does not build'}"
                if head and target.probe.reproduces(head):
                    inquiry = Inquiry(target.probe, self._change, self._commits, self._bench)
                    is_finished, fixed = self._pursue(inquiry)
                    why = "builds of the same files gave different answers"
                if not fixed and self._bench.builds_everything:
                    self._note_miss(target, why)
                    return None, None
                self._bench.builds_everything |= not fixed  # the build may have kept an output that was out of date
        excerpts = inquiry.excerpts() if inquiry and (is_finished or inquiry.has_narrowed) else []
        lines = sum(each.end_line - each.start_line + 1 for each in excerpts)
        if not inquiry or not 0 < lines <= _MOST_LINES:
            why = f"it takes {count(lines, 'changed line')}" if is_finished else "the time ran out; raise `locate`"
            if inquiry and inquiry.first_bad:
                why += f". It first shows at commit {inquiry.first_bad.sha[:7]}, {shorten(inquiry.first_bad.subject)}"
            self._note_miss(target, why)
            return None, None
        culprit = Culprit(
            target.id,
            excerpts,
            task_ids=[] if target.small or target.is_slowdown else [target.id],
            small_tasks=[target.small.task.id] if target.small else [],
            is_slowdown=target.is_slowdown,
            is_finished=is_finished and fixed is not None,
            is_confirmed=fixed is not None or inquiry.was_tried_in_head,
            is_joint=inquiry.is_joint,
            other_lines=inquiry.hidden_lines,
            first_bad=inquiry.first_bad.sha if inquiry.first_bad else None,
        )
        return culprit, fixed

    def _pursue(self, inquiry: Inquiry) -> tuple[bool, Solver | None]:
        """Whether the search came to its end, and the head without what it found, if that is free of the fault."""
        step = inquiry.first_bad_step()
        for part in [step, None] if step else [None]:
            is_finished = self._search(inquiry, part)
            can_afford = 2 * self._full_build_seconds < self._bench.seconds_left()
            if fixed := inquiry.confirmed(from_scratch=can_afford):
                return is_finished, fixed
            if not is_finished:
                raise OutOfTime
        return False, None

    def _search(self, inquiry: Inquiry, step: Change | None) -> bool:
        """False if it was cut short."""
        bench, deadline = self._bench, self._bench.deadline
        bench.deadline = time.monotonic() + _SHARE_FOR_SEARCHING * bench.seconds_left()
        try:
            inquiry.search(step)
        except OutOfTime:
            return False
        finally:
            bench.deadline = deadline
        return True

    def _note_miss(self, target: Target, why: str) -> None:
        self.notices.append(Notice("notice", f"No lines were found for {target.name}: {why}."))


def _claim(
    culprit: Culprit, fixed: Solver, waiting: list[Target], unexplained: dict[str, Callable[[Solver], bool]]
) -> list[Target]:
    """Gives the culprit all that passes without it. The targets that are left still wait."""
    left = []
    for target in waiting:
        if target.small and target.probe.is_fixed(fixed):
            culprit.small_tasks.append(target.small.task.id)
        else:
            left.append(target)
    for task_id, passes in list(unexplained.items()):
        if task_id not in culprit.task_ids and passes(fixed):
            culprit.task_ids.append(task_id)
        if task_id in culprit.task_ids:
            del unexplained[task_id]
    return [target for target in left if target.small or target.is_slowdown or target.id in unexplained]
