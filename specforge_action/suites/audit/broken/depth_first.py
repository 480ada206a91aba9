"""Depth-first search, with or without a bound that grows."""

from typing import NamedTuple

from ....basics.limits import SEARCH_STATES
from ....kinds.machine.model import Machine, Rule, State
from .search import RuleIndex, Verdict
from .solver import planted


class DepthFirst(NamedTuple):
    stack: int = SEARCH_STATES  # deeper states are dropped
    skips_after_return: bool = False
    returns_at_a_cycle: bool = False
    keeps_dead_ends_in_the_trace: bool = False

    def solve(self, machine: Machine) -> Verdict:
        index, seen, on_stack = RuleIndex(machine), {machine.initial}, {machine.initial}
        frames, path = [(machine.initial, iter(index.steps(machine.initial)))], list[Rule]()
        while frames and not machine.is_bad(frames[-1][0]):
            step = next(frames[-1][1], None)
            if step is None or (self.returns_at_a_cycle and step[1] in on_stack):
                on_stack.remove(frames.pop()[0])
                del path[len(path) - (not self.keeps_dead_ends_in_the_trace) :]
                if frames and self.skips_after_return:
                    next(frames[-1][1], None)
            elif step[1] not in seen and len(frames) < self.stack:
                seen.add(step[1])
                on_stack.add(step[1])
                path.append(step[0])
                frames.append((step[1], iter(index.steps(step[1]))))
            if len(seen) > SEARCH_STATES:
                return None, []
        return bool(frames), path


class Bounded(NamedTuple):
    """Looks at the states after exactly 0, 1, 2... steps, until a step brings none that is new."""

    stride: int = 1  # only every such depth is checked
    trusted_depth: str = ""  # "rules" or "fields": no counterexample is thought to be longer than their number
    stops_when_no_wider: bool = False

    def solve(self, machine: Machine) -> Verdict:
        index, seen = RuleIndex(machine), set[State]()
        layers: list[dict[State, tuple[State, Rule] | None]] = [{machine.initial: None}]
        deepest = len(getattr(machine, self.trusted_depth)) if self.trusted_depth else SEARCH_STATES
        while layers[-1] and len(layers) - 1 <= deepest:
            is_checked = (len(layers) - 1) % self.stride == 0
            if is_checked and (bad := next(filter(machine.is_bad, layers[-1]), None)) is not None:
                return True, _path(layers, bad)
            seen.update(layers[-1] if is_checked else ())
            if len(seen) > SEARCH_STATES:
                return None, []
            steps = ((state, *step) for state in layers[-1] for step in index.steps(state))
            layers.append({after: (state, rule) for state, rule, after in steps if after not in seen})
            if self.stops_when_no_wider and len(layers) > 2 and len(layers[-1]) < len(layers[-2]):
                break
        return False, []


def _path(layers: list[dict[State, tuple[State, Rule] | None]], state: State) -> list[Rule]:
    rules = []
    for layer in reversed(layers):
        if parent := layer[state]:
            state, rule = parent
            rules.append(rule)
    return rules[::-1]


CONTROLS = {"depth-first search": DepthFirst(), "bounded search": Bounded()}
BUGS = [
    *planted(
        "depth-first search",
        {
            "stack of 1,000 frames": DepthFirst(stack=1000),
            "stack of 65,536 frames": DepthFirst(stack=65_536),
            "skips a rule after backtracking": DepthFirst(skips_after_return=True),
            "backtracks on meeting a cycle": DepthFirst(returns_at_a_cycle=True),
            "leaves abandoned steps in the trace": DepthFirst(keeps_dead_ends_in_the_trace=True),
        },
    ),
    *planted(
        "bounded search",
        {
            "checks every other depth": Bounded(stride=2),
            "takes the number of rules for the diameter": Bounded(trusted_depth="rules"),
            "takes the number of fields for the diameter": Bounded(trusted_depth="fields"),
            "stops when the frontier narrows": Bounded(stops_when_no_wider=True),
        },
    ),
]
