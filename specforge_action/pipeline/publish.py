"""Writes a result everywhere that it goes."""

import contextlib
from collections.abc import Iterable, Iterator

from ..basics.errors import EXIT_GATE_FAILED, EXIT_PASSED, Notice
from ..basics.lazy import load
from ..github.runner import Runner
from ..report.json_report import build_report, report_text
from ..report.result import Result
from ..settings.definitions import OPTIONS, Settings
from ..system import console
from ..system.files import write_atomically
from .exit_codes import describe_failure

_REPORT_PACKAGE = Result.__module__.rpartition(".")[0]


def announce(runner: Runner, notices: Iterable[Notice]) -> None:
    for notice in notices:
        if runner.in_actions:
            from ..report.annotations import annotation

            console.err(annotation(notice.level, notice.message, title="specforge", file=notice.file), is_command=True)
        else:
            console.err(f"{notice.level}: {notice.message}")


def publish(settings: Settings, runner: Runner, result: Result, as_json: bool) -> int:
    report = build_report(result)
    text = report_text(report) if as_json or settings.report_file else ""
    if settings.report_file:
        write_atomically(settings.report_file, text)
    _write_files(settings, result)
    if as_json:
        console.out(text)
    else:
        from ..report.terminal import render_terminal

        console.out(render_terminal(report, console.wants_colour()))
        if result.diagnoses:
            console.out("\n" + "\n\n".join(_diagnoses(result)))
        if result.files:
            from ..report.own_files import render_rows_to_paste

            for line in render_rows_to_paste(result):
                console.out(line)
        if hint := result.explain_hint:
            console.err(f"To investigate one task, run: {hint}")
    if runner.in_actions:
        _tell_github(settings, runner, result, as_json)
    else:
        announce(runner, result.context.notices)
        if "comment" in settings.explicit and settings.comment != "never":
            announce(runner, [Notice("notice", "No comment was written: this is not a GitHub Actions run.")])
    return EXIT_PASSED if result.passed else EXIT_GATE_FAILED


def _diagnoses(result: Result) -> Iterator[str]:
    from ..report.culprit_text import render_culprit
    from ..report.small_tasks import render_small

    for culprit, shrunk in result.diagnoses:
        if culprit:
            yield render_culprit(culprit, result)
        if shrunk:
            yield render_small(shrunk, is_located=culprit is not None)


def _write_files(settings: Settings, result: Result) -> None:
    for name, option in OPTIONS.items():
        if option.writer and (path := settings.get(name)):
            write_atomically(path, load(option.writer, _REPORT_PACKAGE)(result))


def _tell_github(settings: Settings, runner: Runner, result: Result, as_json: bool) -> None:
    from ..report.annotations import render_annotations
    from ..report.summary import COMMENT_BYTES, render_summary

    for line in render_annotations(result):
        if as_json:  # stdout holds the report alone; the runner reads both streams
            console.err(line, is_command=True)
        else:
            console.out(line)
    runner.write_summary(render_summary(result))
    if settings.comment != "never":
        from ..github.comment import post_comment

        only_refresh = settings.comment == "on-failure" and result.passed
        problem = post_comment(runner, result.context.name, render_summary(result, COMMENT_BYTES), only_refresh)
        announce(runner, [problem] if problem else [])
    runner.write_outputs(_outputs(settings, runner, result))


def _outputs(settings: Settings, runner: Runner, result: Result) -> dict[str, str]:
    score, comparison = result.score, result.comparison
    outputs = {
        "passed": "true" if result.passed else "false",
        "balanced-accuracy": float(score.balanced_accuracy),
        "accuracy": float(score.accuracy),
        "accuracy-ignoring-replay": float(score.accuracy_ignoring_replay),
        "valid-counterexamples": score.valid_traces,
        "unreplayed-claims": score.unreplayed_claims,
        "valid-proofs": score.valid_proofs,
        "rejected-proofs": score.rejected_proofs,
        "unanswered": score.unanswered,
        "uncredited": len(score.uncredited),
        "baseline-balanced-accuracy": float(comparison.base.balanced_accuracy) if comparison else "",
        "delta": float(comparison.delta) if comparison else "",
        "newly-failing": len(comparison.newly_failing) if comparison else "",
        "wrong-verdicts": len(score.wrong),
        "newly-wrong": len(comparison.newly_wrong(score)) if comparison else "",
        "slowdown": result.context.speed.estimate.ratio if result.context.speed else "",
        "task-set-digest": result.task_set.digest,
        "sarif-file": runner.workspace.relative(settings.sarif_file) if settings.sarif_file else "",
        "report-file": runner.workspace.relative(settings.report_file) if settings.report_file else "",
    }
    return {name: str(value) for name, value in outputs.items()}


@contextlib.contextmanager
def retracting_on_failure(settings: Settings, runner: Runner, name: str) -> Iterator[None]:
    """The last push's comment must not go on saying "Passed"."""
    try:
        yield
    except BaseException as error:
        wanted = settings.comment != "never"
        # Settings that can't be read may hide both the wish for a comment and its name.
        unsure = settings.problem is not None and (wanted or not settings.gave("comment"))
        if runner.in_actions and (wanted or (unsure and runner.token)):
            from ..github.comment import retract_comments
            from ..report.summary import render_error

            problem = retract_comments(runner, name, render_error(describe_failure(error)[1]), whole_step=unsure)
            announce(runner, [problem] if problem and wanted else [])
        raise
