"""The evidence for "violated": a run of events that the policy allows and the intent doesn't."""

from collections.abc import Sequence
from typing import Any

from ....basics.errors import OverLimit
from ....basics.limits import INT_BOUND, TRACE_STEPS
from ....basics.text import did_you_mean, shorten, show
from ...machine.evidence.check import MachineCheck
from ...machine.evidence.event_runs import Paths, Work, after_events
from ...machine.evidence.replay import NO_TRACE
from ..model import Refinement

_TOO_LONG = "the trace is too long"


def check_leak(model: Refinement, trace: Any) -> MachineCheck:
    if trace is None:
        return NO_TRACE
    if not isinstance(trace, list | tuple):
        return MachineCheck("wrong", "the trace is not a list", f"the trace is {show(trace)}, not a list of events")
    if len(trace) > TRACE_STEPS:
        return MachineCheck(
            "over_limit", _TOO_LONG, f"the trace has {len(trace):,} steps; the limit is {TRACE_STEPS:,}"
        )
    for index, entry in enumerate(trace):
        if not isinstance(entry, str):
            reason = f"step {index + 1}: expected an event's name, but found {show(entry)}"
            return MachineCheck("wrong", "a step can't be read", reason, (index,))
    try:
        return _check_run(model, trace)._replace(start_entry=-1)
    except OverLimit as limit:
        return MachineCheck("over_limit", _TOO_LONG, str(limit))


def _check_run(model: Refinement, run: Sequence[str]) -> MachineCheck:
    work = Work()
    walk = Paths(model.policy, work).walk(run)
    if not walk.is_allowed:
        taken, known = len(walk.rules), model.policy.rules_by_label
        event = run[taken]
        if walk.is_allowed is None:
            detail = f"the policy's run takes an integer past ±{INT_BOUND}"
        elif event in known:
            detail = f"the policy doesn't allow {shorten(event)} {after_events(run[:taken])}"
        else:
            detail = f"the policy has no event {show(event)}{did_you_mean(event, known)}"
        cause, reason = "the policy doesn't allow the run", f"step {taken + 1}: {detail}"
        return MachineCheck("wrong", cause, reason, (taken,), walk.steps, (event, None))
    is_intended = Paths(model.intent, work).walk(run).is_allowed
    if is_intended is False:
        return MachineCheck("valid", steps=walk.steps, length=len(walk.steps))
    cause = "the intent allows the run too" if is_intended else f"the intent's run takes an integer past ±{INT_BOUND}"
    return MachineCheck("wrong", cause, cause, (len(run) - 1,) if run else (), walk.steps)
