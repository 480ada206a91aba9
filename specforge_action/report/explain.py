"""One task, the submitted answer step by step, and where it breaks."""

from collections.abc import Iterator

from ..basics.text import count, for_log, listing, shorten
from ..kinds.circuit.model import Circuit
from ..kinds.machine.evidence.check import Check
from ..kinds.machine.evidence.replay import replay
from ..kinds.machine.formats.prompt import describe_rule
from ..kinds.machine.model import Machine
from ..kinds.machine.steps import step_rows
from ..scoring.kinds import check_evidence
from ..scoring.outcomes import Judgement
from ..task import Task

_MOST_STEPS, _MOST_RULES, _MOST_FIELDS = 300, 500, 100


def render_explanation(task: Task, judgement: Judgement | None, source: str) -> str:
    return "\n".join(for_log(shorten(line, 4000)) for line in _lines(task, judgement, source))


def _about_circuit(task: Task, circuit: Circuit) -> Iterator[str]:
    yield f"Inputs: {circuit.inputs:,}. Latches: {circuit.latches:,}. Gates: {len(circuit.left):,}."
    for title, kind, signals in (
        ("Never to be set", "b", circuit.bad),
        ("Assumed in every frame", "c", circuit.constraints),
    ):
        names = (circuit.name(kind, index) for index in range(len(signals)))
        yield f"{title}: {listing(names, _MOST_FIELDS) or 'nothing'}"
    yield ""
    verdict = "violated" if task.is_violated else "safe"
    yield {
        "checked": f"The task is {verdict}" + (f": {task.witness.reason}." if task.witness else "."),
        "stated": f"The task is stated to be {verdict}.",
        "none": "The task has no label. A witness or a certificate would settle it.",
    }[task.label]


def _about_machine(task: Task, judgement: Judgement | None) -> Iterator[str]:
    machine = task.machine
    if task.story and task.story.view != "table":
        yield from ("", *task.story.text.split("\n")[:_MOST_RULES], "", "As a machine:")
    yield f"Property: {machine.describe_property()}"
    yield f"Initial state: {machine.describe_state(machine.initial, _MOST_FIELDS)}"
    yield from ("", "Rules:", *(f"  {describe_rule(machine, rule)}" for rule in machine.rules[:_MOST_RULES]))
    if len(machine.rules) > _MOST_RULES:
        yield f"  and {len(machine.rules) - _MOST_RULES:,} more"
    yield ""
    if task.story and task.story.ask == "model":
        yield "The task is to write this machine."
    elif task.is_violated:
        yield f"The task is violated, in {count(task.counterexample_length or 0, 'step')}."
        if not (judgement and judgement.credited):
            yield from _steps(task, replay(machine, task.counterexample))
    else:
        yield "The task is safe" + (
            f": {count(task.reachable_states, 'reachable state')}." if task.reachable_states else "."
        )


def _our_repair(task: Task) -> Iterator[str]:
    if task.repaired:
        repaired = Machine(task.repaired, task.property)
        changed = [rule for rule in repaired.rules if rule not in task.machine.rules]
        yield from ("", "One repair:", *(f"  {describe_rule(repaired, rule)}" for rule in changed))


def _lines(task: Task, judgement: Judgement | None, source: str) -> Iterator[str]:
    yield f"Task {shorten(task.id)} ({shorten(task.shape)}, {shorten(task.difficulty)})"
    yield from _about_circuit(task, task.circuit) if task.circuit else _about_machine(task, judgement)
    yield from _our_repair(task)
    yield ""
    if judgement is None:
        yield "To follow an answer too, name its submission after the task id (`run -o FILE` saves one)."
        return
    answer, check = judgement.answer, judgement.check
    unsaid = "a machine" if answer.is_given else "no machine" if task.wants_machine() else "no verdict"
    yield f"Answer in {source}: {({True: 'violated', False: 'safe', None: unsaid})[answer.violated]}"
    if check:
        yield from _steps(task, (answer.violated and check_evidence(task.model(), answer, False)) or check)
    yield ""
    yield f"{'Credited' if judgement.credited else 'No credit'} ({judgement.outcome.value}): {judgement.reason}"
    if not judgement.credited:
        yield " ".join(filter(None, (judgement.advice, judgement.hint)))


def _steps(task: Task, check: Check) -> Iterator[str]:
    rows = step_rows(task, check, _MOST_STEPS, _MOST_FIELDS)
    if rows and rows[0].number:
        yield f"  ({count(rows[0].number, 'earlier step')} left out)"
    unit = "frame" if check.frames else "step"
    width = min(32, max((len(row.rule) for row in rows), default=0))
    for row in rows:
        mark = "" if row.ok else "   <-- breaks here"
        yield f"  {unit} {row.number:<3} {row.rule:<{width}}  {row.change.replace('→', '->')}{mark}"
