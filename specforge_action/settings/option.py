"""What one setting's row says."""

from collections.abc import Callable, Collection
from enum import Enum
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from . import values

T = TypeVar("T")
Spelling = Literal["input", "flag", "key"]
OPTIONS: dict[str, "Option[Any]"] = {}


class Group(Enum):
    """The headings of `--help`."""

    TASKS = "which tasks"
    CREDIT = "what earns credit"
    SOLVER = "your solver"
    MODEL = "a language model (run llm)"
    GATES = "gates"
    BASELINE = "gates against a baseline"
    SHRINKING = "shrinking"
    REPORTS = "reports"
    OTHER = "other settings"


class Loosening(NamedTuple):
    """Which changes to a setting make the gate easier to pass."""

    how: str
    applies: Callable[[Any, Any], bool] = lambda old, new: True


class Typed(NamedTuple):
    """A setting as it was given."""

    text: str
    file: str | None = None
    line: int | None = None


class Option(Generic[T]):
    def __init__(
        self,
        group: Group,
        parse: Callable[[str], T],
        default: str,
        commands: Collection[str],
        meaning: str,
        *,
        spellings: tuple[Spelling, ...] = ("input", "flag", "key"),
        under_check: str | None = None,
        in_action: str | None = None,
        loosens: Loosening | None = None,
        is_reproduced: bool = True,
        writer: str = "",
    ) -> None:
        """`under_check` and `in_action` are its defaults there. `writer` makes a report's text from a result."""
        self.group, self.parse, self.default, self.commands = group, parse, default, commands
        self.meaning, self.spellings, self.under_check, self.in_action = meaning, spellings, under_check, in_action
        self.loosens, self.writer = loosens, writer
        self.is_reproduced = is_reproduced and group is not Group.REPORTS  # in the command that repeats a run
        self.is_list = parse in values.LISTS

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.name = attribute.replace("_", "-")
        OPTIONS[self.name] = self

    def __get__(self, settings: Any, owner: type) -> T:
        value: T = settings.get(self.name)
        return value

    def __set__(self, settings: Any, value: T) -> None:
        raise AttributeError("settings are resolved once; `Settings.replace` gives others")
