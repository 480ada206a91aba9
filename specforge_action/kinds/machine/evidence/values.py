"""Submitted values and states, converted to the machine's own before anything is compared."""

import re
from operator import getitem
from typing import Any

from ....basics.text import count, did_you_mean, listing, show
from ....basics.unreadable import Repeated
from ...checked import Refusal
from ..model import Machine, State, Value

UNREADABLE_STATE = "a state can't be read"
_INTEGER_TEXT = re.compile(r"\s*([+-]?[0-9]{1,100})(?:\.0*)?\s*")


def as_integer(raw: Any) -> int | None:
    if isinstance(raw, int) or (isinstance(raw, float) and raw.is_integer()):
        return int(raw)
    if isinstance(raw, str) and (match := _INTEGER_TEXT.fullmatch(raw)):
        return int(match[1])
    return None


def read_value(machine: Machine, field: int, raw: Any) -> Value:
    """The result is of the field's own type where it can be: `1.0` must count like `1`, or replay is unsound."""
    if raw is not None and not isinstance(raw, int | float | str):
        raise Refusal(UNREADABLE_STATE, f"{machine.field_name(field)} is {show(raw)}, not a single value")
    if isinstance(raw, str):
        if raw in machine.codes[field]:
            return raw
        raw = {"true": True, "false": False}.get(raw.lower(), raw)
    number = as_integer(raw)
    if bool in machine.value_types[field] and number in (0, 1):
        return bool(number)
    if int in machine.value_types[field] and number is not None:
        return number
    value: Value = raw
    return value


def _values_by_name(machine: Machine, raw: dict[str, Any]) -> list[Any]:
    if isinstance(raw, Repeated):
        raise Refusal(UNREADABLE_STATE, f"the state gives {show(raw.repeated_key)} twice")
    try:
        return [raw[name] for name in machine.fields]
    except KeyError:
        missing = [name for name in machine.fields if name not in raw]
        names = listing(machine.field_name(machine.position[name]) for name in missing)
        stray = next((key for key in raw if key not in machine.position), None)
        hint = "" if stray is None else f"; it has {show(stray)}{did_you_mean(stray, missing)}"
        raise Refusal(UNREADABLE_STATE, f"the state has no value for {names}{hint}") from None


def _values_in_order(machine: Machine, raw: Any) -> Any:
    if type(raw) is dict and isinstance(raw.get("state"), dict | list | tuple):
        raw = raw["state"]
    if isinstance(raw, dict):
        raw = _values_by_name(machine, raw)
    elif not isinstance(raw, list | tuple):
        raise Refusal(UNREADABLE_STATE, f"expected a state, as an object or a list, but found {show(raw)}")
    elif len(raw) != len(machine.fields):
        expected = count(len(machine.fields), "field")
        raise Refusal(UNREADABLE_STATE, f"the state has {count(len(raw), 'value')}, but the machine has {expected}")
    return raw


def read_state(machine: Machine, raw: Any) -> State:
    if type(raw) is not list or len(raw) != len(machine.fields):
        raw = _values_in_order(machine, raw)
    try:
        return tuple(map(getitem, machine.own_values, raw))
    except (KeyError, TypeError):
        return tuple(read_value(machine, field, value) for field, value in enumerate(raw))
