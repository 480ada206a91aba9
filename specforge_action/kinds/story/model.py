"""The kinds of task without their labels, and what a solver may see of each."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ...basics.errors import InputError
from ...basics.text import shorten
from ..machine.model import Machine

if TYPE_CHECKING:
    from ..circuit.model import Circuit


class Story(NamedTuple):
    """How a machine is shown, and what is asked about it."""

    ask: str
    view: str
    text: str
    keep: Mapping[str, Any] | None = None  # what a repair must keep; `check_repair` reads it

    @property
    def wants_machine(self) -> bool:
        """Whether the answer is a machine, and not a verdict."""
        return self.ask != "verdict"

    @property
    def is_plain(self) -> bool:
        """Whether it asks for a verdict on a spec that the solver sees."""
        return self.view == "table" and not self.wants_machine


class Question(NamedTuple):
    """A story, with the machine that its answers are checked against. A solver is shown only `blind_row`."""

    story: Story
    machine: Machine


Model: TypeAlias = "Machine | Circuit | Question"


def wants_machine(model: Model) -> bool:
    return isinstance(model, Question) and model.story.wants_machine


def shown_machine(task_id: str, model: Model) -> Machine:
    """For whatever decides a machine from its spec."""
    if isinstance(model, Machine):
        return model
    if not isinstance(model, Question):
        raise needs_machine(task_id)
    if not model.story.is_plain:
        has = f"task {shorten(task_id)} has view {model.story.view} and ask {model.story.ask}"
        raise InputError(f"{has}, but this needs view table and ask verdict. The others are for `llm` or a command.")
    return model.machine


def blind_row(task_id: str, model: Model) -> dict[str, Any]:
    if not isinstance(model, Question):
        machine = shown_machine(task_id, model)
        return {"id": task_id, "spec": machine.spec, "property": machine.property_name}
    story = model.story
    table = blind_row(task_id, model.machine) if story.view == "table" else {}
    return {"id": task_id, "ask": story.ask, "view": story.view, "text": story.text, **table}


def needs_machine(task_id: str) -> InputError:
    fix = "Circuits can be scored, explained, and given to `abc` or to a command with `--format aiger`"
    return InputError(f"task {shorten(task_id)} is a circuit, but this needs a state machine. {fix}.")
