"""The machines, and that each view fixes its machine exactly."""

import hashlib
import json
import re
from collections import Counter

import pytest

from specforge_action.kinds.machine.search.settle import settle
from specforge_action.suites.stories_v1.compose import PLANS, compose
from specforge_action.suites.stories_v1.design import spec_of
from specforge_action.suites.stories_v1.protocols import PROTOCOLS
from specforge_action.suites.stream import Stream

from ..support import Oracle, pin
from .note_reader import read_note
from .support import graph_of, stories

SETS = [("easy", 120), ("medium", 120), ("hard", 52)]


@pytest.mark.parametrize(("difficulty", "n"), SETS)
def test_a_separate_parser_reads_every_note_back(difficulty, n):
    for task in stories(n, difficulty, "prose"):
        spec = read_note(task.story.text)
        assert graph_of(spec) == graph_of(task.spec), task.story.text
        assert spec["invariants"]["p"] == task.spec["invariants"][task.property]


@pytest.mark.parametrize(("difficulty", "n"), SETS)
def test_the_vocabulary_has_every_name(difficulty, n):
    for task in stories(n, difficulty, "prose"):
        values = dict(re.findall(r"^- (\w+): (.*)", task.story.text, re.MULTILINE))
        assert set(values) == set(task.spec["fields"])
        assert task.machine.labels_are_unique
        assert re.search("^Events: (.*)", task.story.text, re.MULTILINE)[1] == ", ".join(
            sorted(task.machine.rules_by_label)
        )
        for field, domain in zip(task.machine.fields, task.machine.domains, strict=True):
            assert values[field] == "an integer" or set(domain) <= set(values[field].split(", "))


@pytest.mark.parametrize(("difficulty", "n"), SETS)
def test_running_the_code_gives_the_same_state_graph(difficulty, n):
    for task in stories(n, difficulty, "code"):
        exec(task.story.text, program := {})
        states, edges = [program["State"]()], set()
        seen = set(states)
        for state in states:
            assert program["is_bad"](state) == task.machine.is_bad(tuple(map(state._asdict().get, task.machine.fields)))
            for label, after in program["steps"](state):
                edges.add((frozenset(state._asdict().items()), label, frozenset(after._asdict().items())))
                if after not in seen:
                    seen.add(after)
                    states.append(after)
        assert (frozenset(states[0]._asdict().items()), edges) == graph_of(task.spec)


def test_one_seed_gives_the_same_machines_in_every_view():
    table, prose, code = (stories(120, "easy", view) for view in ("table", "prose", "code"))
    assert len({tuple((task.id, json.dumps(task.spec)) for task in each) for each in (table, prose, code)}) == 1
    assert set(prose[0].blind()) == set(code[0].blind()) == {"id", "ask", "view", "text"}
    assert set(table[0].blind()) == {"id", "ask", "view", "text", "spec", "property"}


def test_no_ask_gives_away_anothers_machines():
    texts = [json.dumps(task.spec) for ask in ("verdict", "model", "repair") for task in stories(24, "medium", ask=ask)]
    assert len(set(texts)) == 72


def test_labels_agree_with_minicheck_and_the_ladder_has_no_gaps():
    lengths = Counter()
    for difficulty, n in (("easy", 120), ("medium", 120), ("hard", 120)):
        tasks = stories(n, difficulty, "prose")
        assert sum(task.is_violated for task in tasks) == n // 2
        for task in tasks:
            found = settle(task.machine)
            assert found.violated is task.is_violated
            assert task.counterexample_length == (found.counterexample and len(found.counterexample) - 1)
            lengths[task.counterexample_length] += 1
    assert set(lengths) == {None, *range(3, 21)}


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda each: each.draw.__name__)
def test_every_protocol_is_sound_as_drawn(protocol):
    stream, plan = Stream("test"), PLANS["easy"]._replace(protocols=(1, 1), actors=(2, 3), most_rules=99)
    for number in range(20):
        design = next(compose(stream, plan, protocol, number % 2 == 0))
        spec = spec_of(design, design.requirements[0])
        assert Oracle(spec | {"invariants": {"p": next(iter(spec["invariants"].values()))}}).verdict() is False


def test_notes_state_shared_conditions_once_and_vary():
    texts = [task.story.text for task in stories(120, "medium", "prose")]
    assert sum(bool(re.search(r"[Nn]obody .* unless|only if|Unless .* neither", text)) for text in texts) > 40
    assert len({re.sub(r"\b[a-z_]{4,}\b", "", text)[:400] for text in texts}) > 110


PINS = {
    (1, "easy", "table", "verdict"): "4a38c30cd658956376bdca57",
    (1, "medium", "prose", "verdict"): "0c4b03422445160d46faa5ec",
    ("x", "medium", "code", "model"): "48d69d4d4710c3011067c8d4",
    (2, "medium", "prose", "repair"): "ff84ea2c875ff57a5c4324c6",
    (3, "hard", "prose", "model"): "5d902af4606b81ac2de2117f",
    (3, "easy", "code", "repair"): "b7cc472beef46cb99934f25f",
    (1, "easy", "table", "refine"): "8ea94512a1ee347e995f2773",
    (2, "medium", "prose", "refine"): "45d00379a31ed794d94c0890",
    (3, "medium", "code", "refine"): "8aeea43da18249d0705b27b5",
    (1, "medium", "terse", "model"): "2a661da7998fb016b60824c2",
    (1, "easy", "prose", "complete"): "8739284b055543b7653955a6",
    (2, "medium", "table", "complete"): "c1bb04c88c18703ae9ae765e",
    (3, "easy", "code", "complete"): "3b6d3d13d503ea97bc0982ac",
}


@pytest.mark.parametrize(("seed", "difficulty", "view", "ask"), PINS)
def test_the_suite_is_frozen(seed, difficulty, view, ask):
    assert frozen(stories(30, difficulty, view, ask, seed)) == PINS[seed, difficulty, view, ask]


def frozen(tasks):
    return hashlib.sha256(
        json.dumps([pin(tasks), [(t.spec, t.story.keep, *filter(None, [t.policy])) for t in tasks]]).encode()
    ).hexdigest()[:24]
