"""Gaps in the criteria: machines one edit from the reference that meet them all, yet behave differently."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...basics.errors import OverLimit
from ...basics.text import shorten, show
from ..machine.evidence.event_runs import Paths, Work, after_events, events
from ..machine.evidence.inclusion import extra_run
from ..machine.model import Machine, Spec, Value
from ..remarks import Origin, Remark
from .evidence.difference import difference
from .model import Design

MOST_GAPS = 10
_Values = dict[str, list[Value]]


class _Edit(NamedTuple):
    sentence: str
    spec: Spec


def gaps(design: Design) -> Iterator[Remark]:
    """Those with different runs come first, since one new criterion closes all that share a run."""
    if not (design.reference and design.criteria):
        return
    work, origin = Work(), design.criteria[0].origin
    reference = Paths(design.reference, work)
    by_run: dict[tuple[str, ...], list[Remark]] = {}
    try:
        for edit in _edits(design.reference, _values_reached(reference)):
            work.spend(len(design.reference.rules) * len(design.reference.fields))  # to compile it
            paths = Paths(Machine(edit.spec), work)
            if all(paths.walk(each.run).is_allowed is each.is_possible for each in design.criteria):
                run, is_extra, _ = difference(paths, reference)
                if run:
                    by_run.setdefault(tuple(run), []).append(_gap(edit, run, is_extra, origin))
            if len(by_run) == MOST_GAPS:
                break
    except OverLimit as limit:
        yield Remark("warning", "unfinished", f"the search for gaps did not finish, since {limit}", origin)
    found = [own[0] for own in by_run.values()] + [gap for own in by_run.values() for gap in own[1:]]
    yield from found[:MOST_GAPS]


def _gap(edit: _Edit, run: list[str], is_extra: bool, origin: Origin) -> Remark:
    key, verb = ("impossible", "allows") if is_extra else ("possible", "forbids")
    effect = f"Unlike the reference, it {verb} {shorten(run[-1])} {after_events(run[:-1])}"
    message = f"a model still meets every criterion if {edit.sentence}. {effect}. Add {key}: [{events(run)}]"
    return Remark("warning", "gap", message, origin, {"edit": edit.sentence, "run": run, key: run, "spec": edit.spec})


def _values_reached(paths: Paths) -> _Values:
    states = [state for state, _ in extra_run(paths, paths).pairs]
    return {name: list(dict.fromkeys(each[at] for each in states)) for at, name in enumerate(paths.machine.fields)}


def _edits(machine: Machine, values: _Values) -> Iterator[_Edit]:
    """The likeliest slips first: something left out, then something changed, then something added."""
    spec, rules = machine.spec, machine.spec["transitions"]

    def name_of(at: int) -> str:
        label = rules[at]["label"]
        return shorten(label) if len(machine.rules_by_label[label]) == 1 else f"rule {at + 1} ({shorten(label)})"

    def edited(at: int, section: str, terms: dict[str, Any], change: str) -> _Edit:
        changed = [*rules[:at], rules[at] | {section: terms}, *rules[at + 1 :]]
        return _Edit(f"{name_of(at)} {change}", spec | {"transitions": changed})

    sections = [
        (at, section, verb, rule.get(section) or {})
        for section, verb in (("when", "need"), ("set", "set"))
        for at, rule in enumerate(rules)
    ]
    for at, section, _, terms in sections:
        for field in terms:
            rest = {name: value for name, value in terms.items() if name != field}
            what = f"need {shorten(field)} = {show(terms[field])}" if section == "when" else f"update {shorten(field)}"
            yield edited(at, section, rest, f"doesn't {what}")
    for at in range(len(rules)):
        yield _Edit(f"{name_of(at)} is left out", spec | {"transitions": [*rules[:at], *rules[at + 1 :]]})
    for is_change in (True, False):
        for at, section, verb, terms in sections:
            for field in (field for field in machine.fields if (field in terms) == is_change):
                for value in (value for value in values[field] if not is_change or value != terms[field]):
                    change = f"{verb}s {shorten(field)} = {show(value)}"
                    yield edited(
                        at, section, terms | {field: value}, f"{change} instead" if is_change else f"also {change}"
                    )
    for field, start in spec["initial"].items():
        for value in (value for value in values[field] if value != start):
            yield _Edit(
                f"{shorten(field)} starts as {show(value)}", spec | {"initial": spec["initial"] | {field: value}}
            )
