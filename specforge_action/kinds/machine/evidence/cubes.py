"""Cubes: read from a proof, matched against states, and written back."""

from typing import Any

from ....basics.text import did_you_mean, listing, show
from ....basics.unreadable import Repeated
from ...checked import Refusal
from ..model import Machine, State, Terms
from .values import as_integer, read_value

# Field -> the values that match, as a bit for each code of the field's domain.
Cube = dict[int, int]

UNREADABLE = "the proof can't be read"


def read_cube(machine: Machine, raw: Any) -> Cube:
    if not isinstance(raw, dict):
        raise Refusal(UNREADABLE, f"a cube is an object that maps fields to values, not {show(raw)}")
    if isinstance(raw, Repeated):
        raise Refusal(UNREADABLE, f"the cube gives {show(raw.repeated_key)} twice")
    cube: Cube = {}
    for name, wanted in raw.items():
        field = machine.position.get(name)
        if field is None:
            raise Refusal(UNREADABLE, f"the machine has no field {show(name)}{did_you_mean(name, machine.fields)}")
        if isinstance(wanted, dict):
            cube[field] = _range_mask(machine, field, wanted)
        else:
            values = wanted if isinstance(wanted, list | tuple) else (wanted,)
            codes = {machine.codes[field].get(read_value(machine, field, value)) for value in values}
            cube[field] = sum(1 << code for code in codes if code is not None)
    return cube


def _range_mask(machine: Machine, field: int, wanted: dict[str, Any]) -> int:
    ends = {key: as_integer(value) for key, value in wanted.items()}
    if isinstance(wanted, Repeated) or not ends or not ends.keys() <= {"min", "max"} or None in ends.values():
        raise Refusal(
            UNREADABLE, f'the range of {machine.field_name(field)} must be {{"min": a, "max": b}}, in integers'
        )
    low, high = ends.get("min"), ends.get("max")
    return sum(
        1 << code
        for value, code in machine.codes[field].items()
        if isinstance(value, int) and (low is None or low <= value) and (high is None or value <= high)
    )


def cube_of(machine: Machine, terms: Terms) -> Cube:
    """A value outside the field's domain matches nothing."""
    return {field: 1 << machine.codes[field][value] if value in machine.codes[field] else 0 for field, value in terms}


def whole_domain(machine: Machine, field: int) -> int:
    return (1 << len(machine.codes[field])) - 1


def contains(machine: Machine, cube: Cube, state: State) -> bool:
    return all(mask >> machine.codes[field][state[field]] & 1 for field, mask in cube.items())


def write_cube(machine: Machine, cube: Cube) -> dict[str, Any]:
    """The shortest of the three spellings for each field."""
    written: dict[str, Any] = {}
    for field, mask in sorted(cube.items()):
        values = [value for value, code in machine.codes[field].items() if mask >> code & 1]
        numbers = sorted(value for value in values if type(value) is int)
        if len(values) == 1:
            written[machine.fields[field]] = values[0]
        elif len(numbers) == len(values) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
            written[machine.fields[field]] = {"min": numbers[0], "max": numbers[-1]}
        else:
            written[machine.fields[field]] = numbers if len(numbers) == len(values) else values
    return written


def describe_cube(machine: Machine, cube: Cube) -> str:
    def describe(name: str, wanted: Any) -> str:
        name = machine.field_name(machine.position[name])
        if isinstance(wanted, dict):
            return f"{name} in {wanted['min']}..{wanted['max']}"
        return f"{name} in [{listing(map(show, wanted))}]" if isinstance(wanted, list) else f"{name} = {show(wanted)}"

    return listing(describe(*item) for item in write_cube(machine, cube).items()) or "every state"
