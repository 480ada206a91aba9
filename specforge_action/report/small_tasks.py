"""A shrunk failure: the machine, the right answer, the solver's, and a picture."""

from collections.abc import Iterator
from itertools import pairwise

from ..basics.text import count, for_log, listing, shorten
from ..kinds.machine.formats.prompt import describe_rule
from ..kinds.machine.model import Machine, State
from ..scoring.outcomes import UNCREDITED, Judgement
from .markup import code, escape, fenced, folded, node_label
from .result import Context, Shrunk

_MOST_RULES, _MOST_STEPS, _MOST_STATES, _MOST_FIELDS = 25, 12, 10, 6
_MOST_PASTED = 6000
_FLAKY = "The solver is flaky: it didn't fail in this way every time, so a smaller task may exist."


def _machine_lines(machine: Machine) -> list[str]:
    rules = [shorten(describe_rule(machine, rule), 200) for rule in machine.rules[:_MOST_RULES]]
    more = [f"and {len(machine.rules) - _MOST_RULES:,} more rules"] if len(machine.rules) > _MOST_RULES else []
    bad = f"bad {'when' if machine.forbids else 'unless'} {machine.describe(machine.condition)}"
    return [f"start: {machine.describe_state(machine.initial)}", *rules, *more, bad]


def _right_answer(small: Judgement) -> str:
    task = small.task
    if not task.is_violated:
        return "safe" + (f", with {count(task.reachable_states, 'reachable state')}" if task.reachable_states else "")
    labels = [shorten(step["label"], 40) for step in (task.counterexample or [])[1:]]
    return f"violated, by {listing(labels, _MOST_STEPS)}" if labels else "violated in the initial state"


def _given_answer(small: Judgement) -> str:
    if small.answer.violated is None:
        return small.reason
    verdict = "violated" if small.answer.violated else "safe"
    return (
        f"{verdict}, but {small.check.reason}"
        if small.check and small.check.status != "missing"
        else verdict
        if small.is_wrong
        else small.reason
    )


def _origin(shrunk: Shrunk) -> str:
    task = shrunk.original.task
    return f"{shorten(task.id)} ({shorten(task.shape, 40)}, {count(len(task.machine.rules), 'rule')})"


def _suggestion(shrunk: Shrunk) -> str:
    """A bug often shows on a task that was built for another, so the small task outranks this."""
    if not (hint := shrunk.original.hint):
        return "" if shrunk.small.is_wrong else shrunk.small.advice
    return f"If the rules don't show the cause: {hint[:1].lower()}{hint[1:]}"


def render_small(shrunk: Shrunk) -> str:
    small = shrunk.small
    lines = [
        f"{UNCREDITED[small.outcome].title}, shrunk from {_origin(shrunk)}:",
        *(f"    {line}" for line in _machine_lines(small.task.machine)),
        f"  Right answer: {_right_answer(small)}" + (" (the base gets it right)" if shrunk.base_is_right else ""),
        f"  The solver:   {_given_answer(small)}",
        *(f"  {line}" for line in (_suggestion(shrunk), _FLAKY if shrunk.is_flaky else "") if line),
    ]
    return "\n".join(map(for_log, lines))


def small_blocks(shrunk: Shrunk, context: Context) -> Iterator[str]:
    small = shrunk.small
    yield f"### {UNCREDITED[small.outcome].title}, on {count(len(small.task.machine.rules), 'rule')}"
    yield fenced("text", "\n".join(_machine_lines(small.task.machine)))
    facts = [
        f"**Right answer:** {escape(_right_answer(small))}."
        + (" The base gets it right." if shrunk.base_is_right else ""),
        f"**Your solver:** {escape(shorten(_given_answer(small), 700))}.",
        f"Shrunk from {escape(_origin(shrunk))}. {escape(_suggestion(shrunk))}",
        *([f"⚠️ {_FLAKY}"] if shrunk.is_flaky else []),
    ]
    yield "\n".join(f"- {fact}" for fact in facts)
    yield _diagram(small)
    if len(shrunk.text) <= _MOST_PASTED:
        name = code(f"{context.kept_tasks.rstrip('/') or 'FOLDER'}/{small.task.id}.json")
        how = "" if context.kept_tasks else ", and name that folder in `extra-tasks`"
        yield folded(
            "Keep this task, so that the bug stays fixed",
            f"Save it as {name}{how}.\n\n{fenced('json', shrunk.text.rstrip())}",
        )


def _diagram(small: Judgement) -> str:
    """The counterexample's last steps in red, among as many of the nearest other states as fit."""
    machine = small.task.machine
    trace = [
        (step["label"], tuple(map(step["state"].get, machine.fields)))
        for step in (small.task.counterexample or [])[-_MOST_STATES:]
    ]
    states: list[State] = list(dict.fromkeys(state for _, state in trace)) or [machine.initial]
    marked = {(before, label, after) for (_, before), (label, after) in pairwise(trace)}
    edges: dict[tuple[State, str, State], None] = {}
    for state in states:
        for rule, after in machine.successors(state) if not machine.is_bad(state) else ():
            if after not in states and len(states) < _MOST_STATES and rule.escaped_field(after) is None:
                states.append(after)
            edge = (state, rule.label, after)
            if after in states and (edge in marked or (after != state and len(edges) < 2 * _MOST_STATES)):
                edges[edge] = None
    lines = ["flowchart LR"]
    for number, state in enumerate(states):
        text = "<br>".join(map(node_label, machine.describe_state(state, _MOST_FIELDS).split(", ")))
        lines.append(f'  s{number}(["{text}"])' if state == machine.initial else f'  s{number}["{text}"]')
        lines += [f"  style s{number} stroke:#cf222e,stroke-width:3px"] if machine.is_bad(state) else []
    for number, edge in enumerate(edges):
        arrow = "==>" if edge in marked else "-->"
        lines.append(
            f'  s{states.index(edge[0])} {arrow}|"{node_label(shorten(edge[1], 30))}"| s{states.index(edge[2])}'
        )
        lines += [f"  linkStyle {number} stroke:#cf222e"] if edge in marked else []
    return fenced("mermaid", "\n".join(lines))
