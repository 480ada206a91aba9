"""The JSON report. Keys are only ever added, so that old readers keep working."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import minicheck

from ..basics.about import NAME, VERSION
from ..basics.text import json_for_log
from ..scoring.comparison import NoComparison
from ..scoring.outcomes import Judgement, Outcome
from ..scoring.score import Score
from ..scoring.statistics import interval
from ..task import HINT
from .possible_bugs import bug_row
from .result import Finding, Result, Shrunk

if TYPE_CHECKING:
    from ..scoring.speed import Timing

SCHEMA_VERSION = 1


def trace_summary(is_supplied: bool, valid: bool, reason: str, states: int) -> dict[str, Any]:
    return {"supplied": is_supplied, "valid": valid, **({"length": states} if valid else {"reason": reason})}


def task_row(judgement: Judgement) -> dict[str, Any]:
    task, answer, outcome, check = judgement
    detected, reason = outcome is Outcome.TRUE_POSITIVE, judgement.reason
    if answer.violated and check:
        trace = trace_summary(answer.has_trace, detected, reason, check.length)
    elif answer.violated:
        trace = trace_summary(False, False, "no trace is required", 0)
    else:
        trace = trace_summary(False, False, "no violation was claimed", 0)
    return {
        "id": task.id,
        "shape": task.shape,
        "difficulty": task.difficulty,
        "predicted_violated": answer.violated,
        "credited_detection": detected,
        "outcome": outcome.value,
        "trace": trace,
        "credited": judgement.credited,
        "reason": reason,
        **({"label": task.key.basis} if task.kind.is_settled_by_answers else {}),
        **({"run": check.steps.actions()} if answer.spec is not None and check and check.steps else {}),
        **(
            {"criteria": {name: each.valid for name, each in check.criteria.items()}}
            if check and check.criteria
            else {}
        ),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    hint = finding.judgement.hint
    return {"id": finding.task.id, "level": finding.level, "new": finding.is_new} | ({HINT: hint} if hint else {})


def _shrunk(shrunk: Shrunk) -> dict[str, Any]:
    small = shrunk.small
    found: dict[str, Any] = {"id": shrunk.original.task.id, "outcome": small.outcome.value, "reason": small.reason}
    found |= {"flaky": shrunk.is_flaky, "needs": list(shrunk.needs)}
    return found | {"task": small.task.kind.small_row(small.task.model, small.task.row)}


def _culprits(result: Result) -> list[dict[str, Any]]:
    return [
        {
            "id": culprit.id,
            "commit": excerpt.commit,
            "path": excerpt.document.name,
            "start_line": excerpt.start_line,
            "end_line": excerpt.end_line,
            "tasks": culprit.task_ids,
            "finished": culprit.is_finished,
        }
        for culprit in result.located.culprits
        for excerpt in culprit.excerpts
    ]


def _gates(result: Result) -> list[dict[str, Any]]:
    echoes = {echo.name: {"same_cause_as": gate.name} for gate, echoes in result.failures for echo in echoes}
    return [
        {"name": gate.name, "passed": gate.passed, "message": gate.message, **echoes.get(gate.name, {})}
        for gate in result.gates
    ]


def _speed(result: Result) -> dict[str, Any] | None:
    if not (speed := result.context.speed):
        return None
    estimate = speed.estimate

    def rows(timings: "Sequence[Timing]") -> list[dict[str, Any]]:
        return [{"id": each.id, "base_seconds": each.base, "head_seconds": each.head} for each in timings]

    return {
        "ratio": estimate.ratio,
        "lower_bound": estimate.lower_bound,
        "upper_bound": estimate.upper_bound,
        "measure": estimate.measure,
        "tasks": estimate.tasks,
        "base_seconds": sum(each.base for each in speed.timings),
        "head_seconds": sum(each.head for each in speed.timings),
        "slowed_most": rows(speed.slowed_most()),
        "blow_ups": rows(speed.blow_ups),
        "stats": {name: {"base": before, "head": after} for name, (before, after) in speed.stats.items()},
        "stats_grew_most": [each._asdict() for each in speed.grown],
    }


def _versions(solver: Mapping[str, Any]) -> dict[str, str]:
    versions = {NAME: VERSION, "minicheck": minicheck.__version__, "python": sys.version.split()[0]}
    if "z3" in sys.modules:
        versions["z3"] = sys.modules["z3"].get_version_string()
    if "version" in solver:
        versions["checker"] = solver["version"]
    return versions


def _comparison(result: Result) -> dict[str, Any]:
    baseline = result.baseline
    if isinstance(baseline, NoComparison):
        return {"baseline_status": baseline.status}
    left_out = {"compared": baseline.head.n, "new_tasks": list(baseline.new), "gone_tasks": list(baseline.gone)}
    return {
        "baseline_status": "compared",
        "baseline": {
            "source": baseline.source,
            "balanced_accuracy": float(baseline.base.balanced_accuracy),
            "delta": float(baseline.delta),
            "newly_failing": [each.task.id for each in baseline.newly_failing],
            "newly_passing": [each.task.id for each in baseline.newly_passing],
            "newly_wrong": [each.task.id for each in baseline.newly_wrong(result.score)],
            "new_crashes": [each.task.id for each in baseline.new_crashes(result.score)],
            "changed_verdicts": [each.task.id for each in baseline.changed_verdicts],
            **({"lost_verdicts": lost} if (lost := [each.task.id for each in baseline.lost_verdicts]) else {}),
            **({"doubt": baseline.doubt} if baseline.doubt else {}),
            "p_value": float(baseline.p_value),
            **(left_out if baseline.new or baseline.gone else {}),
        },
    }


def _machines(score: Score) -> dict[str, int]:
    return {
        "asked": score.machines,
        "right": score.outcomes[Outcome.RIGHT_MACHINE],
        "rejected": score.rejected_machines,
    }


def build_report(result: Result) -> dict[str, Any]:
    score, context = result.score, result.context
    safe = score.safe
    optional = {
        "shard": context.shard and str(context.shard),
        "first_attempt_balanced_accuracy": context.first_attempt and float(context.first_attempt.balanced_accuracy),
        "machines": _machines(score) if score.machines else None,
        "possible_bugs": [bug_row(*each) for each in result.possible_bugs] or None,
        "lost_to_server": result.lost_to_server or None,
        "files": result.files or None,
        "answered_by": result.submission.author.as_meta() or None,
        "solver": context.solver,
        "speed": _speed(result),
        "shrunk": list(map(_shrunk, result.shrunk)) if context.shrinks else None,
        "culprits": _culprits(result) if context.shrinks else None,
        "locating_builds": result.located.builds or None,
    }
    return {
        "schema_version": SCHEMA_VERSION,
        "name": context.name,
        "passed": result.passed,
        "reason": result.reason,
        "gates": _gates(result),
        "n_tasks": score.n,
        "balanced_accuracy": float(score.balanced_accuracy),
        "balanced_accuracy_interval": list(interval(score.classes)),
        "has_classes": score.has_classes,
        "accuracy": float(score.accuracy),
        "recall_violated": score.true_positives / score.violated if score.violated else None,
        "recall_safe": score.true_negatives / safe if safe else None,
        "true_positives": score.true_positives,
        "false_positives": score.outcomes[Outcome.FALSE_ALARM],
        "false_negatives": score.violated - score.true_positives,
        "true_negatives": score.true_negatives,
        "valid_counterexamples": score.valid_traces,
        "credited_without_evidence": score.without_evidence,
        "unreplayed_claims": score.unreplayed_claims,
        "detections_claimed": score.true_positives + score.unreplayed_claims,
        "accuracy_ignoring_replay": float(score.accuracy_ignoring_replay),
        "trivial_always_safe_accuracy": safe / max(1, score.n),
        "wrong_verdicts": len(score.wrong),
        "unanswered": score.unanswered,
        "unanswered_by_cause": score.unanswered_by_cause(),
        "require_proofs": context.require_proofs,
        "require_traces": context.require_traces,
        "valid_proofs": score.valid_proofs,
        "rejected_proofs": score.rejected_proofs,
        "task_set": result.task_set.description(),
        "submission_sha256": result.submission.sha256,
        "versions": _versions(context.solver or {}),
        **_comparison(result),
        **{key: value for key, value in optional.items() if value is not None},
        "settings_changes": [change._asdict() for change in context.changes],
        "notices": [{"level": notice.level, "message": notice.message} for notice in context.notices],
        "by_shape": score.by_shape(),
        "findings": list(map(_finding, result.findings)),
        "per_task": list(map(task_row, score.judgements)),
    }


def report_text(report: dict[str, Any]) -> str:
    """A key to a line."""
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in report.items())
    return json_for_log(f"{{\n{lines}\n}}\n")
