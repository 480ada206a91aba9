"""The answers of `check`: the repository's own solver, run beside the base's."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence

from ..base.errors import Notice
from ..baseline.fetch import Baseline, fetch_baseline
from ..github.runner import Runner
from ..report.result import Result, Shrunk
from ..scoring.comparison import NoComparison
from ..scoring.gates import Gate
from ..scoring.labels import settle_labels
from ..scoring.speed import LEAST_TASKS, Speed, Timing, estimate_slowdown, slowdown_gate
from ..settings.definitions import Settings
from ..shrink.shrinker import Budget
from ..solvers.base import Problem, Solved, Solver
from ..solvers.choose import own_solver
from ..solvers.paired import Paired, timed_out
from ..solvers.programs.checkout import words_of
from ..solvers.runner import costs_of, stat_totals
from ..submission.answer import has_answer, read_answer
from ..submission.reader import Submission
from ..system import console
from ..system.git import GitError, git_text
from ..system.processes import scratch_folder
from ..task import Task, TaskSet
from .base_solver import BaseSolver, without_base
from .own_solver import head_checkout, solver_words
from .publish import announce
from .select_tasks import use_check_defaults
from .shrinking import asking, distinct, hurry, one_of_each_limit, shows_a_bug, varied
from .source import Answers, Source

_TINY_STATES, _TINY_RULES = 100, 40
_SECOND_PASS_TASKS = 60  # besides those that raised the alarm
_SHRINKING = Budget(seconds=60, calls=300)


class Check(Source):
    command = "check"

    def __init__(self, settings: Settings, runner: Runner, typed: Sequence[str] = ()) -> None:
        super().__init__(settings, runner)
        self._typed, self.solver_words = typed, ["--", *typed] if typed else []
        self.title = " ".join(typed) or settings.solver
        self.reads = [word for word in typed or words_of(settings.solver) if os.path.isfile(word)]

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        settings = self.settings
        use_check_defaults(settings)
        words, checkout = solver_words(settings, self._typed), head_checkout(settings, self.runner)
        self.anchor = _anchor(self.reads, settings, self.runner)
        runs_base = settings.baseline.lower() == "auto" or settings.baseline.startswith("git:")
        with scratch_folder() as scratch:
            base = BaseSolver(settings, self.runner, scratch) if runs_base else None
            self._baseline = base.baseline if base else fetch_baseline(settings, (), self.runner)
            self._failure = checkout.build(settings.build)
            self._base: Solver | None = None
            if not self._failure:
                self._head = own_solver(settings, words, checkout, settings.format)
                announce(self.runner, self._head.notices)
            if base and not self._failure:
                self._base, self._baseline = base.build(checkout, words, bool(self._typed)), base.baseline
            yield

    def answers(self, task_set: TaskSet, tasks: Sequence[Task]) -> Answers:
        if self._failure:
            entries = {task.id: {"error": "not built: the build failed"} for task in tasks}
            gate = Gate(
                "build", False, f"the build failed with {self._failure.reason}", brief="the solver doesn't build"
            )
            baseline = Baseline(absent=NoComparison("not_comparable", "the build failed"), commit=self._baseline.commit)
            return Answers(Submission.of(entries), baseline, gates=[gate], build_log=self._failure.log)
        paired, problems = Paired(self._head, self._base, self.settings.jobs), _problems(tasks)
        head, base = paired.run(problems, "Solving")
        paired.retry(problems, head, base)
        self._solved, baseline = [*head.values(), *base.values()], self._baseline
        if base and not any(map(_has_verdict, base.values())):
            reason = read_answer(base[tasks[0].id].entry).reason
            baseline, base = without_base(baseline, f"its solver answered no task ({reason})."), {}
        for side in (head, base):
            settle_labels(tasks, {task_id: each.entry for task_id, each in side.items()})
        limit = self.settings.max_slowdown
        speed = measure_speed(paired, tasks, head, base, limit)
        if base:
            baseline = baseline._replace(submission=_submission(base), changed_tasks={})
        if not speed and limit and (base or "max-slowdown" in self.settings.explicit) and not task_set.is_excerpt:
            why = f"it takes {LEAST_TASKS} tasks that both the base's solver and this one answer"
            baseline = baseline._replace(
                notices=[*baseline.notices, Notice("notice", f"Speed was not compared: {why}.")]
            )
        seconds = {task_id: each.seconds for task_id, each in head.items()}
        gates = [slowdown_gate(speed, limit)] if speed and limit else []
        return Answers(_submission(head), baseline, costs_of(list(head.values())), seconds, speed, gates)

    def shrink(self, result: Result) -> list[Shrunk]:
        most, require_proofs = self.settings.shrink, self.settings.require_proofs
        findings = [finding for finding in result.findings if finding.task.is_plain()]
        bugs = [finding for finding in findings if shows_a_bug(finding.judgement)]
        lost = one_of_each_limit(finding.judgement for finding in findings if finding.is_new)
        if not (bugs or lost) or not most or result.score.unanswered == result.score.n:
            return []
        ask_base = asking(self._base, require_proofs) if self._base else None
        failures = [(each, ask_base) for each in varied(bug.judgement for bug in bugs if bug.is_new)]
        failures += [(each, ask_base) for each in lost]
        failures += [(each, None) for each in varied(bug.judgement for bug in bugs if not bug.is_new)]
        chosen = {each.task.id for each, _ in failures[: 2 * most]}
        seconds = [each.seconds for each in self._solved if each.id in chosen and not timed_out(each)]
        for solver in filter(None, (self._head, self._base)):
            hurry(solver, max(seconds, default=0))
        try:
            return distinct(failures, asking(self._head, require_proofs), _SHRINKING, most)
        except Exception as error:  # the verdict stands, whatever happens here
            console.err(f"The failures could not be shrunk ({type(error).__name__}: {error}).")
            return []


def measure_speed(
    paired: Paired, tasks: Sequence[Task], head: Mapping[str, Solved], base: Mapping[str, Solved], limit: float | None
) -> Speed | None:
    timings = _timings(tasks, head, base)
    if not (first := estimate_slowdown(timings)):
        return None
    before, after = (stat_totals(side[each.id] for each in timings) for side in (base, head))
    speed = Speed(first, timings, {name: (before.get(name), after.get(name)) for name in after | before})
    if limit is None or first.lower_bound <= limit:
        return speed
    suspects = {each.id for each in first.timings} if first.measure == "search" else set()
    suspects.update([each.id for each in timings if each.id not in suspects][:_SECOND_PASS_TASKS])
    again = [task for task in tasks if task.id in suspects]
    second = estimate_slowdown(_timings(again, *paired.run(_problems(again), "Confirming the slowdown")))
    return speed._replace(estimate=second or first, was_repeated=second is not None)


def _problems(tasks: Sequence[Task]) -> list[Problem]:
    return [Problem(task.id, task.model()) for task in tasks]


def _submission(solved: Mapping[str, Solved]) -> Submission:
    return Submission.of({task_id: each.entry for task_id, each in solved.items()})


def _has_verdict(solved: Solved) -> bool:
    return has_answer(solved.entry)


def _timings(tasks: Sequence[Task], head: Mapping[str, Solved], base: Mapping[str, Solved]) -> list[Timing]:
    """Only where both verdicts are right: a search that stops too soon is quick, but no yardstick."""
    return [
        Timing(task.id, base[task.id].cpu_seconds, head[task.id].cpu_seconds, _is_tiny(task))
        for task in (tasks if base else ())
        if all(read_answer(side[task.id].entry).violated is task.is_violated for side in (head, base))
    ]


def _is_tiny(task: Task) -> bool:
    return 0 < (task.reachable_states or 0) <= _TINY_STATES and len(task.machine.rules) <= _TINY_RULES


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
