"""Plausible wrong machines, for training packs."""

from collections.abc import Iterator
from itertools import islice

from ..machine.model import Spec
from .evidence.answers import check_machine
from .model import Question


def with_something_left_out(right: Spec) -> Iterator[Spec]:
    """A rule, and then one of its conditions."""
    rules = right["transitions"]
    at = max(range(len(rules)), key=lambda index: len(rules[index].get("when") or ()))
    looser = rules[at] | {"when": dict(list((rules[at].get("when") or {}).items())[:-1])}
    yield right | {"transitions": [*rules[:at], *rules[at + 1 :]]}
    yield right | {"transitions": [*rules[:at], looser, *rules[at + 1 :]]}


def wrong_completions(question: Question, right: Spec) -> Iterator[Spec]:
    """The first that fails without one of the part's conditions, then without one of its updates, then without any."""
    assert question.story.keep
    outlines = {step["label"]: step for step in question.story.keep["steps"]}
    rules = right["transitions"]

    def each_left_out(section: str) -> Iterator[Spec]:
        for at, rule in enumerate(rules):
            for name in rule.get(section) or ():
                if rule["label"] in outlines and name not in outlines[rule["label"]][section]:
                    shorter = rule | {section: {key: value for key, value in rule[section].items() if key != name}}
                    yield right | {"transitions": [*rules[:at], shorter, *rules[at + 1 :]]}

    for section in ("when", "set"):
        yield from islice((spec for spec in each_left_out(section) if not check_machine(question, spec).valid), 1)
    yield right | {"transitions": [outlines.get(rule["label"], rule) for rule in rules]}
