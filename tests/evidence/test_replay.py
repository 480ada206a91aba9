import random

import pytest

from specforge_action.basics.unreadable import Repeated
from specforge_action.kinds.machine.evidence import replay as module
from specforge_action.kinds.machine.evidence.replay import replay
from specforge_action.kinds.machine.model import Machine

from ..support import Oracle, machine_of, mutex, random_spec

COUNTER = machine_of({"c": 0}, [("up", {}, {"c": {"incr": 1}}), ("down", {}, {"c": {"decr": 64}})], forbid={"c": 2})
RACE = [[0, 0, 0], [1, 0, 1], [1, 1, 1]]
NAMED = [dict(zip(("p0", "p1", "lock"), state, strict=True)) for state in RACE]


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_minichecks_transition_relation(seed):
    rng, accepted = random.Random(seed), 0
    for _ in range(1000):
        spec = random_spec(rng)
        oracle, machine = Oracle(spec), Machine(spec, "p")
        states, labels = [oracle.initial], []
        for _ in range(rng.randint(0, 5)):
            label, after = rng.choice(oracle.steps(states[-1]) or [("r0", states[-1])])
            states.append(after)
            labels.append(label)
        if rng.random() < 0.4:
            states[rng.randrange(len(states))] = tuple(rng.choice(oracle.domain(name)) for name in spec["fields"])
        legal = states[0] == oracle.initial and all(
            after in [step for _, step in oracle.steps(before)] and not oracle.outside(after)
            for before, after in zip(states, states[1:], strict=False)  # noqa: RUF007
        )
        assert replay(machine, states).valid == (legal and oracle.bad(states[-1])), (spec, states)
        accepted += legal and oracle.bad(states[-1])

        state = oracle.initial
        for label in labels:
            named = [after for each, after in oracle.steps(state) if each == label] if state else []
            state = named[0] if len(named) == 1 and not oracle.outside(named[0]) else None
        assert replay(machine, labels).valid == (state is not None and oracle.bad(state)), (spec, labels)
    assert accepted > 100


@pytest.mark.parametrize(
    "trace",
    [
        RACE,
        NAMED,
        [{"label": "not checked", "state": state} for state in NAMED],
        [{"label": ["odd"], "state": state} for state in RACE],
        [{**state, "depth": 1} for state in NAMED],
        [["0", False, 0.0], [True, " 0 ", "1.0"], ["TRUE", 1.0, "+1"]],
        [[0, "false", 0], [1, 0, 1], [1, 1, 1]],
        ["enter0", "enter1"],
        [None, "enter0", "enter1"],
        [{"label": "enter0"}, {"label": "enter1"}],
    ],
)
def test_spellings_of_one_trace(trace):
    check = replay(mutex(guarded=False), trace)
    assert (check.status, check.length) == ("valid", 3)
    assert check.steps == [(None, (0, 0, 0)), ("enter0", (1, 0, 1)), ("enter1", (1, 1, 1))]
    assert {type(value) for _, state in check.steps for value in state} == {int}


GUARD, UNREADABLE = "a step's guard doesn't hold", "a state can't be read"
EARLY = "the trace ends before any violation"


@pytest.mark.parametrize(
    ("trace", "cause", "reason", "where"),
    [
        (["enter0", "enter1"], GUARD, "step 2: enter1 needs lock = 0, but lock is 1", (1,)),
        (RACE, GUARD, "step 2: enter1 needs lock = 0, but lock is 1 (the step changes p1 from 0 to 1)", (2,)),
        (
            [[0, 0, 0], [1, 0, 0]],
            "a step matches no rule's update",
            "step 1: no rule changes p0 from 0 to 1. The nearest, enter0, gives lock = 1, but in the trace lock is 0",
            (1,),
        ),
        (
            [[0, 0, 0], [0, 0, 0]],
            "a step repeats a state",
            "step 1: nothing changes, and no enabled rule leaves this state as it is",
            (1,),
        ),
        (
            RACE[1:],
            "the trace doesn't start in the initial state",
            "step 0: the initial state has p0 = 0, lock = 0, but in the trace's first state p0 is 1, lock is 1. "
            "That is one step later; put the initial state first",
            (0,),
        ),
        (["entr0"], "a label names no rule", 'step 1: no rule is labelled "entr0" (did you mean enter0?)', (0,)),
        (
            ["enter0"],
            EARLY,
            "the trace ends after 1 step with no violation: p forbids p0 = 1, p1 = 1, but p1 is 0",
            (0,),
        ),
        (RACE[:2], EARLY, "the trace ends after 1 step with no violation: p forbids p0 = 1, p1 = 1, but p1 is 0", (1,)),
        (
            [],
            EARLY,
            "the trace ends after 0 steps with no violation: p forbids p0 = 1, p1 = 1, but p0 is 0, p1 is 0",
            (),
        ),
        (
            ["enter0", [1, 1, 1]],
            "a step can't be read",
            "step 2: expected a rule label, as in the other steps, but found a list",
            (1,),
        ),
        ([RACE[0], "enter0"], UNREADABLE, 'step 1: expected a state, as an object or a list, but found "enter0"', (1,)),
        ([[0, 0]], UNREADABLE, "step 0: the state has 2 values, but the machine has 3 fields", (0,)),
        ([[0, [0], 0]], UNREADABLE, "step 0: p1 is a list, not a single value", (0,)),
        ([{"p0": 0, "p1": 0}], UNREADABLE, "step 0: the state has no value for lock", (0,)),
        (
            [{"p0": 0, "p1": 0, "lokc": 0}],
            UNREADABLE,
            'step 0: the state has no value for lock; it has "lokc" (did you mean lock?)',
            (0,),
        ),
        ([Repeated([*NAMED[0].items(), ("p0", 0)])], UNREADABLE, 'step 0: the state gives "p0" twice', (0,)),
        ("enter0", "the trace is not a list", 'the trace is "enter0", not a list of states or rule labels', ()),
    ],
)
def test_reasons(trace, cause, reason, where):
    check = replay(mutex(), trace)
    assert (check.status, check.cause, check.reason, check.where) == ("wrong", cause, reason, where)


def test_a_failure_keeps_the_steps_that_replayed_and_the_one_that_did_not():
    by_states, by_labels = replay(mutex(), RACE), replay(mutex(), ["enter0", "enter1"])
    assert by_states.steps == by_labels.steps == [(None, (0, 0, 0)), ("enter0", (1, 0, 1))]
    assert (by_states.refused, by_states.start_entry) == (("enter1", (1, 1, 1)), 0)
    assert (by_labels.refused, by_labels.start_entry) == (("enter1", None), -1)
    assert replay(mutex(), [RACE[0], RACE[1], [1]]).refused == (None, None)
    assert replay(mutex(), [[1]]).refused == (None, None)
    early = replay(mutex(), ["enter0"])
    assert (early.steps, early.refused, early.start_entry) == (by_labels.steps, None, -1)


def test_a_float_counts_like_its_integer():
    assert replay(COUNTER, [[0], [1.0], [1], [2]]).reason.startswith("step 2: nothing changes")
    assert not replay(COUNTER, [[0], [1.5], [2]]).valid


def test_the_bound_is_inclusive_and_checked_before_the_end():
    assert replay(COUNTER, ["down", *["up"] * 66]).valid
    assert replay(COUNTER, [*["up"] * 64, "down", "up", "up"]).valid
    assert replay(COUNTER, ["up"] * 65).reason == "step 65: up takes c to 65, past the integer bound of ±64"
    assert replay(COUNTER, ["down", "down"]).reason.startswith("step 2: down takes c to -128")


def test_going_past_the_violation_says_where_to_stop():
    check = replay(COUNTER, ["up"] * 3)
    assert check.reason.endswith("End the trace at step 2")
    assert (check.cause, check.where) == ("the trace goes past the violation", (1,))


def test_a_shared_label_must_name_one_enabled_rule():
    rules = [("go", {"a": 0}, {"a": 1}), ("go", {"a": 1}, {"a": 2}), ("go", {"a": 1}, {"a": 0})]
    assert replay(machine_of({"a": 0}, rules, forbid={"a": 1}), ["go"]).valid
    ambiguous = replay(machine_of({"a": 0}, rules, forbid={"a": 2}), ["go", "go"])
    assert ambiguous.reason == 'step 2: 2 enabled rules are labelled "go"; give states instead of labels'


def test_the_label_beside_a_state_picks_among_equal_rules():
    rules = [("first", {}, {"a": 1}), ("second", {}, {"a": 1})]
    machine = machine_of({"a": 0}, rules, forbid={"a": 1})
    assert replay(machine, [[0], {"label": "second", "state": [1]}]).steps[1][0] == "second"
    wrong = replay(machine, [[0], {"label": "second", "state": [2]}])
    assert "The nearest, second," in wrong.reason


def test_fields_may_be_named_state_or_label_and_hold_text_or_booleans():
    machine = machine_of({"state": "0", "ok": True}, [("t", {}, {"state": "1", "ok": False})], require={"ok": True})
    assert replay(machine, [{"state": "0", "ok": 1}, {"state": "1", "ok": "false"}]).steps[1][1] == ("1", False)
    assert replay(machine, [["0", "1"], ["1", "0"]]).steps[1][1][1] is False
    assert not replay(machine, [[0, True], [1, False]]).valid
    labelled = machine_of({"label": "a"}, [("t", {}, {"label": "b"})], forbid={"label": "b"})
    assert replay(labelled, [{"label": "a"}, {"label": "b"}]).valid


def test_text_in_a_counters_domain_stays_text():
    rules = [("up", {"c": 0}, {"c": {"incr": 1}}), ("name", {}, {"c": "1"})]
    assert replay(machine_of({"c": 0}, rules, forbid={"c": "1"}), [[0], ["1"]]).valid


def test_a_missing_trace_and_the_length_limit(monkeypatch):
    assert replay(COUNTER, None).status == "missing"
    monkeypatch.setattr(module, "TRACE_STEPS", 2)
    assert replay(COUNTER, ["up", "up"]).valid
    assert replay(COUNTER, [[0], [1], [2]]).valid
    too_long = ("over_limit", "the trace is too long", "the trace has 3 steps; the limit is 2")
    assert replay(COUNTER, ["up"] * 3)[:3] == replay(COUNTER, [[0]] * 4)[:3] == too_long


def test_a_value_that_is_no_integer_is_shown_as_it_was_given():
    assert 'p0 is "yes"' in replay(mutex(), [["yes", 0, 0]]).reason
    words = machine_of({"a": "x"}, [("t", {}, {"a": "y"})], forbid={"a": "y"})
    assert replay(words, [["7"]]).reason.endswith('a is "7"')


def test_descriptions_of_large_machines_are_short():
    name, state = "n" * 99, dict.fromkeys("abcdefghijklm", 0)
    wide = machine_of(state, [("t", {}, {"a": 1})], forbid=state)
    assert wide.named(wide.initial) == state
    assert wide.named_steps([("t", wide.initial)]) == [{"label": "t", "state": state}]
    assert wide.describe_state(wide.initial).endswith("l = 0 and 1 more")
    assert wide.describe_property().endswith("l = 0 and 1 more")
    assert wide.describe_state(wide.initial, 1) == "a = 0 and 12 more"
    long = Machine(
        machine_of({name: 0}, [("t", {}, {name: 1})], forbid={name: 1}).spec
        | {"invariants": {name: {"forbid": {name: 1}}}},
        name,
    )
    assert long.describe_property() == f"{name[:37]}... forbids {name[:37]}... = 1"
