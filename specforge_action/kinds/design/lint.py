"""What is wrong with a design itself, before any solver runs. An error means that no answer could earn credit."""

import re
from collections.abc import Iterator

from ...basics.errors import OverLimit
from ...basics.text import did_you_mean, shorten, show
from ...documents.document import Span
from ..machine.evidence.event_runs import Paths, Work, after_steps, events
from ..machine.model import Machine
from ..remarks import Remark
from ..story.evidence.obligations import Behaviour
from .evidence.criteria import check_criterion
from .evidence.difference import difference
from .model import Criterion, Design

_VAGUE_PHRASES = (
    "(?:as|if|when|where) (?:needed|necessary|appropriate|required|possible|applicable|expected)",
    "(?:proper|correct|graceful|appropriate|suitab|reasonab|sensib|sufficient|adequate)le?y",
    "appropriate|suitable|reasonable|sensible|adequate|timely",
    "usually|normally|typically|generally|somehow|promptly|quickly|ideally",
    "and so on|etc|tbd|best effort|in most cases|in due course|the usual",
)


def errors(design: Design) -> Iterator[Remark]:
    for criterion in design.criteria:
        if not criterion.run:
            message = f'criterion {shorten(criterion.id)} has no run. Give it a "possible" or an "impossible" one'
            yield Remark("error", "no-run", message, criterion.origin, {"criteria": [criterion.id]})
    yield from _contradictions(design)
    try:
        yield from _against_the_reference(design)
    except OverLimit as limit:
        yield Remark("error", "unsettled-reference", f"the reference is too large: {limit}", design.origin)


def _contradictions(design: Design) -> Iterator[Remark]:
    """A machine that allows a run allows every start of it. No other criteria can conflict."""
    forbidden: dict[tuple[str, ...], list[Criterion]] = {}
    for criterion in design.criteria:
        if criterion.run and not criterion.is_possible:
            forbidden.setdefault(tuple(criterion.run), []).append(criterion)
    lengths = sorted(set(map(len, forbidden)))
    for required in (each for each in design.criteria if each.is_possible):
        starts = (tuple(required.run[:length]) for length in lengths if length <= len(required.run))
        for other in (other for start in starts for other in forbidden.get(start, ())):
            pair = f"criteria {shorten(required.id)} and {shorten(other.id)} contradict each other"
            message = f"{pair}: the first needs the run [{events(other.run)}], which the second forbids"
            yield Remark("error", "contradiction", message, other.origin, {"criteria": [required.id, other.id]})


def _against_the_reference(design: Design) -> Iterator[Remark]:
    if not design.reference:
        return
    paths = Paths(design.reference, Work())
    for criterion in (each for each in design.criteria if each.run):
        if not (check := check_criterion(paths, criterion)).valid:
            message = f"on the reference, {check.reason}"
            yield Remark("error", "contradicts-reference", message, criterion.origin, {"criteria": [criterion.id]})
    if obstacle := difference(paths, paths).obstacle:
        yield Remark("error", "unsettled-reference", f"in the reference, {obstacle}. Bound it", design.origin)


def one_sided(design: Design) -> Iterator[Remark]:
    """A repair has other obligations, so its criteria needn't stand alone."""
    if design.faulty or not design.criteria:
        return
    sides, origin = {each.is_possible for each in design.criteria if each.run}, design.criteria[0].origin
    if False not in sides:
        message = "no criterion forbids a run, so a model that allows everything meets them all"
        yield Remark("warning", "no-forbidden-run", message, origin)
    if True not in sides:
        message = "no criterion requires a run, so a model that allows nothing meets them all"
        yield Remark("warning", "no-required-run", message, origin)


def idle_criteria(design: Design) -> Iterator[Remark]:
    """A forbidden run tests its last event, so the run up to that event should be possible."""
    forbidden = [each for each in design.criteria if each.run and not each.is_possible]
    runs = {tuple(each.run) for each in forbidden}
    lengths = sorted(set(map(len, runs)))
    for criterion in forbidden:
        start = criterion.run[:-1]
        is_ruled_out = any(tuple(start[:length]) in runs for length in lengths if length <= len(start))
        if is_ruled_out or (design.reference and not Paths(design.reference, Work()).walk(start).is_allowed):
            message = f"criterion {shorten(criterion.id)} doesn't test its last event: [{events(start)}] is impossible"
            yield Remark("warning", "idle-criterion", message, criterion.origin, {"criteria": [criterion.id]})


def broken_invariants(design: Design) -> Iterator[Remark]:
    """Those of the user's own machine that no answer is asked to fix."""
    for name, steps in design.other_invariants:
        if steps:
            breach = f"breaks {shorten(name)} {after_steps(steps)}"
            message = f"the reference {breach}, which may be a bug in what it models"
            if design.faulty:
                message = f"the machine also {breach}. This task doesn't ask to repair that, so give it another row"
            yield Remark("warning", "broken-invariant", message, design.origin, {"invariant": name})


def obstacles_to_a_repair(design: Design) -> Iterator[Remark]:
    """They are only warnings, since the repair's own edits may remove them."""
    if not design.faulty:
        return
    behaviour, labels = Behaviour(Machine(design.faulty.spec | {"invariants": {}})), list(design.faulty.rules_by_label)
    if not next(behaviour.bad_states("unsafe"), None) and (trap := next(behaviour.traps(labels), None)):
        message = f"{trap.reason}. A repair must not, so if that is meant, add an event that starts again"
        yield Remark("warning", "can-get-stuck", message, design.origin)
    for criterion in (each for each in design.criteria if each.is_possible):
        if any(design.faulty.is_bad(state) for _, state in Paths(design.faulty, Work()).walk(criterion.run).steps):
            message = f"criterion {shorten(criterion.id)} requires a run that breaks the property"
            yield Remark("warning", "requires-the-bug", message, criterion.origin, {"criteria": [criterion.id]})


def odd_events(design: Design) -> Iterator[Remark]:
    machine = design.reference or design.faulty
    mentioned = {event: criterion for criterion in reversed(design.criteria) for event in criterion.run}
    if design.reference and design.criteria:
        for event in design.reference.rules_by_label:
            if event not in mentioned:
                message = f"no criterion mentions the event {shorten(event)}"
                yield Remark("warning", "unmentioned-event", message, design.criteria[0].origin, {"event": event})
    required = {event for criterion in design.criteria if criterion.is_possible for event in criterion.run}
    known = sorted(machine.rules_by_label if machine else required)
    for event in sorted(mentioned.keys() - known) if known else ():
        lack = "the machine has no event" if machine else "no required run has the event"
        effect = "" if machine else ", so a model may leave it out"
        message = f"{lack} {show(event)}{did_you_mean(event, known)}{effect}"
        yield Remark("warning", "unknown-event", message, mentioned[event].origin, {"event": event})


def vague_words(design: Design) -> Iterator[Remark]:
    """Each phrase once, where it is first used."""
    pattern = "|".join(_VAGUE_PHRASES).replace(" ", r"\s+")
    seen = set()
    for match in re.finditer(rf"(?<![\w/])(?:{pattern})(?![\w/])", design.text, re.IGNORECASE):
        if (phrase := " ".join(match[0].lower().split())) not in seen:
            seen.add(phrase)
            line, origin = design.text.count("\n", 0, match.start()) + 1, design.origin
            if design.is_text_a_file:
                origin = origin._replace(span=Span(line, 1, line, 2))
            message = f"the text says {show(phrase)}, which a solver can only guess at. State the rule"
            yield Remark("warning", "vague-word", message, origin, {"phrase": phrase})
