"""Checks a model of a design, or a repair of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ....basics.errors import OverLimit
from ....basics.limits import SUBMITTED_STATES
from ....basics.text import did_you_mean, shorten
from ...checked import Checked, PossibleBug
from ...machine.evidence.check import MachineCheck, Step
from ...machine.evidence.event_runs import OUTSIDE, Paths, Work, after_events, after_steps, events
from ...machine.model import Machine
from ...machine.steps import MachineSteps, drawable
from ...story.evidence.equivalence import ALLOWS, FORBIDS
from ...story.evidence.repair import check_repair
from ...story.evidence.runs import Runs
from ...story.evidence.submitted import TOO_LARGE, TOO_MANY_STATES, read_submitted, read_with_own_fields
from ..model import MOST_EDITS, Design
from .criteria import check_criteria
from .difference import difference

_DIFFERS = "it meets every acceptance criterion, but it doesn't behave just as the text says"


def check_answer(design: Design, spec: Any) -> Checked:
    machine = read_submitted(design.faulty, spec) if design.faulty else read_with_own_fields(spec)
    if isinstance(machine, MachineCheck):
        return _refusal(machine)
    paths = Paths(machine, Work())
    try:
        return _check_repair(design, design.faulty, paths, spec) if design.faulty else _check_model(design, paths)
    except OverLimit as limit:
        return _refusal(MachineCheck("over_limit", TOO_LARGE, f"{TOO_LARGE}: {limit}"))


def _refusal(check: MachineCheck) -> Checked:
    return Checked(check.status, check.cause, check.reason, "spec", check.where)


def _check_repair(design: Design, faulty: Machine, paths: Paths, spec: Any) -> Checked:
    watched = [faulty.fields[field] for field, _ in faulty.condition]
    check = check_repair(faulty, {"edits": MOST_EDITS, "fields": watched, "runs": [], "hazards": []}, spec)
    if check.valid and design.held:
        check = next(_newly_broken(design.held, faulty, _reachable(paths)), check)
    criteria = check_criteria(paths, design.criteria)
    return criteria if check.valid else drawable(faulty, check, "spec")._replace(criteria=criteria.criteria)


def _newly_broken(names: Sequence[str], faulty: Machine, runs: Runs) -> Iterator[MachineCheck]:
    cause = "the repair breaks something else"
    for own, steps in _breaches(faulty, names, runs):
        reason = f"{cause}: {after_steps(steps)}, it breaks {shorten(own.property_name)}, which held before"
        yield MachineCheck("wrong", cause, reason, ("transitions",), steps)


def _breaches(machine: Machine, names: Iterable[str], runs: Runs) -> Iterator[tuple[Machine, list[Step]]]:
    """For each of those invariants that a run breaks: the machine with that property, and a shortest such run."""
    for name in names:
        own = Machine(machine.spec, name)
        if bad := next(filter(own.is_bad, runs), None):
            yield own, runs.to(bad)


def _check_model(design: Design, paths: Paths) -> Checked:
    runs = _reachable(paths)
    if len(runs) > SUBMITTED_STATES:
        return _refusal(TOO_MANY_STATES)
    check = check_criteria(paths, design.criteria)
    if not check.valid:
        return check
    if design.reference and (fault := _unlike(paths, Paths(design.reference, Work()))):
        feedback = _DIFFERS if design.criteria else ""
        return drawable(paths.machine, fault, "spec")._replace(criteria=check.criteria, feedback=feedback)
    caveat = ", and ".join(_caveats(design, paths.machine, runs))
    return check._replace(reason=caveat, possible_bugs=list(_possible_bugs(design, paths.machine, runs)))


def _caveats(design: Design, machine: Machine, runs: Runs) -> Iterator[str]:
    """What an accepted model leaves unchecked."""
    if not design.reference and (unlisted := sorted(machine.rules_by_label.keys() - design.events)):
        yield f"no criterion mentions its events [{events(unlisted)}]"
    if not machine.spec.get("invariants"):
        yield "it has no invariant, so no bug was looked for"
    for name in machine.spec.get("invariants") or ():
        own = Machine(machine.spec, name)
        if own.forbids and not all(any(state[field] == value for state in runs) for field, value in own.condition):
            yield f"its invariant {shorten(name)} names a value that never occurs"


def _reachable(paths: Paths) -> Runs:
    """Within the integer bound. It stops just past the limit."""
    runs = Runs(paths.machine)
    for state in runs:
        for rule, after in paths.moves(state):
            if after != OUTSIDE:
                runs.add(state, rule.label, after)
        if len(runs) > SUBMITTED_STATES:
            break
    return runs


def _unlike(paths: Paths, reference: Paths) -> MachineCheck | None:
    run, is_extra, obstacle = difference(paths, reference)
    if not run:
        return MachineCheck("wrong", "a step leaves the integer bound", obstacle) if obstacle else None
    known, event = reference.machine.rules_by_label, shorten(run[-1])
    if not is_extra:
        detail = f"{event} must be possible, but it isn't"
    elif run[-1] in known:
        detail = f"it can take {event}, which must not be possible there"
    else:
        detail = f"it can take {event}, which is no event of the description{did_you_mean(run[-1], known)}"
    cause = ALLOWS if is_extra else FORBIDS
    reason, refused = f"the machine {cause}: {after_events(run[:-1])}, {detail}", None if is_extra else (run[-1], None)
    return MachineCheck("wrong", cause, reason, ("transitions",), paths.walk(run).steps, refused)


def _possible_bugs(design: Design, machine: Machine, runs: Runs) -> Iterator[PossibleBug]:
    # A required run may be the bug itself, but a forbidden one must stay impossible.
    forbidden = [each.row() for each in design.criteria if not each.is_possible]
    for own, steps in _breaches(machine, machine.spec.get("invariants") or (), runs):
        name, (_, bad) = own.property_name, steps[-1]
        reason = f"{after_steps(steps)}, it has {own.describe_watched(bad)}, which breaks {shorten(name)}"
        if unlisted := sorted({label for label, _ in steps if label} - set(design.events)):
            reason += f"; the design doesn't list [{events(unlisted)}]"
        row = {"ask": "repair", "spec": machine.spec, "property": name, "criteria": forbidden}
        yield PossibleBug(name, reason, MachineSteps(own, MachineCheck("valid", steps=steps)), row, design.origin)
