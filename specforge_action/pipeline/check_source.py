"""The answers of `check`: the repository's own solver, run beside the base's."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence

from ..baseline.base_choice import NoBase
from ..baseline.fetch import Baseline, fetch_baseline, no_base, not_comparable
from ..basics.causes import Cause
from ..basics.errors import Notice
from ..github.runner import Runner
from ..kinds.answer import unanswered
from ..kinds.uses import Use
from ..report.culprit import Located
from ..report.result import Result, Shrunk
from ..scoring.assess import ScoringPolicy
from ..scoring.comparison import NoComparison
from ..scoring.designs import edited_design_notices
from ..scoring.gates import Gate
from ..scoring.labels import new_label_notices, settled, with_verdicts_of_base
from ..scoring.speed import LEAST_TASKS, Speed, slowdown_gate, total_time_notices
from ..settings.adapters import ADAPTERS
from ..settings.definitions import OPTIONS, Settings
from ..shrink.shrinker import Budget
from ..sides.base_commit import BaseCommit, Incomparable
from ..sides.both import BothSides
from ..sides.growth import memory_notices, waiting_notices
from ..sides.installation import Installation
from ..sides.leftovers import Leftovers
from ..sides.side import Side, timed_out
from ..sides.time_outs import time_out_gates, time_out_notices
from ..sides.timing import measure_speed
from ..solvers.choose import program
from ..solvers.judging import generous_limit, judging_with
from ..solvers.programs.checkout import Checkout, words_of
from ..solvers.solver import Solved
from ..solvers.solving import costs_of
from ..submission.answer import has_answer
from ..submission.reader import Submission
from ..suites import CORNERS
from ..system import console
from ..system.git import GitError, git_text
from ..system.processes import scratch_folder
from ..task import Task, TaskSet
from .own_solver import head_checkout, refuse_misfit_before_building, solver_words, use_of_solver
from .publish import announce
from .shrinking import (
    DistinctFailures,
    most_varied_first,
    one_of_each_limit,
    shows_a_bug,
)
from .source import Answers, Source

_SHRINKING = Budget(seconds=60, calls=300)
_LIMITS = [name for name in OPTIONS if name.startswith("max-")]


class CheckSource(Source):
    command = "check"

    def __init__(self, settings: Settings, runner: Runner, typed: Sequence[str] = ()) -> None:
        super().__init__(settings, runner)
        self._typed, self.solver_words = typed, ["--", *typed] if typed else []
        self.title = " ".join(typed) or settings.solver
        self.reads = [word for word in typed or words_of(settings.solver) if os.path.isfile(word)]
        self._both: BothSides | None = None
        self._base: Side | None = None
        self._can_run_head = False

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        settings = self.settings
        words, checkout = solver_words(settings, self._typed), head_checkout(settings, self.runner)
        self.use = use_of_solver(settings)
        refuse_misfit_before_building(settings)
        self.anchor = _anchor(self.reads, settings, self.runner)
        with scratch_folder() as folder:
            scratch = os.path.realpath(folder)
            commit = self._fetch_base(checkout, scratch)
            root = commit.head_root if commit else checkout.folder
            built = Installation("the solver", root, checkout, settings.build, scratch)
            self._failure = built.build()
            if not self._failure:
                self._head = Side("the solver", program(settings, words, checkout), settings.jobs)
                announce(self.runner, self._head.solver.notices)
                self._both = BothSides(self._head, words, built, commit, settings.jobs) if commit else None
            yield

    def _fetch_base(self, checkout: Checkout, scratch: str) -> BaseCommit | None:
        settings = self.settings
        if settings.baseline.lower() != "auto" and not settings.baseline.startswith("git:"):
            self._baseline = fetch_baseline(settings, (), self.runner)
            return None
        try:
            commit = BaseCommit(settings, self.runner, checkout, self._typed, scratch)
        except NoBase as why:
            self._baseline = no_base(str(why))
            return None
        self._baseline = commit.baseline
        return commit

    def answers(self, task_set: TaskSet, tasks: Sequence[Task]) -> Answers:
        if self._failure:
            entries = {task.id: unanswered(Cause.NOT_BUILT, "the build failed") for task in tasks}
            gate = Gate(
                "build", False, f"the build failed with {self._failure.reason}", brief="the solver doesn't build"
            )
            baseline = Baseline(absent=NoComparison("not_comparable", "the build failed"), commit=self._baseline.commit)
            return Answers(Submission.of(entries), baseline, gates=[gate], build_log=self._failure.log)
        head, both, problems = self._head, self._both, [task.problem for task in tasks]
        leftovers = Leftovers(problems, both.commit.scratch) if both else None
        head.answer(problems)
        head.retry(problems)
        tasks = settled(tasks, _submission(head.answers).answers)
        try:
            speed = self._run_base(both, tasks, leftovers) if both and leftovers else None
        finally:
            self._can_run_head = both.leave_head_installed() if both else True
        base, limit = self._base, self.settings.max_slowdown
        self._note([*(both.installation_notices() if both else ()), *time_out_notices(head, base)])
        if not speed and limit and (base or "max-slowdown" in self.settings.explicit) and not task_set.is_excerpt:
            why = f"it takes {LEAST_TASKS} tasks that both the base's solver and this one answer"
            self._note([Notice("notice", f"Speed was not compared: {why}.")])
        gates = [slowdown_gate(speed, limit)] if speed and limit else []
        if self.settings.max_new_crashes is not None:
            gates += time_out_gates(head, base)
        if (fitting := ADAPTERS[self.settings.adapter].suite) and task_set.suite == CORNERS.name:
            language = self.use.name if self.use is Use.AIGER else "this language"
            self._note([Notice("notice", f"For a checker that reads {language}, `suite: {fitting}` catches far more.")])
        costs = costs_of(list(head.answers.values()))
        costs["retried_time_outs"] = {"head": head.recovered, "base": base.recovered if base else []}
        if self._can_run_head and (version := head.solver.version()):
            costs["version"] = version
        seconds = {task_id: each.seconds for task_id, each in head.answers.items()}
        return Answers(_submission(head.answers), self._baseline, costs, seconds, speed, gates)

    def _note(self, notices: Sequence[Notice]) -> None:
        self._baseline = self._baseline._replace(notices=[*self._baseline.notices, *notices])

    def _run_base(self, both: BothSides, tasks: Sequence[Task], leftovers: Leftovers) -> Speed | None:
        head, limit, problems = self._head, self.settings.max_slowdown, [task.problem for task in tasks]
        try:
            self._base = base = both.run_base(problems, leftovers)
        except Incomparable as why:
            absent, notice = not_comparable(self._baseline.source, str(why), why.brief)
            self._baseline = self._baseline._replace(absent=absent)
            self._note([notice])
            return None
        by_id = {problem.id: problem for problem in problems}
        answered = [key for key in by_id if all(has_answer(side.answers[key].entry) for side in (head, base))]

        def exact_base_peak(task_id: str) -> int | None:
            usage = base.solver.usage([by_id[task_id]])
            return usage and usage.peak_bytes

        self._note([*both.notices, *memory_notices(answered, head.answers, base.answers, exact_base_peak)])
        retried = {*head.recovered, *base.recovered}
        self._note(waiting_notices([key for key in answered if key not in retried], head.answers, base.answers))
        # The head's retries stop after a few in vain, which may have left out some that matter.
        lost = [problem for problem in head.late(problems) if not timed_out(base.answers[problem.id])]
        if lost and both.switch_to(head):
            head.retry(lost)
        submission = _submission(base.answers)
        tasks = with_verdicts_of_base(tasks, submission.answers)
        self._note(new_label_notices(tasks, both.changed_tasks, submission.answers))
        self._note(edited_design_notices(tasks, both.changed_tasks))
        doubt = both.doubt.brief if both.doubt else ""
        self._baseline = self._baseline._replace(submission=submission, changed_tasks={}, doubt=doubt)
        speed = measure_speed(tasks, head.answers, base.answers, both.run_both, limit)
        self._note(total_time_notices(speed, limit) if speed and limit else [])
        return speed

    @property
    def head(self) -> Side:
        return self._head

    @property
    def usable_base(self) -> Side | None:
        """If it can be run beside the head, and is known to run its own code."""
        return self._base if self._both and self._both.can_run_both and not self._both.doubt else None

    def shrink(self, result: Result) -> list[Shrunk]:
        most, policy = self.settings.shrink, self.settings.part(ScoringPolicy)
        findings = [finding for finding in result.findings if finding.task.allows(Use.SHRINK)]
        if result.passed:  # then only a new failure that a limit has allowed is worth the time
            counted = {each.task.id for gate in result.gates if gate.name in _LIMITS for each in gate.blamed}
            findings = [finding for finding in findings if finding.is_new and finding.task.id in counted]
        bugs = [finding for finding in findings if shows_a_bug(finding.judgement)]
        lost = one_of_each_limit(finding.judgement for finding in findings if finding.is_new)
        if not (bugs or lost) or not most or not self._can_run_head or result.score.unanswered == result.score.n:
            return []
        base = self.usable_base
        ask_base = judging_with(base.solver, policy) if base else None
        failures = [(each, ask_base) for each in most_varied_first(bug.judgement for bug in bugs if bug.is_new)]
        failures += [(each, ask_base) for each in lost]
        failures += [(each, None) for each in most_varied_first(bug.judgement for bug in bugs if not bug.is_new)]
        sides = [self._head, *filter(None, [base])]
        runs = [side.answers[each.task.id] for side in sides for each, _ in failures[: 2 * most]]
        for side in sides:
            side.limit_time(generous_limit(max((each.seconds for each in runs if not timed_out(each)), default=0)))
        try:
            distinct = DistinctFailures(failures, most, self.settings.skip_features)
            return distinct.shrink(judging_with(self._head.solver, policy), _SHRINKING)
        except Exception as error:  # the verdict stands, whatever happens here
            console.err(f"The failures could not be shrunk ({type(error).__name__}: {error}).")
            return []

    def locate(self, result: Result) -> Located:
        both = self._both
        has_news = result.is_too_slow or any(finding.is_new for finding in result.findings)
        if result.passed or not has_news or not self.settings.locate or not both or not self._base or both.doubt:
            return Located()
        from .locating import Locating

        known = both.installation_notices()
        try:
            located = Locating(result, both, self.settings, self.runner).run()
        except Exception as error:  # the verdict stands, whatever happens here
            located = Located(notices=[Notice("notice", f"No lines were found ({type(error).__name__}: {error}).")])
        new = [notice for notice in both.installation_notices() if notice not in known]
        return located._replace(notices=[*new, *located.notices])


def _submission(solved: Mapping[str, Solved]) -> Submission:
    return Submission.of({task_id: each.entry for task_id, each in solved.items()})


def _anchor(named: Sequence[str], settings: Settings, runner: Runner) -> str | None:
    """A committed file for findings to point at: the solver or its source, or else what set up this check."""
    sources = [
        glob
        for path in named or words_of(settings.solver)[:1]
        for glob in (path, f":(glob)**/{os.path.basename(path)}.*")
    ]
    for pattern in filter(None, (*sources, settings.file, runner.workflow_path and f":/{runner.workflow_path}", ".")):
        with contextlib.suppress(GitError):
            if found := git_text("ls-files", "-z", "--", pattern):
                return found.partition("\0")[0]
    return settings.file
