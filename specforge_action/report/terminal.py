"""What `score` prints. It works from the JSON report alone, so a saved report can be shown again."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..basics.text import for_log, listing, shorten
from ..scoring.figures import exact, figure, figures, p_figure, signed
from ..scoring.outcomes import UNCREDITED
from ..scoring.own_files import GROUPS
from ..submission.author import author_of
from ..task import HINT, describe_set

_MOST_REASONS, _MOST_SHAPES = 20, 20
_FEW_REASONS, _FEW_SHAPES = 3, 8
_COLOURS = {"PASSED": "1;32", "FAILED": "1;31", "  pass": "32", "  FAIL": "31"}


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1, width: int = 120) -> list[str]:
    """The first `left` columns are text, and the rest figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(header):
        table.add_column(Text(for_log(title)), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(for_log(str(cell))) for cell in row))
    buffer = io.StringIO()
    Console(file=buffer, width=width, color_system=None, force_terminal=False, legacy_windows=False).print(table)
    return [line.rstrip() for line in buffer.getvalue().splitlines()]


def describe_solver(solver: Mapping[str, Any]) -> str:
    slowest = ", ".join(f"{shorten(row['id'])} ({row['seconds']:.2f} s)" for row in solver["slowest"][:3])
    text = f"Solver time: {solver['total_seconds']:.2f} s in total" + (f"; slowest: {slowest}." if slowest else ".")
    if "compiler_seconds" in solver:
        text += f" Compiling its C took {solver['compiler_seconds']:.2f} s more."
    if "version" in solver:
        text = f"Checker: {shorten(solver['version'])}. {text}"
    if stats := solver.get("stats"):
        totals = ", ".join(f"{name} {stat(total)}" for name, total in stats.items())
        text += f" The solver's own counts, in total: {totals}."
    return text


def stat(total: float | None) -> str:
    return "not given" if total is None else f"{total:,}" if isinstance(total, int) else f"{total:,.4g}"


def weakest_first(by_shape: Mapping[str, dict[str, int]]) -> list[tuple[str, dict[str, int]]]:
    return sorted(by_shape.items(), key=lambda item: (item[1]["correct"] / item[1]["n"], item[0]))


def worth_showing(shapes: list[tuple[str, dict[str, int]]], most: int) -> list[tuple[str, dict[str, int]]]:
    """Of many shapes, only those that lost a task."""
    return [pair for pair in shapes if len(shapes) <= _FEW_SHAPES or pair[1]["correct"] < pair[1]["n"]][:most]


def render_terminal(report: Mapping[str, Any], colour: bool = False) -> str:
    lines = list(map(for_log, _lines(report)))
    return "\n".join(map(_coloured, lines) if colour else lines)


def _coloured(line: str) -> str:
    mark = next((mark for mark in _COLOURS if line.startswith(mark)), None)
    return f"\x1b[{_COLOURS[mark]}m{mark}\x1b[0m{line.removeprefix(mark)}" if mark else line


def _verdict(report: Mapping[str, Any]) -> Iterator[str]:
    echoes = [gate for gate in report["gates"] if "same_cause_as" in gate]
    gates = [gate for gate in report["gates"] if gate not in echoes]
    reason = "; ".join(gate["message"] for gate in gates if not gate["passed"]) if echoes else report["reason"]
    yield f"{'PASSED' if report['passed'] else 'FAILED'}: {reason}"
    for gate in gates:
        own = listing(echo["name"] for echo in echoes if echo["same_cause_as"] == gate["name"])
        also = f"; this also fails {own}" if own else ""
        yield f"  {'pass' if gate['passed'] else 'FAIL'}  {gate['name']}: {gate['message']}{also}"


def _lines(report: Mapping[str, Any]) -> Iterator[str]:
    """The reference's reports lack our keys, so those are optional."""
    if "gates" in report:
        yield from _verdict(report)
        yield ""
        if report["gates"][0]["name"] == "build":
            return
    facts = list(_facts(report))
    yield from (f"{label:<25} {value}" for label, value in facts)
    if "solver" in report:
        yield describe_solver(report["solver"])
    yield ""
    shapes = [] if _has_only_files(report) else weakest_first(report["by_shape"])
    shown = worth_showing(shapes, _MOST_SHAPES)
    if shown:
        yield from text_table(
            ("shape", "credited", "tasks"), [(shorten(name, 60), row["correct"], row["n"]) for name, row in shown]
        )
    if shown and len(shapes) > len(shown):
        yield f"and {len(shapes) - len(shown):,} more shapes"
    yield from _uncredited(report)
    for bug in report.get("possible_bugs", ())[:_MOST_REASONS]:
        yield from ("", f"Possible bug in {shorten(bug['id'])}: its model is accepted, but {bug['reason']}.")


def _has_only_files(report: Mapping[str, Any]) -> bool:
    return "files" in report and sum(report["files"].values()) == report["n_tasks"]


def _facts(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if "task_set" in report:
        yield "tasks", describe_set(report["task_set"]) + (f", shard {report['shard']}" if "shard" in report else "")
    if "answered_by" in report:
        yield "answered by", author_of([report["answered_by"]]).describe()
    files = report.get("files", {})
    for index, group in enumerate(group for group in GROUPS if files.get(group)):
        yield "" if index else "your files", f"{files[group]:,}: {GROUPS[group]}"
    if not _has_only_files(report) or files["label_met"] or files["label_missed"]:
        yield from _scores(report)
    elif "baseline" in report:
        yield "compared with", report["baseline"]["source"]
    yield from _speed(report)
    if machines := report.get("machines"):
        yield "machines", f"{machines['right']:,} right, {machines['rejected']:,} rejected"
    if not _has_only_files(report) and (not machines or machines["asked"] < report["n_tasks"]):
        yield from _verdicts(report)
    if report.get("unanswered"):
        causes = listing(f"{cause}: {times:,}" for cause, times in report["unanswered_by_cause"].items())
        yield "unanswered", f"{report['unanswered']:,} ({causes})"


def _scores(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    score = exact(report["balanced_accuracy"])
    limits = report.get("balanced_accuracy_interval")
    yield "balanced accuracy", figure(score) + (f" (95% interval {limits[0]:.3f} to {limits[1]:.3f})" if limits else "")
    if not report.get("has_classes", True):
        yield "", "which here is the credited share of all tasks"
    if (first := report.get("first_attempt_balanced_accuracy")) is not None:
        yield "at the first attempt", figures(exact(first), score)[0]
    if baseline := report.get("baseline"):
        before = exact(baseline["balanced_accuracy"])
        base, head = figures(before, before + exact(baseline["delta"]) if "compared" in baseline else score)
        yield "baseline", f"{base} -> {head} ({signed(exact(baseline['delta']))}) against {baseline['source']}"
        flips = f"{len(baseline['newly_failing']):,} newly failing, {len(baseline['newly_passing']):,} newly passing"
        if "compared" in baseline:
            left_out = f"{len(baseline['new_tasks']):,} new, {len(baseline['gone_tasks']):,} gone"
            yield "compared on", f"{baseline['compared']:,} tasks ({left_out})"
        yield "flipped tasks", f"{flips} (p = {p_figure(Fraction(baseline['p_value']))})"


def _speed(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if speed := report.get("speed"):
        yield "processor time", f"{speed['base_seconds']:.2f} s -> {speed['head_seconds']:.2f} s"
        for name, totals in speed["stats"].items():
            yield shorten(name, 25), f"{stat(totals['base'])} -> {stat(totals['head'])}"
        for index, row in enumerate(speed.get("stats_grew_most", ())):
            change = f"{row['stat']} {stat(row['base'])} -> {stat(row['head'])}"
            yield "" if index else "grew most", f"{shorten(row['id'])}: {change}"


def _verdicts(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    asserted, demonstrated = figures(exact(report["accuracy_ignoring_replay"]), exact(report["accuracy"]))
    yield "accuracy", demonstrated
    yield "accuracy ignoring replay", asserted
    names = {"TP": "true_positives", "TN": "true_negatives", "FP": "false_positives", "FN": "false_negatives"}
    yield (
        "outcomes",
        ", ".join(f"{short} {report[key]:,}" for short, key in names.items())
        + (" (FN counts every violated task without credit)" if report["false_negatives"] else ""),
    )
    yield "traces", f"{report['valid_counterexamples']:,} replayed, {report['unreplayed_claims']:,} unreplayed"
    if not report.get("require_traces", True) or "files" in report:
        yield "credited without evidence", f"{report['credited_without_evidence']:,}"
    if report.get("require_proofs") or report.get("valid_proofs") or report.get("rejected_proofs"):
        yield "proofs", f"{report['valid_proofs']:,} valid, {report['rejected_proofs']:,} rejected"


def _findings(report: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each finding with its task's row. Reports from before `findings` list their uncredited tasks in set order."""
    rows = {row["id"]: row for row in report["per_task"] if isinstance(row, dict) and row["outcome"] in UNCREDITED}
    new = set(report.get("baseline", {}).get("newly_failing", ()))
    listed = (
        report["findings"] if "findings" in report else [{"id": task_id, "new": task_id in new} for task_id in rows]
    )
    return [rows[finding["id"]] | finding for finding in listed]


def _uncredited(report: Mapping[str, Any]) -> Iterator[str]:
    rows = _findings(report)
    if rows:
        yield from ("", f"Uncredited tasks ({len(rows):,}), worst first:")
    groups: dict[tuple[str, str, str], list[str]] = {}
    located = {task_id for culprit in report.get("culprits", ()) for task_id in culprit["tasks"]}
    for row in rows:
        hint = "" if row["id"] in located else row.get(HINT, "")
        title = UNCREDITED[row["outcome"]].title + (" (new)" if row["new"] else "")
        groups.setdefault((title, row.get("reason", ""), hint), []).append(row["id"])
    most = _FEW_REASONS if report.get("shrunk") else _MOST_REASONS  # the small tasks say more
    for (title, *details), ids in list(groups.items())[:most]:
        yield f"- {listing(map(shorten, ids), 10)}: {title}"
        yield from (f"    {line}" for line in details if line)
    if left_out := sum(map(len, list(groups.values())[most:])):
        yield f"and {left_out:,} more; --json lists every one"
