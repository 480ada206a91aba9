"""Points at the lines behind the new failures of a `check`."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..baseline.base_choice import has_uncommitted_changes
from ..baseline.origin import Clone, Origin
from ..basics.errors import Notice
from ..github.base_commit import may_be_merge, pull_request_head
from ..github.runner import Runner
from ..locate.change import Change
from ..locate.commits import Commits
from ..locate.excerpts import placed_in_branch
from ..locate.locator import Locator, Target
from ..locate.probes import LONG_RUN_SECONDS, BadAnswer, Slowdown, is_as_good
from ..locate.trees import differences, untracked_sources
from ..locate.workbench import OutOfTime, Workbench
from ..report.culprit import Culprit, Located
from ..report.result import Result
from ..scoring.assess import ScoringPolicy
from ..scoring.outcomes import Judgement
from ..scoring.speed import Timing
from ..settings.definitions import Settings
from ..sides.both import BothSides
from ..sides.side import timed_out
from ..solvers.solver import Solver
from ..submission.answer import read_answer
from ..system.git import commit_of
from .shrinking import most_varied_first

_TIMED_TASKS, _SLOWED_TASKS = 3, 10
_CLEAR_SECONDS = 0.1  # a smaller loss, beside such long runs, may be noise
_MOST_UNSHRUNK = 10


def _quick_to_time(slowed: Sequence[Timing]) -> list[str]:
    """They run after every build, so those that slowed most may take too long."""
    if long := [each for each in slowed if each.head >= LONG_RUN_SECONDS]:
        clear = [each for each in slowed if each not in long and each.head - each.base > _CLEAR_SECONDS]
        slowed = clear or [min(long, key=lambda each: each.head)]
    return [each.id for each in slowed[:_TIMED_TASKS]]


class Locating:
    def __init__(self, result: Result, both: BothSides, settings: Settings, runner: Runner) -> None:
        self._result, self._both, self._settings, self._runner = result, both, settings, runner
        self._policy = settings.part(ScoringPolicy)
        self._new = most_varied_first(finding.judgement for finding in result.findings if finding.is_new)

    def run(self) -> Located:
        """Uses up the base's tree."""
        both, commit, started = self._both, self._both.commit, time.monotonic()
        self._bench = bench = Workbench(commit.installation.root, both.build_trial, started + self._settings.locate)
        with both.lending_the_base() as is_ready:
            try:
                targets = [each for each in self._targets() if is_ready and each.probe.knows_the_base(both.base.solver)]
            except OutOfTime:
                return Located(notices=[Notice("notice", "No lines were found: the time ran out; raise `locate`.")])
            if not targets or not (change := self._change()).edits:
                return Located()
            commits = self._commits()
            locator = Locator(change, commits, bench, commit.installation.build_seconds)
            locator.run(targets, {each.task.id: self._test_of(each) for each in self._new})
        culprits = [self._placed(culprit, change, commits) for culprit in locator.culprits]
        return Located(culprits, locator.notices, bench.builds)

    def _placed(self, culprit: Culprit, change: Change, commits: Commits) -> Culprit:
        if not self._runner.in_actions or not may_be_merge(self._runner):
            return culprit
        excerpts = [
            placed_in_branch(each, change.after.get(each.document.name), commits.at_tip(each.document.name))
            for each in culprit.excerpts
        ]
        return culprit._replace(excerpts=excerpts)

    def _targets(self) -> Iterator[Target]:
        """Small tasks first, since they are quickest and have one cause each."""
        result, new = self._result, {each.task.id for each in self._new}
        for shrunk in result.shrunk:
            if (task_id := shrunk.original.task.id) in new:
                yield Target(task_id, self._probe(shrunk.small, task_id), shrunk.small)
        for failed in self._new[:_MOST_UNSHRUNK]:
            yield Target(failed.task.id, self._probe(failed, failed.task.id))
        if result.is_too_slow and (speed := result.context.speed):
            ids = _quick_to_time(speed.blow_ups or speed.slowed_most(_SLOWED_TASKS))
            tasks = [each.task for each in result.score.judgements if each.task.id in ids]
            probe = Slowdown(tasks, self._settings.max_slowdown or 1, self._bench.seconds_left)
            yield Target(ids[0], probe, is_slowdown=True)

    def _probe(self, failed: Judgement, task_id: str) -> BadAnswer:
        runs = [side.answers[task_id] for side in (self._both.head, self._both.base)]
        seconds = max((each.seconds for each in runs if not timed_out(each)), default=0)
        return BadAnswer(failed, seconds, self._policy, self._bench.seconds_left)

    def _test_of(self, failed: Judgement) -> Callable[[Solver], bool]:
        def passes(solver: Solver) -> bool:
            task = failed.task
            at_base = self._policy.judge(task, read_answer(self._both.base.answers[task.id].entry, task.wants_machine))
            return is_as_good(self._probe(failed, task.id).ask(solver), at_base)

        return passes

    def _change(self) -> Change:
        head_root, base_root = self._both.commit.head_root, self._both.commit.installation.root
        untracked = (
            [] if self._runner.in_actions else untracked_sources(head_root, base_root, self._both.is_heads_output)
        )
        return Change(*differences(base_root, head_root, untracked))

    def _commits(self) -> Commits:
        commit, runner = self._both.commit, self._runner
        tip = (runner.in_actions and pull_request_head(runner)) or commit_of("HEAD")
        new_clone = partial(Clone, os.path.join(commit.scratch, "commits"), Origin.of(commit.head_root, runner), tip)
        is_dirty = has_uncommitted_changes(self._settings)
        return Commits(commit.clone, new_clone, commit.sha, tip, is_dirty, self._bench.deadline)
