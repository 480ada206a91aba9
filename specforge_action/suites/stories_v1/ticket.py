"""A design as a ticket would give it. The conditions or the updates of one deed are left to a vague phrase."""

from collections.abc import Iterator

from ..stream import Stream
from .design import IDLE, Design, Step
from .phrases import Phrases, joined
from .twins import Variant
from .views import vocabulary

_VAGUE = {
    "when": ("when appropriate", "once it is safe to", "subject to the usual checks"),
    "then": ("updates things as needed", "does the usual bookkeeping", "records that properly"),
}
_Unsaid = tuple[str, str]  # a deed, and "when" or "then"


def _needed(variant: Variant) -> Iterator[_Unsaid]:
    """Conditions that hold a step back in some reachable state, and updates that change something in one."""
    design, graph = variant
    for step in design.steps:
        stage_mask, stage = graph.layout.packed({step.actor: step.source})
        (tested, wanted), (written, added) = graph.layout.packed(step.when), graph.layout.packed(step.then)
        states = [state for state in graph.came_by if state & stage_mask == stage]
        if any(state & tested != wanted for state in states):
            yield step.does, "when"
        if any(state & tested == wanted and (state & ~written) + added != state for state in states):
            yield step.does, "then"


def _line(say: Phrases, step: Step, unsaid: _Unsaid, vague: str) -> str:
    conditions = [say.condition(term, step.actor) for term in step.when.items()]
    effects = [say.effect(term, step.actor)[0] for term in step.then.items()]
    condition = f" if {joined(conditions)}" if conditions else ""
    if conditions and unsaid == (step.does, "when"):
        condition = f" {vague}"
    if effects and unsaid == (step.does, "then"):
        effects = [vague]
    target = "" if step.does == f"starts {step.target}" else f" -> {step.target}"
    return f"- {step.source}: {'; '.join([step.does + condition, *effects])}{target}"


def write_ticket(stream: Stream, variant: Variant) -> str:
    design, say = variant.design, Phrases(stream, variant.design)
    unsaid = stream.pick(list(dict.fromkeys(_needed(variant))))
    vague = stream.pick(_VAGUE[unsaid[1]])
    routines = (
        "\n".join([f"The {actor}:", *(_line(say, step, unsaid, vague) for step in design.steps if step.actor == actor)])
        for actor in design.actors
    )
    return "\n\n".join([_heading(say, design), *routines, "\n".join(vocabulary(design))])


def _heading(say: Phrases, design: Design) -> str:
    starts = [f"the {name} is {say.value(thing.start)}" for name, thing in design.shared.items()]
    forbidden = joined(
        [f"the {field} is {value}" for field, value in design.requirements[0].forbidden.items()], "while"
    )
    return (
        f"Ticket: the {design.title}\nGoal: it never happens that {forbidden}.\n"
        f"At first {joined([f'every part is {IDLE}', *starts])}.\n"
        'Each line is one atomic step, from a stage to the next. "Starts X" leads to the stage X.'
    )
