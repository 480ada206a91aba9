"""Places and values as people read them."""

from typing import Any

from .. import model as m
from ..evidence.scope import Scope, leaves


def place_text(place: m.Place, scope: Scope, by_number: bool = False) -> str:
    """For a place whose indexes are constants."""

    def part_text(part: m.Expression | str) -> str:
        match part:
            case m.Member(name):
                return f"[{scope.enumerations[name].members.index(name) if by_number else name}]"
            case m.Truth(value):
                return f"[{int(value) if by_number else str(value).lower()}]"
            case m.Number(number):
                return f"[{number}]"
        return f".{part}"

    return place.name + "".join(map(part_text, place.path))


def value_text(of_type: m.Type, value: Any) -> str:
    match of_type:
        case m.Boolean():
            return "true" if value else "false"
        case m.Enumeration(_, members):
            return str(members[value])
        case m.Link(family):
            return f"{family}[{value}]"
        case m.Channel(_, fields):
            types = [leaf for field in fields for _, leaf in leaves(m.Place(""), field)]
            return "".join(f"[{','.join(map(value_text, types, message))}]" for message in value) or "empty"
    return str(int(value))
