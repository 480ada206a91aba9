"""The `compare` command."""

from ..basics.about import NAME, VERSION
from ..basics.errors import EXIT_PASSED, InputError
from ..leaderboard.page import render_page
from ..leaderboard.text import render_markdown, render_text
from ..pipeline.comparing import compare_history, compare_runs
from ..pipeline.output_paths import fresh_reports
from ..pipeline.publish import announce
from ..report.badge import render_badge
from ..report.json_report import SCHEMA_VERSION, report_text
from ..scoring.figures import exact
from ..system import console
from ..system.files import expand, write_atomically
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, files, switches = invocation.settings, invocation.words, invocation.switches
    if "history" in switches and len(files) > 1:
        raise InputError("--history follows one file. Name just that one.")
    if "history" in switches and not files and len(settings.submission) == 1:
        files = list(settings.submission)
    if not files:
        raise InputError("compare needs the files that `run -o` wrote, such as `compare runs/*.json`.")
    if {"json", "markdown"} <= switches:
        raise InputError("--json and --markdown both print to stdout. Write one to --report-file or --summary-file.")
    with fresh_reports(settings, inputs=expand(files), pages=list(filter(None, [settings.html_file]))):
        found, notices = compare_history(files[0], settings) if "history" in switches else compare_runs(files, settings)
        notices = list(dict.fromkeys(notices))
        report = {
            "schema_version": SCHEMA_VERSION,
            "compared_by": f"{NAME} {VERSION}",
            "require_proofs": settings.require_proofs,
            **found,
            "notices": [{"level": notice.level, "message": notice.message} for notice in notices],
        }
        shown = report["entries"][-1 if "history" in switches else 0]["balanced_accuracy"]
        for path, render in (
            (settings.report_file, report_text),
            (settings.summary_file, render_markdown),
            (settings.html_file, render_page),
            (settings.badge_file, lambda _: render_badge(None if shown is None else exact(shown), None)),
        ):
            if path:
                write_atomically(path, render(report))
        printer = report_text if "json" in switches else render_markdown if "markdown" in switches else render_text
        console.out(printer(report))
    announce(invocation.runner, notices)
    if invocation.runner.in_actions:
        invocation.runner.write_summary(render_markdown(report))
    return EXIT_PASSED
