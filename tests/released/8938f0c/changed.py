"""A solver that skips the rules that count."""

import json
import sys

task = json.load(sys.stdin)
spec = task["spec"]
((kind, watched),) = spec["invariants"][task["property"]].items()
rules = [rule for rule in spec["transitions"] if not any(isinstance(v, dict) for v in rule["set"].values())]


def holds(values, state):
    return all(state[name] == value for name, value in (values or {}).items())


def after(rule, state):
    state = dict(state)
    for name, value in rule["set"].items():
        if not isinstance(value, dict):
            state[name] = value
        elif type(state[name]) is int:
            state[name] += value.get("incr", 0) - value.get("decr", 0)
    return state


paths, seen = [[spec["initial"]]], {repr(spec["initial"])}
for path in paths:
    if holds(watched, path[-1]) == (kind == "forbid"):
        print(json.dumps({"violated": True, "trace": path, "stats": {"states": len(seen)}}))
        break
    for state in (after(rule, path[-1]) for rule in rules if holds(rule.get("when"), path[-1])):
        if repr(state) not in seen and all(type(value) is not int or abs(value) <= 64 for value in state.values()):
            seen.add(repr(state))
            paths.append([*path, state])
else:
    print(json.dumps({"violated": False, "stats": {"states": len(seen)}}))
