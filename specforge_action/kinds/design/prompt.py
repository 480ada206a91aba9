"""A design as a prompt. It never has the criteria. No example is valid JSON, so that echoing it earns nothing."""

from ...basics.limits import SUBMITTED_RULES, SUBMITTED_STATES
from ..machine.formats.prompt import describe_bad_states, describe_machine
from ..machine.model import Machine
from ..story.prompt import GIVEN_FIELDS, MACHINE_FORM, QUESTIONS, SEMANTICS
from .model import MOST_EDITS, Design

_MODEL_CREDIT = f"""\
The machine is judged by the runs of events that it allows from its initial state. Choose your own fields, and label \
the rules with just the listed events. A rule that changes nothing has an empty "set". Use at most {SUBMITTED_RULES} \
rules and {SUBMITTED_STATES:,} states."""
_INVARIANTS = """\
If the text says that something must never happen, add that to the spec, even if the system breaks it:
"invariants": {<name>: {"forbid": {<field>: <value>, ...}}, ...}
Each forbids the states in which all those fields have those values."""
_REPAIR_CREDIT = f"""\
Any repair is right if all this holds:
- No bad state can be reached, and any other invariant that held before still holds.
- The fields, the initial state and the property stay as they are.
- It makes at most {MOST_EDITS} edits. Adding, removing or changing one condition or one update of a rule is one edit, \
so moving one is two. A second rule for an event costs its differences from the first.
- Every rule updates the property's fields just as its event did before. A new event leaves them alone.
- It never gets stuck: from every reachable state, every event can still happen sooner or later."""
_REPAIR_CRITERIA = "\n- It meets the owner's acceptance criteria, which are runs that must or must not be possible."


def design_prompt(design: Design) -> str:
    given, credit = _to_repair(design, design.faulty) if design.faulty else _to_model(design)
    text = [design.text.rstrip()] if design.text else []
    return "\n\n".join([QUESTIONS[design.ask], SEMANTICS, "---", *text, *given, "---", *credit])


def _to_model(design: Design) -> tuple[list[str], list[str]]:
    return [f"Events: {', '.join(design.events)}"], [_MODEL_CREDIT, MACHINE_FORM, _INVARIANTS]


def _to_repair(design: Design, faulty: Machine) -> tuple[list[str], list[str]]:
    credit = _REPAIR_CREDIT + (_REPAIR_CRITERIA if design.criteria else "")
    held = [f"This holds now. {describe_bad_states(Machine(faulty.spec, name))}" for name in design.held]
    return [describe_machine(faulty, "The machine"), describe_bad_states(faulty), *held], [
        credit,
        MACHINE_FORM + GIVEN_FIELDS,
    ]
