"""SARIF 2.1.0, within what GitHub's code scanning keeps."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import attr
import sarif_om as om

from ..basics.about import DOCS, HOME, NAME, VERSION
from ..basics.hashing import content_hash
from ..basics.text import shorten
from ..documents.document import Span
from ..kinds.checked import PossibleBug, Steps
from ..scoring.outcomes import UNCREDITED, Outcome
from ..task import Task
from . import possible_bugs
from .culprit_text import MOST_EXCERPTS
from .line_hash import LineHashes
from .result import Finding, Place, Result

MOST_RESULTS = 5000  # GitHub keeps no more
_FLOW_STEPS, _ALL_FLOW_STEPS = 100, 30_000  # so that the file stays under 10 MB when gzipped
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_UNSAVED = "submission.json"
_RULES = {outcome.value: wording for outcome, wording in UNCREDITED.items()} | {
    possible_bugs.RULE: possible_bugs.WORDING
}


def render_sarif(result: Result) -> str:
    writer = _Writer(result)
    findings = result.itemised_findings
    results = [writer.result_for(finding) for finding in findings[:MOST_RESULTS]]
    left_out = len(findings) - len(results)
    results += [writer.result_for_bug(*each) for each in result.possible_bugs[: MOST_RESULTS - len(results)]]
    note = _message(f"{left_out:,} more uncredited tasks are left out. The JSON report lists every one.")
    driver = om.ToolComponent(name=NAME, semantic_version=VERSION, information_uri=HOME, rules=_rules())
    run = om.Run(
        tool=om.Tool(driver=driver),
        # Up to its last slash, the id is the category that keeps matrix jobs' alerts apart.
        automation_details=om.RunAutomationDetails(id=f"specforge/{result.context.name}/"),
        column_kind="unicodeCodePoints",
        invocations=[
            om.Invocation(
                execution_successful=True,
                tool_execution_notifications=[om.Notification(message=note)] if left_out else None,
            )
        ],
        results=results,
    )
    log = om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run])
    return json.dumps(log, default=_properties) + "\n"


def _properties(value: Any) -> dict[str, Any]:
    """Defaults are left out, but not `level`: without it, a result takes its rule's."""
    found = {}
    for field in attr.fields(type(value)):
        item = getattr(value, field.name)
        default = field.default.factory() if hasattr(field.default, "factory") else field.default
        if item is not None and (item != default or field.name == "level"):
            found[field.metadata["schema_property_name"]] = item
    return found


def _rules() -> list[Any]:
    return [
        om.ReportingDescriptor(
            id=rule,
            name=rule.title().replace("_", ""),
            short_description=om.MultiformatMessageString(text=wording.title),
            full_description=om.MultiformatMessageString(text=wording.meaning),
            help=om.MultiformatMessageString(text=_literal(f"{wording.meaning} {wording.advice}")),
            help_uri=f"{DOCS}/scoring.md",
            default_configuration=om.ReportingConfiguration(level="warning"),
        )
        for rule, wording in _RULES.items()
    ]


def _literal(text: str) -> str:
    """Braces are placeholders, and `[text](target)` is a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def _message(text: str) -> Any:
    return om.Message(text=_literal(shorten(text, 1000)))


def _location(place: Place | None, message: Any = None) -> Any:
    path, span = (place.path, place.span) if place else (_UNSAVED, Span())
    region = om.Region(
        start_line=span.line, start_column=span.column, end_line=span.end_line, end_column=span.end_column
    )
    artifact = om.ArtifactLocation(uri=quote(path.lstrip("/"), errors="replace"))
    return om.Location(
        physical_location=om.PhysicalLocation(artifact_location=artifact, region=region), message=message
    )


class _Writer:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.hashes = LineHashes()
        self.taken: set[tuple[str | None, str]] = set()
        self.flow_room = _ALL_FLOW_STEPS

    def result_for(self, finding: Finding) -> Any:
        judgement, place = finding.judgement, self.result.place(finding.judgement)
        names = [judgement.task.id, *filter(None, [finding.criterion])]
        may_share_a_line = not self.result.context.paths or bool(judgement.origins)
        others = finding.culprit.excerpts[1:MOST_EXCERPTS] if finding.culprit else ()
        related = [_location(Place(each.document.name, each.span, each.document)) for each in others]
        return om.Result(
            rule_id=judgement.outcome.value,
            rule_index=list(_RULES).index(judgement.outcome.value),
            level=finding.level,
            message=_message(finding.message),
            locations=[_location(place)],
            related_locations=related or None,
            partial_fingerprints=self._fingerprints(place, names, may_share_a_line),
            properties={"criterion": finding.criterion} if finding.criterion else None,
            baseline_state=None if finding.is_new is None else "new" if finding.is_new else "unchanged",
            code_flows=self._flows(finding, place),
        )

    def result_for_bug(self, task: Task, bug: PossibleBug) -> Any:
        place = self.result.place_at(bug.origin)
        return om.Result(
            rule_id=possible_bugs.RULE,
            rule_index=list(_RULES).index(possible_bugs.RULE),
            level="warning",
            message=_message(possible_bugs.message(task, bug)),
            locations=[_location(place)],
            partial_fingerprints=self._fingerprints(place, [task.id, bug.invariant], may_share_a_line=True),
            code_flows=self._flow(bug.run, lambda _: place),
        )

    def _fingerprints(self, place: Place | None, names: list[str], may_share_a_line: bool) -> dict[str, str]:
        own = content_hash(*names)[:16]
        line_hash = self.hashes.of(place.document, place.span.line) if place else f"{own}:1"
        if may_share_a_line:  # code scanning makes one alert of all results with one hash
            shared = (place and place.path, line_hash)
            line_hash = f"{own}:1" if shared in self.taken else line_hash
            self.taken.add(shared)
        return {"primaryLocationLineHash": line_hash, "specforgeTask/v1": own}

    def _flows(self, finding: Finding, fault: Place | None) -> list[Any] | None:
        judgement = finding.judgement
        check = (judgement.counterexample if self.flow_room else None) or judgement.check
        if not (run := check and check.steps):
            return None
        rules = judgement.origins if judgement.outcome is Outcome.MISSED_VIOLATION else ()

        def place_of(step: int) -> Place | None:
            if rules:
                return self.result.place_at(rules[max(0, step - 1)])
            return self.result.place(judgement, (step + run.first_entry,)) if judgement.answer.violated else fault

        return self._flow(run, place_of)

    def _flow(self, run: Steps, place_of: Callable[[int], Place | None]) -> list[Any] | None:
        rows = run.rows(min(_FLOW_STEPS, self.flow_room))
        if not rows:
            return None
        self.flow_room -= len(rows)
        steps = []
        for row in rows:
            text = f"step {row.number}, {row.action}: {row.change}" + ("" if row.ok else " (the check fails here)")
            steps.append(om.ThreadFlowLocation(location=_location(place_of(row.number), _message(text))))
        return [om.CodeFlow(thread_flows=[om.ThreadFlow(locations=steps)])]
