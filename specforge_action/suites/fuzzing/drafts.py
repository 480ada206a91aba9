"""Tiny machines with no property yet. Each family is the smallest thing that tempts some reduction."""

from random import Random
from typing import Any, NamedTuple

Values = dict[str, Any]
Rule = dict[str, Any]

_ODD_SPELLINGS = (
    (2, 0, 3, 1),
    (-1, 0, 1, 2),
    ("a", "b", "c", "d"),
    (None, 0, "0", 1),
    (0, -64, 64, 1),
    (63, 64, -64, -63),
)
_SPELLINGS = ((0, 1, 2, 3),) * 8 + _ODD_SPELLINGS
_MOST_PADDED = 70  # just past a word's bits


class Draft(NamedTuple):
    initial: Values
    rules: list[Rule]
    mirrors: tuple[dict[str, str], ...] = ()  # for alike actors: the first one's fields, as each actor names them
    goal: Values | None = None  # if the rules were made for one


Domains = dict[str, tuple[Any, ...]]


def _domains(rng: Random, names: list[str]) -> Domains:
    spelling = rng.choice(_SPELLINGS)
    return {name: spelling[: rng.choice((2, 2, 2, 3, 3, 4))] for name in names}


def _start(domains: Domains) -> Values:
    return {name: values[0] for name, values in domains.items()}


def _terms(rng: Random, domains: Domains, size: int) -> Values:
    return {name: rng.choice(domains[name]) for name in rng.sample(list(domains), min(size, len(domains)))}


def _rule(rng: Random, domains: Domains) -> Rule:
    when, update = _terms(rng, domains, rng.choice((0, 1, 1, 1, 2, 2))), _terms(rng, domains, rng.choice((1, 1, 2)))
    for name, value in update.items():
        if type(when.get(name)) is type(value) is int and rng.random() < 0.25:  # the guard keeps it in range
            update[name] = {"incr": value - when[name]}
    return {"when": when, "set": update}


def _live_rules(rng: Random, domains: Domains, size: int) -> list[Rule]:
    """Most guards test only values that the start or an earlier rule gives, or few rules would ever fire."""
    seen, rules = {name: [values[0]] for name, values in domains.items()}, []
    for _ in range(size):
        rule = _rule(rng, domains)
        if not any(isinstance(value, dict) for value in rule["set"].values()) and rng.random() < 0.8:
            rule["when"] = {name: rng.choice(seen[name][-2:]) for name in rule["when"]}
        for name, value in rule["set"].items():
            seen[name].append(rule["when"][name] + value["incr"] if isinstance(value, dict) else value)
        rules.append(rule)
    rng.shuffle(rules)
    return rules


def tiny(rng: Random) -> Draft:
    domains = _domains(rng, list("abcd"[: rng.randint(1, 4)]))
    return Draft(_start(domains), _live_rules(rng, domains, rng.randint(2, 6)))


def race(rng: Random) -> Draft:
    """Threads of a step or two, over shared fields. A thread may loop, or have no field of its own."""
    shared = _domains(rng, list("xyz"[: rng.choice((1, 1, 2, 2, 3))]))
    initial, rules = _start(shared), []
    for thread in "pqrs"[: rng.choice((2, 2, 3, 3, 4))]:
        steps, has_place = rng.choice((1, 1, 2, 2, 3)), rng.random() < 0.8
        places = steps if rng.random() < 0.2 else steps + 1
        for step in range(steps if has_place else 1):
            when = _terms(rng, shared, rng.random() < 0.5)
            update = _terms(rng, shared, not has_place or rng.random() < 0.6)
            if has_place:
                initial[thread], when[thread], update[thread] = 0, step, (step + 1) % places
                for name in [name for name in update if type(initial[name]) is int and places > steps]:
                    if rng.random() < 0.15 and name != thread:
                        update[name] = {"incr": rng.choice((1, 1, -1))}
            rules.append({"when": dict(rng.sample(list(when.items()), len(when))), "set": update})
    rng.shuffle(rules)
    return Draft(dict(rng.sample(list(initial.items()), len(initial))), rules)


def alike_actors(rng: Random) -> Draft:
    """Copies of one actor. The caller may then spoil one of the copies."""
    own, actors = list("pn"[: rng.choice((1, 2, 2))]), rng.choice((2, 2, 2, 3))
    domains = _domains(rng, [*own, *"xy"[: rng.choice((0, 1, 1, 2))]])
    if actors == 2 and rng.random() < 0.5:
        domains["other"] = domains["p"]
    template, initial, copies, names = _live_rules(rng, domains, rng.randint(1, 4)), Values(), [], []
    for actor in range(actors):
        named = {name: name for name in domains} | {name: f"{name}{actor}" for name in own}
        named["other"] = f"p{(actor + 1) % actors}"
        initial |= {named[name]: domains[name][0] for name in own}
        copies.append([renamed(rule, named) for rule in template])
        names.append(named)
    initial |= {name: domains[name][0] for name in "xy" if name in domains}
    in_order = copies if rng.random() < 0.5 else zip(*copies, strict=True)
    mirrors = tuple({names[0][name]: named[name] for name in domains} for named in names)
    return Draft(initial, [rule for rules in in_order for rule in rules], mirrors)


def nearly_inductive(rng: Random) -> Draft:
    """No rule can enter the goal from any state, reachable or not, except for one, which may stand anywhere."""
    domains = _domains(rng, list("abcd"[: rng.randint(2, 4)]))
    goal = {name: domains[name][-1] for name in _terms(rng, domains, rng.choice((1, 2, 2)))}

    def can_enter(rule: Rule) -> bool:
        after = rule["when"] | rule["set"]
        may_fit = all(
            isinstance(after.get(name), dict) or after.get(name, value) == value for name, value in goal.items()
        )
        return may_fit and not goal.keys().isdisjoint(rule["set"])

    rules = [rule for rule in _live_rules(rng, domains, rng.randint(2, 8)) if not can_enter(rule)]
    name = rng.choice(list(goal))
    entering = {
        "when": _terms(rng, domains, rng.choice((1, 1, 2))),
        "set": _terms(rng, domains, 1) | {name: goal[name]},
    }
    rules.insert(rng.randint(0, len(rules)), entering)
    return Draft(_start(domains), rules, goal=goal)


def renamed(rule: Rule, names: dict[str, str]) -> Rule:
    return {part: {names.get(name, name): value for name, value in rule[part].items()} for part in ("when", "set")}


def beside_another(rng: Random, draft: Draft) -> Draft:
    """With a group of rules that shares no field with it, before its own rules or after them."""
    domains = _domains(rng, list("uv"[: rng.randint(1, 2)]))
    others = _live_rules(rng, domains, rng.randint(1, 3))
    initial = draft.initial | _start(domains) if rng.random() < 0.5 else _start(domains) | draft.initial
    return draft._replace(initial=initial, rules=draft.rules + others if rng.random() < 0.5 else others + draft.rules)


def padded(rng: Random, draft: Draft) -> Draft:
    """With fields that nothing uses and rules that never fire, since some faults show only at certain sizes."""
    most = rng.choice((4, 12, 30, _MOST_PADDED))
    spare = {f"s{number}": 0 for number in range(rng.choice((1, 1, rng.randint(1, most))))}
    rules = list(draft.rules)
    for _ in range(rng.randint(0, most)):
        like = rng.choice(draft.rules)
        rules.insert(rng.choice((0, len(rules))), like | {"when": like["when"] | {rng.choice(list(spare)): 1}})
    return draft._replace(initial=spare | draft.initial if rng.random() < 0.5 else draft.initial | spare, rules=rules)
