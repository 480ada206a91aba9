"""The check for each ask whose answer is a machine."""

from typing import Any

from ...machine.evidence.check import MachineCheck
from ..model import Question
from .completion import check_completion
from .equivalence import check_model
from .repair import check_repair


def check_machine(question: Question, spec: Any) -> MachineCheck:
    story, machine = question
    if not story.keep:
        return check_model(machine, spec)
    return (check_repair if story.ask == "repair" else check_completion)(machine, story.keep, spec)
