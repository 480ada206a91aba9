"""The whole story: tasks, answers, score, compare, gate, publish."""

import os
from functools import cache, partial

from ..baseline.compare import base_answers, compare_with
from ..basics.errors import Notice
from ..basics.text import count, listing
from ..documents.document import Document, Span
from ..kinds.uses import require
from ..report.result import Context, Place, Result
from ..scoring.assess import ScoringPolicy, score_submission
from ..scoring.comparison import NoComparison
from ..scoring.designs import edited_design_notices, leak_notices
from ..scoring.features import feature_notices
from ..scoring.gates import GatePolicy, evaluate
from ..scoring.labels import label_notices, unsettled, with_verdicts_of_base
from ..scoring.outcomes import Judgement
from ..scoring.traces import trace_notices
from ..suites import STORIES, SUITES, view_of
from ..system.console import progress
from ..task import Task, TaskSet
from .output_paths import fresh_reports
from .publish import publish, retracting_on_failure
from .reproduce import Commands
from .select_tasks import chosen_part, select_tasks
from .source import Answers, Source

_ANCHOR_CHARACTERS = 10_000  # enough for its first line's fingerprint
_TARGET_WARNING = (
    "On pull_request_target the checkout is usually the base branch, so this run may not be scoring the pull "
    "request. Use the pull_request event."
)
_UNGUARDED_WARNING = (
    "The solver gave up or ran out of time on {}. With no base, that fails only if `min-balanced-accuracy` is set."
)


def run_gate(source: Source, as_json: bool = False) -> int:
    """Every failure, from a bad setting on, passes through the first two lines, which take back the last verdict."""
    settings, runner = source.settings, source.runner
    with (
        retracting_on_failure(settings, runner, _name(source)),
        fresh_reports(settings, source.writes, source.reads),
        source.opened(),
    ):
        task_set, notices, remember = select_tasks(settings, settings.only)
        tasks = chosen_part(task_set, settings)
        require(tasks, source.use)
        result = _result(source, task_set, tasks, source.answers(task_set, tasks), notices)
        result.shrunk = source.shrink(result)
        result.add_located(source.locate(result))
        if not runner.in_actions:
            remember()
        return publish(settings, runner, result, as_json)


def _result(source: Source, task_set: TaskSet, tasks: list[Task], answers: Answers, notices: list[Notice]) -> Result:
    settings, runner, submission, baseline = source.settings, source.runner, answers.submission, answers.baseline
    policy = settings.part(ScoringPolicy)
    if unsettled(tasks):  # the base's evidence may make the head's verdict wrong
        tasks = with_verdicts_of_base(tasks, base_answers(baseline))
    assess = partial(score_submission, task_set=task_set, policy=policy, tasks=tasks, progress=progress)
    head = assess(submission)
    comparison, compared = compare_with(baseline, head, partial(assess, head=head))
    notices = [*compared, *baseline.notices, *head.match.notices, *settings.notices, *notices]
    notices += label_notices(head.score.tasks)
    notices += [*leak_notices(head.score), *edited_design_notices(tasks, baseline.changed_tasks)]
    notices += trace_notices(head.score, comparison)
    has_regressed = not isinstance(comparison, NoComparison) and bool(comparison.newly_failing)
    is_skippable = bool(task_set.suite and SUITES[task_set.suite].features)
    notices += feature_notices(head.score, is_skippable and not has_regressed, settings.skip_features)
    if runner.in_actions and runner.event_name == "pull_request_target":
        notices.insert(0, Notice("warning", _TARGET_WARNING))
    is_unguarded = (
        source.command == "check"
        and isinstance(comparison, NoComparison)
        and not settings.gave("min-balanced-accuracy")
    )
    if is_unguarded and (limited := sum(map(_met_a_limit, head.score.uncredited))) and answers.build_log is None:
        notices.append(Notice("warning", _UNGUARDED_WARNING.format(count(limited, "task"))))
    names = [file.document.name for file in submission.files] if source.patterns else []
    commands = Commands(source)
    context = Context(
        name=_name(source),
        command=commands.reproduce(baseline.commit),
        explain=commands.explain,
        require_proofs=settings.require_proofs,
        require_traces=settings.require_traces,
        shard=settings.shard,
        paths={name: runner.workspace.repository_path(name) or name for name in names},
        blob_url=runner.blob_url,
        notices=notices,
        changes=baseline.changes,
        first_attempt=head.first_attempt,
        solver=answers.solver,
        seconds=answers.seconds,
        speed=answers.speed,
        build_log=answers.build_log,
        anchor=_place_of(source, source.anchor),
        place_of=cache(partial(_place_of, source)),
        shrinks=source.command == "check",
        kept_tasks=next((path for path in settings.extra_tasks if os.path.isdir(path)), ""),
    )
    crashes_fail = is_unguarded or (settings.gave("max-new-crashes") and settings.max_new_crashes is not None)
    gates = (
        evaluate(settings.part(GatePolicy), head.score, comparison, crashes_fail) if answers.build_log is None else []
    )
    return Result(task_set, submission, head.score, comparison, [*gates, *answers.gates], context)


def _met_a_limit(judgement: Judgement) -> bool:
    return not judgement.answer.is_given and not judgement.broke_down


def _place_of(source: Source, path: str | None) -> Place | None:
    """Its first line."""
    if path is None or not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8", errors="replace") as file:
        document = Document(path, file.read(_ANCHOR_CHARACTERS), [], lambda _: [])
    return Place(source.runner.workspace.repository_path(path) or path, Span(), document)


def _name(source: Source) -> str:
    settings, portable = source.settings, source.runner.workspace.portable
    solver = source.title[:60]
    has_own_report = settings.shard and source.command == "check"
    shard = f", shard {settings.shard}" if has_own_report else ""
    tasks = listing(map(portable, settings.tasks), 3) or f"{settings.suite}, {settings.difficulty}"
    if settings.suite == STORIES.name and not settings.tasks and not settings.problem:
        tasks += f", {view_of(settings.suite, settings.view, settings.ask)}, {settings.ask}"
    folder = f"{settings.working_directory}: " if settings.working_directory else ""
    if settings.name:
        return settings.name + shard
    return f"{folder}{listing(map(portable, source.patterns), 3) or solver} ({tasks}{shard})"
