"""A story with no label."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .. import MACHINE_ASKS
from ..machine.model import Machine


class Story(NamedTuple):
    """How a machine is shown, and what is asked about it."""

    ask: str
    view: str
    text: str
    keep: Mapping[str, Any] | None = None  # what a repair must keep, or a completion's contract

    @property
    def wants_machine(self) -> bool:
        """Whether the answer is a machine, and not a verdict."""
        return self.ask in MACHINE_ASKS

    @property
    def is_plain(self) -> bool:
        """Whether it asks for a verdict on a spec that the solver sees."""
        return self.view == "table" and not self.wants_machine


class Question(NamedTuple):
    """A story, with the machine that its answers are checked against."""

    story: Story
    machine: Machine
