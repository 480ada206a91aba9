"""The real checkers agree with the interpreter, and every part of their traces is read."""

import os
import re
import shutil
from dataclasses import replace
from functools import cache

import pytest

from specforge_action.kinds.program import model as m
from specforge_action.scoring.outcomes import judge
from specforge_action.solvers.adapters.rumur import Rumur
from specforge_action.solvers.adapters.spin import Spin
from specforge_action.solvers.adapters.tlc import Tlc
from specforge_action.solvers.execute import Checker
from specforge_action.solvers.programs.launcher import Launcher
from specforge_action.submission.answer import read_answer

from ..solvers.programs.test_tlc import needs_jar
from ..support import needs
from .support import KNOWN_FAULTS, c, generated, op, program, put, send, task_of, x, y
from .test_meaning import CASES, LABELS, last_values

ADAPTERS = {"spin": Spin, "rumur": Rumur, "tlc": Tlc}
CHECKERS = [
    pytest.param("spin", marks=needs("spin")),
    pytest.param("rumur", marks=needs("rumur")),
    pytest.param("tlc", marks=needs_jar),
]


def reasons(name, tasks):
    """For each task that earns nothing."""
    by_id = {task.id: task for task in tasks}
    solved = Checker(ADAPTERS[name](), Launcher(60)).solve_all([task.problem for task in tasks], 2)
    judged = [judge(by_id[each.id], read_answer(each.entry), False) for each in solved]
    return {each.task.id: each.reason for each in judged if not each.credited}


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch, request):
    if shutil.which("tcc") and "spin" in request.node.name:
        monkeypatch.setenv("CC", "tcc")


@pytest.mark.parametrize("name", CHECKERS)
@pytest.mark.slow
def test_a_sample_of_the_suite_earns_full_credit(name):
    size = int(os.environ.get("SPECFORGE_PROGRAMS", 60 if name == "spin" else 20))
    assert reasons(name, [task.frozen() for task in generated(11, "medium", size, KNOWN_FAULTS)]) == {}


@needs("spin")
def test_spin_gives_each_construct_the_meaning_that_the_interpreter_does():
    tasks = [task_of(whole, name) for name, (whole, _) in LABELS.items()]
    for name, (whole, _) in CASES.items():
        for value in {*last_values(whole), 1, 2} if not m.every(m.Join, whole) else ():
            tasks.append(task_of(replace(whole, claim=m.Claim(op("!=", x, value))), f"{name}, {value}"))
    assert reasons("spin", tasks) == {}


RELAY = task_of(
    program(
        [m.Choose(y, 2, 3), send(y), m.Print((y,))],
        [m.Receive(c, (x,)), m.Block((put(y, 5), put(x, op("%", op("+", x, y), 7)))), m.Assert(op("!=", x, 0))],
        capacity=1,
    )
)


@cache
def trail_of(name):
    """What the real checker prints for RELAY, and the function that reads it."""
    kept, translation = [], RELAY.kind.translate(RELAY.model, ADAPTERS[name].reads, ADAPTERS[name].stem)

    class Recorder(Checker):
        def _translate(self, problem):
            return translation._replace(lift=lambda result: kept.append(result) or translation.lift(result))

    assert "trace" in Recorder(ADAPTERS[name](), Launcher(60)).solve(RELAY.problem).entry
    return kept[0], translation.lift


SPINS_SLIPS = {
    "a value": (r"x = 2$", "x = 4", 'SPIN gives x as "4", but it is "2"'),
    "a value inside a block": (r"^\t\ty = 5$", "\t\ty = 6", 'SPIN gives y as "6"'),
    "a channel": (r"\(c\): \[2\]", "(c): [3]", 'SPIN gives c as "[3]", but it is "[2]"'),
    "a message": ("Send 2", "Send 3", 'SPIN prints "Send 3", but that should be "Send 2"'),
    "a lost message": (r".*Recv 2.*", "", 'that should be "Recv 2"'),
    "a process": (r"proc  1 \(P1", "proc  0 (P1", "can't take that step"),
    "a line": (r"pml:\d+ \(state", "pml:1 (state", "can't take that step"),
    "a variable": (r"^\t\tx =", "\t\tz =", "SPIN prints z"),
    "no failure": (r".*assertion violated", "", "the assertion fails there"),
    "an error of its own": (r"^(.*Send 2.*)", r"spin: m:1, Error: value (300->44) truncated", "own replay says"),
    "an early end": (r".*(assert|Error).*", "", "nothing is wrong after"),
}


@needs("spin")
@pytest.mark.parametrize("slip", SPINS_SLIPS)
def test_a_slip_in_spins_replay_is_named(slip):
    (result, lift), (old, new, said) = trail_of("spin"), SPINS_SLIPS[slip]
    lines = [re.sub(old, new, line) for line in result.trail.steps]
    assert said in lift(result._replace(trail=result.trail._replace(steps=lines)))["witness_error"]


@pytest.mark.parametrize("name", CHECKERS[1:])
def test_every_value_and_rule_in_a_trace_of_states_is_read(name):
    result, lift = trail_of(name)
    trail, wrong = result.trail, []
    for position in range(len(trail.steps)):
        wrong.append(trail._replace(steps=[*trail.steps[:position], "P0_99", *trail.steps[position + 1 :]]))
        for variable, text in trail.states[position].items():
            for state in ({variable: text + "1"}, {"other": "0"}):
                wrong.append(trail._replace(states={**trail.states, position: trail.states[position] | state}))
    wrong.append(trail._replace(steps=trail.steps[:-1]))
    wrong += [trail._replace(parameters={0: {"chosen_value": "3"}})] * (name == "rumur")
    assert len(wrong) > 40
    assert [each for each in wrong if "trace" in lift(result._replace(trail=each))] == []


@pytest.mark.parametrize("name", CHECKERS[1:])
def test_an_assertion_that_holds_is_named_as_that(name):
    result, _ = trail_of(name)
    sound = RELAY.model._replace(
        program=m.rewritten(RELAY.model.program, lambda node: m.Assert(m.TRUE) if type(node) is m.Assert else node)
    )
    entry = RELAY.kind.translate(sound, ADAPTERS[name].reads, "Model").lift(result)
    assert "says that an assertion fails there, but it holds" in entry["witness_error"]
