"""What each construct means. Each case gives the values that x can have when no process can move."""

import random
from dataclasses import replace

import pytest

from specforge_action.kinds.program import model as m
from specforge_action.kinds.program.evidence.exhaustive import TooLarge, search
from specforge_action.kinds.program.evidence.interpreter import Interpreter
from specforge_action.kinds.program.evidence.operators import ARITHMETIC
from specforge_action.kinds.program.evidence.replay import replay
from specforge_action.kinds.program.evidence.scope import IllFormed, arithmetic_type
from specforge_action.kinds.program.key import searched_key

from .support import SMALL, c, op, program, put, send, wait, x, y

TAKE = m.Receive(c, (x,))
PLUS_ONE = put(x, op("%", op("+", x, 1), 8))
RACE = [put(y, x), put(x, op("%", op("+", y, 1), 8))]


def with_priority(name, priority, *body):
    return m.Process(name, body, (m.Variable(m.PRIORITY, m.Integer(1, 3), (m.Number(priority),)),))


CASES = {
    "steps interleave": (program(RACE, [PLUS_ONE]), {1, 2}),
    "an atomic block is not interrupted": (program([m.Atomic(tuple(RACE))], [PLUS_ONE]), {2}),
    "nor is a block": (program([m.Block(tuple(RACE))], [PLUS_ONE]), {2}),
    "an atomic block that waits lets others in": (
        program([m.Atomic((put(x, 1), wait(y, 1), put(x, 2)))], [put(y, x)]),
        {1, 2},
    ),
    "any option that can run may": (program([m.If(((put(x, 1),), (put(x, 2),), (wait(y, 1), put(x, 3))))]), {1, 2}),
    "a block takes the first": (program([m.Block((m.If(((put(x, 1),), (put(x, 2),))),))]), {1}),
    "else waits for the others to be stuck": (program([m.If(((wait(y, 0), put(x, 1)), (m.Else(), put(x, 2))))]), {1}),
    "a for loop includes its end": (program([m.For(y, 1, m.Number(3), (PLUS_ONE,))]), {3}),
    "a choice includes both ends": (program([m.Choose(x, 1, 3)]), {1, 2, 3}),
    "so does a count": (program([m.CountUp(x, 1, m.Number(3))]), {1, 2, 3}),
    "a goto skips": (program([m.If(((m.Goto("L"),), (put(x, 1),))), PLUS_ONE, m.Labelled("L", (put(y, 0),))]), {0, 2}),
    "messages keep their order": (program([send(3), send(1), TAKE], capacity=2), {3}),
    "a full channel blocks": (program([send(3), send(1), put(x, 1)], capacity=1), {0}),
    "a sorted send goes first": (program([send(3), send(1, is_sorted=True), TAKE], capacity=2), {1}),
    "a match looks at the oldest": (
        program([send(3), send(1), m.Receive(c, (m.Match(m.Number(1)),)), TAKE], capacity=2),
        {0},
    ),
    "unless it may look anywhere": (
        program([send(3), send(1), m.Receive(c, (m.Match(m.Number(1)),), anywhere=True), TAKE], capacity=2),
        {3},
    ),
    "a message can stay": (program([send(3), m.Receive(c, (y,), keeps=True), TAKE], capacity=1), {3}),
    "a rendezvous needs another process": (program([m.If(((send(3),), (TAKE,)))], capacity=0), {0}),
    "and is one step": (program([send(3), PLUS_ONE], [TAKE], capacity=0), {4}),
    "it hands the turn to the receiver": (
        program([m.Atomic((send(3), put(x, 5)))], [m.Atomic((TAKE, PLUS_ONE))], capacity=0),
        {5},
    ),
    "a time-out comes last": (program([m.Timeout(), put(x, y)], [put(y, 1), put(y, 2)]), {2}),
    "an escape comes first": (program([m.Unless((put(y, 1), put(x, 1)), (wait(y, 1), put(x, 2)))]), {2}),
    "and an outer one before an inner": (
        program([m.Unless((m.Unless((put(x, 1),), (wait(y, 0), put(x, 2))),), (wait(y, 0), put(x, 3)))]),
        {3},
    ),
    "a higher priority moves first": (program(with_priority("P", 1, put(x, 1)), with_priority("Q", 2, put(x, 2))), {1}),
    "provided holds a process back": (program(m.Process("P", (put(x, y),), provided=op("==", y, 2)), [put(y, 2)]), {2}),
    "init can start a process and wait for it": (
        program(
            m.Process("init", (m.Start("P", 0, (m.Number(4),)), m.Join(), PLUS_ONE)),
            m.Process("P", (put(x, m.Place("p")),), parameters=(m.Variable("p", SMALL),)),
        ),
        {5},
    ),
    "copies know their numbers": (program(m.Process("P", (put(x, m.SELF),), copies=3)), {0, 1, 2}),
    "arguments are put in place as text": (
        program(
            [m.Call("f", (op("%", op("+", y, 1), 8),))],
            procedures=(m.Procedure("f", (m.Variable("p", SMALL),), (put(y, 4), put(x, m.Place("p")))),),
        ),
        {5},
    ),
}


def last_values(whole):
    interpreter = Interpreter(whole)
    states = [interpreter.initial]
    for state in states:
        states += {interpreter.after(state, move) for move in interpreter.moves(state)} - set(states)
    return {state[interpreter.globals.slots["x"]] for state in states if not interpreter.moves(state)}


@pytest.mark.parametrize("case", CASES)
def test_a_construct(case):
    whole, expected = CASES[case]
    assert not searched_key(whole, 1000).violated
    assert last_values(whole) == expected


FLASH = (put(x, 1), put(x, 0))
IS_0, IS_1 = op("==", x, 0), op("==", x, 1)
LABELS = {
    "a failed assertion": (program([put(x, 1), m.Assert(IS_0)]), 2),
    "a false claim": (program(FLASH, claim=m.Claim(IS_0)), 1),
    "a claim doesn't see inside an atomic block": (program([m.Atomic(FLASH)], claim=m.Claim(IS_0)), None),
    "unless that waits": (program([m.Atomic((put(x, 1), wait(y, 1)))], claim=m.Claim(IS_0)), 1),
    "a claim ends at its until": (
        program([put(y, 1), put(y, 0), *FLASH], claim=m.Claim(IS_0, until=op("==", y, 1))),
        None,
    ),
    "and stays in force after its start": (program(FLASH, claim=m.Claim(IS_1, after=IS_1)), 2),
    "a deadlock that is allowed": (program([wait(x, 1)]), None),
    "a deadlock": (program([put(y, 1), wait(x, 1)], forbids_deadlock=True), 1),
    "a wait at an end label": (program([m.Labelled("end", (wait(x, 1),))], forbids_deadlock=True), None),
}


@pytest.mark.parametrize("case", LABELS)
def test_a_label_and_its_shortest_trace(case):
    whole, steps = LABELS[case]
    key = searched_key(whole, 1000)
    assert (key.violated, key.steps) == (steps is not None, steps)
    if key.violated:
        assert replay(Interpreter(whole), key.evidence).fault
        assert not replay(Interpreter(whole), key.evidence[:-1]).fault


@pytest.mark.parametrize(
    "trace", [{}, [[0, 1]], [[0, 0], [0, 0]], [[False, False], [0, 1]], [[0, 0], [0, 1], [0, 1]], ["x"]]
)
def test_a_bad_trace_reaches_no_fault(trace):
    run = replay(Interpreter(LABELS["a failed assertion"][0]), trace)
    assert not run.fault
    assert run.reason


def test_processes_that_share_nothing_are_searched_apart():
    count = (m.For(m.Place("i"), 0, m.Number(6), (m.SKIP,)),)
    crowd = m.Process("W", count, (m.Variable("i", SMALL),), copies=3)
    apart = program(crowd, [put(x, 1), m.Assert(IS_1)])
    assert search(Interpreter(apart), 100) == (24**3 * 3, None)
    with pytest.raises(TooLarge):
        search(Interpreter(replace(apart, forbids_deadlock=True)), 100)


def test_an_expressions_type_holds_every_value_that_it_can_have():
    rng, checked = random.Random(1), 0
    for _ in range(3000):
        symbol = rng.choice(sorted(ARITHMETIC))
        left, right = (m.Integer(*sorted(rng.randint(-6, 9) for _ in range(2))) for _ in range(2))
        try:
            found = arithmetic_type(symbol, left, right)
        except IllFormed:
            continue
        pairs = ((a, b) for a in range(left.low, left.high + 1) for b in range(right.low, right.high + 1))
        assert all(found.low <= ARITHMETIC[symbol](*pair) <= found.high for pair in pairs)
        checked += 1
    assert checked > 1000


ARRAY = m.Variable("a", m.Array(m.Integer(0, 1), SMALL))
INVALID = {
    "out of its range": program([put(x, 7), put(x, op("+", x, 1))]),
    "divisor": program([put(x, op("/", 4, y))]),
    "may be negative": program([put(x, op("%", op("-", y, 1), 2))]),
    "overflow": program([m.Await(op("==", op("*", x, 2**30), 0))]),
    "index of a": program(m.Process("P", (put(m.Place("a", (x,)), 1),), (ARRAY,))),
    "not declared": program([put(m.Place("z"), 1)]),
    "letters and digits": program(m.Process("P() { c_code", (put(x, 1),))),
    "mixes types": program([put(x, m.TRUE)]),
    "no label": program([put(x, 1), m.Goto("L")]),
    "outside any loop": program([put(x, 1), m.Break()]),
    "after its first statement": program([m.Block((put(x, 1), wait(y, 1)))]),
    "doesn't end": program([m.Block((m.While(IS_0, (put(y, 1),)),))]),
    "beside a channel": program([m.If(((TAKE,), (m.Else(),)))], capacity=1),
}


@pytest.mark.parametrize("problem", INVALID)
def test_an_invalid_program_is_refused(problem):
    with pytest.raises(IllFormed, match=problem):
        searched_key(INVALID[problem], 1000)
