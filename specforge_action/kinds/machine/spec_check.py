"""Refuses a user's spec where minicheck would misread it, and warns where it can't mean what it says."""

import json
import math
from collections.abc import Iterator
from typing import Any

import minicheck

from ...basics.limits import INT_BOUND
from ...basics.text import did_you_mean, nearest, shorten, show
from ...basics.unreadable import KeyPath, Repeated
from .model import RULE_KEYS, SPEC_KEYS, Machine, Terms

_NOTE_KEYS = ("description", "comment", "doc", "note")
_NO_INVARIANT = (
    'the spec has no invariant, so there is nothing to decide. Add "invariants". If it is a policy, an intent or a '
    "reference, only the row that names it belongs in `tasks`"
)
_YAML_1_1_BOOLEANS = {"yes", "no", "on", "off"}


class SpecProblem(ValueError):
    def __init__(self, message: str, where: KeyPath) -> None:
        super().__init__(message)
        self.where = where


def check_spec(spec: Any) -> None:
    """For a machine that minicheck must be able to search."""
    _check(spec, is_for_minicheck=True)
    try:
        minicheck.validate_spec(spec)
    except minicheck.SpecError as error:
        raise SpecProblem(shorten(str(error), 300), ()) from None


def check_event_spec(spec: Any, needs_labels: bool = True) -> None:
    """For a machine that is judged by its runs of events. It needs no invariant, and a rule may change nothing."""
    _check(spec, is_for_minicheck=False)
    for key, value in spec.items():
        if key not in SPEC_KEYS and isinstance(value, list) and any(isinstance(each, dict) for each in value):
            raise SpecProblem(f'{show(key)} would be ignored. Every rule belongs in "transitions"', (key,))
    for index, rule in enumerate(spec["transitions"]):
        if needs_labels and not rule.get("label"):
            raise SpecProblem('a rule needs a "label", which names its event', ("transitions", index))


def _check(spec: Any, is_for_minicheck: bool) -> None:
    _object(spec, (), "the spec")
    for key in spec:
        if key not in SPEC_KEYS and (meant := nearest(key, SPEC_KEYS, 0.75)):
            raise SpecProblem(f"the spec has the unknown key {show(key)} (did you mean {meant}?)", (key,))
    fields = spec.get("fields")
    if not isinstance(fields, list) or not fields or not all(isinstance(name, str) for name in fields):
        raise SpecProblem('"fields" must be a list of names', ("fields",))
    if len(set(fields)) < len(fields):
        raise SpecProblem('"fields" names a field twice', ("fields",))
    values = _Values(fields)
    values.check(spec.get("initial"), ("initial",))
    if missing := [name for name in fields if name not in spec["initial"]]:
        raise SpecProblem(f'"initial" has no value for {show(missing[0])}', ("initial",))
    if not isinstance(spec.get("transitions"), list) or not spec["transitions"]:
        raise SpecProblem('"transitions" must be a list of at least one rule', ("transitions",))
    invariants = spec.get("invariants")
    if invariants is not None:
        _object(invariants, ("invariants",), '"invariants"')
    if is_for_minicheck and not invariants:
        raise SpecProblem(_NO_INVARIANT, ("invariants",))
    for index, rule in enumerate(spec["transitions"]):
        _check_rule(rule, ("transitions", index), values, must_update=is_for_minicheck)
    for name, condition in (invariants or {}).items():
        _check_condition(condition, ("invariants", name), values)
    if spec.get("goal") is not None:
        _check_condition(spec["goal"], ("goal",), values)
    _check_rest(spec)


def _check_rest(value: Any, where: KeyPath = ()) -> None:
    """Notes and names are kept with the spec, so they must be data that can be written out again."""
    if isinstance(value, dict):
        _object(value, where, "an object")
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check_rest(item, (*where, key))
    elif value is not None and not isinstance(value, str | int | float):
        raise SpecProblem(f"the spec holds {show(value)}", where)


def _object(value: Any, where: KeyPath, what: str) -> None:
    if not isinstance(value, dict):
        raise SpecProblem(f"{what} must be an object, but it is {'missing' if value is None else show(value)}", where)
    if isinstance(value, Repeated):
        raise SpecProblem(f"{what} gives {show(value.repeated_key)} twice", (*where, value.repeated_key))


def _check_rule(rule: Any, where: KeyPath, values: "_Values", must_update: bool) -> None:
    _object(rule, where, "a rule")
    for key, value in rule.items():
        if key not in RULE_KEYS and not (key in _NOTE_KEYS and isinstance(value, str)):
            hint = did_you_mean(key, RULE_KEYS) or " (a rule has label, when and set)"
            raise SpecProblem(f"a rule has the unknown key {show(key)}{hint}", (*where, key))
    if not isinstance(rule.get("label", ""), str):
        raise SpecProblem(f"a label must be text, not {show(rule['label'])}. Put it in quotes", (*where, "label"))
    if rule.get("when") is not None:
        values.check(rule["when"], (*where, "when"))
    if must_update or rule.get("set") is not None:
        values.check(rule.get("set"), (*where, "set"))
    if must_update and not rule["set"]:
        raise SpecProblem('"set" must change at least one field', (*where, "set"))


def _check_condition(condition: Any, where: KeyPath, values: "_Values") -> None:
    _object(condition, where, "a property")
    kind = next(iter(condition), None)
    if len(condition) != 1 or kind not in ("forbid", "require"):
        raise SpecProblem(
            f"a property has one key, forbid or require{did_you_mean(kind, ('forbid', 'require'))}", where
        )
    values.check(condition[kind], (*where, kind))
    if not condition[kind]:
        raise SpecProblem(f'"{kind}" must name at least one field', (*where, kind))


class _Values:
    """Checks each value, and that no field mixes kinds which Python takes for equal."""

    def __init__(self, fields: list[str]) -> None:
        self._kinds: dict[str, set[str]] = {name: set() for name in fields}

    def check(self, values: Any, where: KeyPath) -> None:
        section = str(where[-1])
        _object(values, where, f'"{section}"')
        for name, value in values.items():
            place = (*where, name)
            if name not in self._kinds:
                raise SpecProblem(f"there is no field {show(name)}{did_you_mean(name, self._kinds)}", place)
            kinds = self._kinds[name]
            kinds.add(self._kind(shorten(name), value, section, place))
            if "boolean" in kinds and (other := kinds & {"numbers", "yes/no text"}):
                raise SpecProblem(f"{shorten(name)} mixes true or false with {min(other)}. Use one kind", place)

    @staticmethod
    def _kind(name: str, value: Any, section: str, place: KeyPath) -> str:
        if isinstance(value, bool):
            return "boolean"
        if isinstance(value, int):
            if abs(value) > INT_BOUND and section not in ("forbid", "require"):
                raise SpecProblem(f"{name} is {show(value)}, outside the integer bound of ±{INT_BOUND}", place)
            return "numbers"
        if isinstance(value, float):
            if value.is_integer() or not math.isfinite(value):
                raise SpecProblem(
                    f"{name} is {show(value)}, which minicheck doesn't count with. Write an integer", place
                )
            return "numbers"
        if value is None or isinstance(value, str):
            return "yes/no text" if value and value.lower() in _YAML_1_1_BOOLEANS else "text"
        if section != "set":
            raise SpecProblem(
                f'{name} is {show(value)}, but "{section}" takes single values and tests only equality', place
            )
        if (
            type(value) is not dict
            or list(value) not in (["incr"], ["decr"])
            or type(next(iter(value.values()))) is not int
        ):
            raise SpecProblem(f'{name} must be set to a single value, {{"incr": n}} or {{"decr": n}}', place)
        return "numbers"


def oddities(machine: Machine) -> Iterator[tuple[KeyPath, str]]:
    """Legal, but probably not what was meant."""

    def never_held(terms: Terms) -> str:
        return machine.describe(tuple((field, value) for field, value in terms if value not in machine.codes[field]))

    if missing := never_held(machine.condition):
        name = shorten(machine.property_name)
        yield ("invariants", machine.property_name), f"property {name} can never match: nothing sets {missing}"
    for index, rule in enumerate(machine.rules):
        if missing := never_held(rule.guards):
            yield ("transitions", index), f"rule {shorten(rule.label)} can never fire: nothing sets {missing}"
        for field, _ in rule.deltas:
            if machine.value_types[field] != {int}:
                name = machine.field_name(field)
                yield ("transitions", index), f"rule {shorten(rule.label)} leaves {name} alone unless it is an integer"


class Compiler:
    """Checks each spec once, however many properties it has. Identical tasks get one machine."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[Any, dict[str, Machine]]] = {}  # holds the spec, so that its id isn't reused
        self._by_text: dict[str, dict[str, Machine]] = {}

    def check(self, spec: Any) -> None:
        if id(spec) not in self._seen:
            check_spec(spec)
            self._seen[id(spec)] = spec, self._by_text.setdefault(json.dumps(spec), {})

    def machine(self, spec: Any, property_name: str) -> Machine:
        """Raises SpecProblem."""
        self.check(spec)
        machines = self._seen[id(spec)][1]
        if property_name not in machines:
            if property_name not in spec["invariants"]:
                raise SpecProblem(f"the spec has no invariant {show(property_name)}", ("invariants",))
            machines[property_name] = Machine(spec, property_name)
        return machines[property_name]
