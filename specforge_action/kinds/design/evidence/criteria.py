"""Whether a machine allows the runs that it must, and none that it must not."""

from collections.abc import Sequence

from ....basics.limits import INT_BOUND
from ....basics.text import count, listing, shorten
from ...checked import Checked
from ...machine.evidence.check import MachineCheck
from ...machine.evidence.event_runs import Paths, after_events, events
from ...machine.steps import drawable
from ..model import Criterion

_MOST_NAMED = 20


def check_criterion(paths: Paths, criterion: Criterion) -> MachineCheck:
    """Raises OverLimit."""
    run, walk = criterion.run, paths.walk(criterion.run)
    if run and walk.is_allowed is criterion.is_possible:
        return MachineCheck("valid")
    refused = None if walk.is_allowed else (run[len(walk.rules)], None)
    if not run:
        cause, detail = "a criterion has no run", "it has no run, so nothing can meet it"
    elif walk.is_allowed is None:
        cause, detail = "a step leaves the integer bound", f"[{events(run)}] takes an integer past ±{INT_BOUND}"
    elif refused:
        cause = "a required run is impossible"
        detail = f"{after_events(run[: len(walk.rules)])}, {shorten(refused[0])} must be possible, but it isn't"
    else:
        cause, detail = "a forbidden run is possible", f"[{events(run)}] must be impossible, but the machine allows it"
    told = f" ({shorten(criterion.text, 200)})" if criterion.text else ""
    reason = f"criterion {shorten(criterion.id)}{told} fails: {detail}"
    return MachineCheck("wrong", cause, reason, ("transitions",), walk.steps, refused)


def check_criteria(paths: Paths, criteria: Sequence[Criterion]) -> Checked:
    """It shows the first that fails. Raises OverLimit."""
    results = {
        each.id: drawable(paths.machine, check_criterion(paths, each), "spec")._replace(origin=each.origin)
        for each in criteria
    }
    failed = [name for name, result in results.items() if not result.valid]
    if not failed:
        return Checked("valid", part="spec", criteria=results)
    first = results[failed[0]]
    others = f"; also failing: {listing(map(shorten, failed[1:]), _MOST_NAMED)}" if failed[1:] else ""
    feedback = f"it fails {len(failed):,} of {count(len(results), 'acceptance criterion', 'acceptance criteria')}"
    return first._replace(reason=first.reason + others, feedback=feedback, criteria=results)
