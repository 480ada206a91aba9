"""One blind edit of a machine's rules. A field gets only values that it has already, so the spec stays valid."""

from random import Random
from typing import Any

from .drafts import Rule, Values


def _some_value(rng: Random, initial: Values, rules: list[Rule], name: str) -> Any:
    values = [part[name] for rule in rules for part in (rule.get("when") or {}, rule["set"]) if name in part]
    return rng.choice([initial[name], *(value for value in values if not isinstance(value, dict))])


def _changed(rng: Random, initial: Values, rules: list[Rule], rule: Rule) -> Rule:
    part = rng.choice(("when", "set"))
    terms = dict(rule.get(part) or {})
    name = rng.choice(list(terms if terms and rng.random() < 0.6 else initial))
    if name in terms and (part == "when" or len(terms) > 1) and rng.random() < 0.35:
        del terms[name]
    elif isinstance(terms.get(name), dict) and rng.random() < 0.6:
        terms[name] = {verb: amount + rng.choice((1, -1)) for verb, amount in terms[name].items()}
    else:
        terms[name] = _some_value(rng, initial, rules, name)
    return rule | {part: terms}


def edited(rng: Random, initial: Values, rules: list[Rule]) -> list[Rule]:
    rules, draw = list(rules), rng.random()
    at, to = rng.randrange(len(rules)), rng.randint(0, len(rules))
    if draw < 0.55:
        rules[at] = _changed(rng, initial, rules, rules[at])
    elif draw < 0.75:
        rules.insert(to, _changed(rng, initial, rules, rules[at]))
    elif draw < 0.9 and len(rules) > 1:
        del rules[at]
    else:
        rules.insert(to, rules.pop(at))
    return rules
