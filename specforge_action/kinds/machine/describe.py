"""A machine for a reader: in full for `explain`, and in brief for a shrunk failure."""

from collections.abc import Iterator
from itertools import pairwise

from ...basics.text import count, listing, shorten
from ..key import Key
from ..protocol import Description, Edge, Node
from .formats.prompt import describe_rule
from .key import steps_of
from .model import Machine, State

_EXPLAINED_RULES, _EXPLAINED_FIELDS = 500, 100
_MOST_RULES, _MOST_STEPS, _MOST_STATES, _MOST_FIELDS = 25, 12, 10, 6


def explain_rules(machine: Machine) -> Iterator[str]:
    if machine.condition:
        yield f"Property: {machine.describe_property()}"
    yield f"Initial state: {machine.describe_state(machine.initial, _EXPLAINED_FIELDS)}"
    yield from ("", "Rules:", *(f"  {describe_rule(machine, rule)}" for rule in machine.rules[:_EXPLAINED_RULES]))
    if len(machine.rules) > _EXPLAINED_RULES:
        yield f"  and {len(machine.rules) - _EXPLAINED_RULES:,} more"
    yield ""


def explain_label(key: Key) -> str:
    if key.violated:
        return f"The task is violated, in {count(key.steps or 0, 'step')}."
    return f"The task is safe: {count(key.states, 'reachable state')}." if key.states else "The task is safe."


def describe(machine: Machine, key: Key) -> Description:
    rules = [shorten(describe_rule(machine, rule), 200) for rule in machine.rules[:_MOST_RULES]]
    if len(machine.rules) > _MOST_RULES:
        rules.append(f"and {len(machine.rules) - _MOST_RULES:,} more rules")
    bad = f"bad {'when' if machine.forbids else 'unless'} {machine.describe(machine.condition)}"
    lines = [f"start: {machine.describe_state(machine.initial)}", *rules, bad, *_other_invariants(machine)]
    return Description(lines, _right_answer(key), *_diagram(machine, key))


def _other_invariants(machine: Machine) -> Iterator[str]:
    """They don't count, so a small task has them only if the failure needs them."""
    for name in [name for name in machine.spec["invariants"] if name != machine.property_name][:_MOST_FIELDS]:
        asked = shorten(machine.property_name, 40)
        yield f"another invariant, though only {asked} counts: {Machine(machine.spec, name).describe_property()}"


def _right_answer(key: Key) -> str:
    if not key.violated:
        return f"safe, with {count(key.states, 'reachable state')}" if key.states else "safe"
    labels = [shorten(step["label"], 40) for step in steps_of(key)[1:]]
    return f"violated, by {listing(labels, _MOST_STEPS)}" if labels else "violated in the initial state"


def _diagram(machine: Machine, key: Key) -> tuple[list[Node], list[Edge]]:
    """The counterexample's last steps, marked, among as many of the nearest other states as fit."""
    trace = [(step["label"], tuple(map(step["state"].get, machine.fields))) for step in steps_of(key)[-_MOST_STATES:]]
    states: list[State] = list(dict.fromkeys(state for _, state in trace)) or [machine.initial]
    marked = {(before, label, after) for (_, before), (label, after) in pairwise(trace)}
    steps: dict[tuple[State, str, State], None] = {}
    for state in states:
        if machine.is_bad(state):
            continue
        for rule, after in machine.successors(state):
            if after not in states and len(states) < _MOST_STATES and rule.escaped_field(after) is None:
                states.append(after)
            step = (state, rule.label, after)
            has_room = after != state and len(steps) < 2 * _MOST_STATES
            if after in states and (step in marked or has_room):
                steps[step] = None
    nodes = [
        Node(machine.describe_state(state, _MOST_FIELDS).split(", "), state == machine.initial, machine.is_bad(state))
        for state in states
    ]
    edges = [
        Edge(states.index(before), shorten(label, 30), states.index(after), (before, label, after) in marked)
        for before, label, after in steps
    ]
    return nodes, edges
