"""Plain data back into a program. Each field must have the type that its node declares."""

from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from ...basics.limits import NESTING
from ...basics.text import show
from . import SPELLINGS
from . import model as m
from .evidence.scope import IllFormed, need

_NODES: dict[str, type] = {
    name: each for name, each in vars(m).items() if isinstance(each, type) and issubclass(each, m.Node)
}


def from_data(data: Any) -> m.Program:
    """Raises IllFormed."""
    program: m.Program = _read(data, m.Program, 0)
    for name in program.spellings:
        need(name in SPELLINGS, f"the spelling {show(name)} is unknown")
    return program


@cache
def _field_types(node: type) -> list[Any]:
    return list(get_type_hints(node).values())


def _read(data: Any, wanted: Any, depth: int) -> Any:
    need(depth < NESTING, "it is nested too deeply")
    options = get_args(wanted) if get_origin(wanted) in (Union, UnionType) else (wanted,)
    if isinstance(data, list) and get_origin(wanted) is tuple:
        return tuple(_read(each, get_args(wanted)[0], depth + 1) for each in data)
    if isinstance(data, list) and data and isinstance(data[0], str):
        node, fields = _NODES.get(data[0]), data[1:]
        if node and node in options and len(fields) == len(_field_types(node)):
            return node(*(_read(*pair, depth + 1) for pair in zip(fields, _field_types(node), strict=True)))
    if type(data) in options:
        return data
    raise IllFormed(f"{show(data)} is out of place")
