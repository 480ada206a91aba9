import copy
from functools import cache

import minicheck

import specforge_action as api


@cache
def stories(n=24, difficulty="easy", view=None, ask="verdict", seed=1):
    return api.generate(n, seed=seed, suite="stories-v1", difficulty=difficulty, view=view, ask=ask)


def graph_of(spec):
    """By minicheck: the initial state, and every reachable (state, event, state)."""
    protocol = minicheck.protocol_from_spec(spec)

    def named(state):
        return frozenset(protocol.d(state).items())

    states, edges = [protocol.initial], set()
    seen = set(states)
    for state in states:
        for label, after in protocol.transitions(state):
            edges.add((named(state), label, named(after)))
            if after not in seen:
                seen.add(after)
                states.append(after)
    return named(protocol.initial), edges


def edited(spec, index, **parts):
    """A copy with one rule changed, or, with no parts, left out."""
    spec = copy.deepcopy(spec)
    if parts:
        spec["transitions"][index] |= parts
    else:
        del spec["transitions"][index]
    return spec


def judged(task, spec):
    return api.judge(task, {"spec": spec})
