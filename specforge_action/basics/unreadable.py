"""Stand-ins for the parts of a file that could not be read, so that each costs only its own task."""

from typing import Any

from .limits import DIGITS

KeyPath = tuple[str | int, ...]


class Unreadable:
    def __init__(self, description: str, task_id: str | None = None) -> None:
        self.description = description
        self.task_id = task_id


class Repeated(dict[str, Any]):
    """An object in which a key appears twice. Parsers keep the last value; we refuse to guess."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__()
        self.pairs = pairs
        self.repeated_key = ""
        for key, value in pairs:
            if key in self:
                self.repeated_key = key
            self[key] = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Repeated) and self.pairs == other.pairs


def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    return plain if len(plain) == len(pairs) else Repeated(pairs)


def pairs_of(value: dict[str, Any]) -> list[tuple[str, Any]]:
    return value.pairs if isinstance(value, Repeated) else list(value.items())


def make_integer(digits: str) -> int | Unreadable:
    if len(digits.lstrip("+-")) > DIGITS:
        return Unreadable(f"a number of more than {DIGITS} digits")
    return int(digits)
