import subprocess
import sys
from collections import Counter
from statistics import median

import pytest

from specforge_action.kinds.program import model as m
from specforge_action.kinds.program.evidence.interpreter import Interpreter
from specforge_action.kinds.program.evidence.replay import replay
from specforge_action.suites import PROGRAMS
from specforge_action.suites.programs_v1.episodes import EPISODES
from specforge_action.suites.programs_v1.features import CONSTRUCT_SHARES, SPELLING_SHARES

from ..programs.support import generated
from ..support import ROOT, pin

EVERYTHING = ",".join(PROGRAMS.features)
PINS = {
    (1, "medium", 120, ""): "6fa0f79899249075e040c3a1",
    ("a seed", "easy", 30, ""): "d1e31653756fff726028fba0",
    (2, "hard", 8, ""): "ef54f42e267c7eabd9ed8b91",
    (3, "medium", 20, "atomic,channels,enums,global-indexes,negative-numbers"): "b3e4beea38890d1041b07606",
    (4, "medium", 20, EVERYTHING): "ddf1c77ba7e8499ff27c02a6",
}


@pytest.mark.parametrize("chosen", PINS, ids=lambda chosen: str(chosen[0]))
def test_the_suite_is_frozen_and_leaves_out_what_is_skipped(chosen):
    tasks = generated(*chosen)
    assert pin(tasks) == PINS[chosen]
    assert all(set(chosen[3].split(",")).isdisjoint(task.frozen().features) for task in tasks)
    if len(tasks) > 100:
        assert_it_is_varied([task.frozen() for task in tasks])


def assert_it_is_varied(tasks):
    assert sum(task.key.violated for task in tasks) == len(tasks) / 2
    assert {*EPISODES, "crowd"} - {task.shape for task in tasks} == {"messages", "time_out"}  # their turns come later
    used = {type(node) for task in tasks for node in m.walk(task.model.program)}
    assert set(m.Statement.__args__) | set(m.Expression.__args__) | set(m.Type.__args__) <= used
    assert len({name for task in tasks for name in task.features}) > 0.9 * len(PROGRAMS.features)
    assert median(task.key.states for task in tasks if task.shape == "crowd") > 20_000
    faults = Counter(
        replay(Interpreter(task.model.program), task.key.evidence).fault for task in tasks if task.key.violated
    )
    assert min(faults[each] for each in ("an assertion fails", "the claim is false", "there is a deadlock")) >= 4


def test_stored_traces_keep_their_meaning():
    """They name edges by number."""
    traces = [task.answer().get("trace") for task in generated("a seed", "easy", 30)]
    assert (
        sum(number * at for trace in filter(None, traces) for at, step in enumerate(trace) for number in step) == 105203
    )


def test_the_order_of_sets_and_dicts_decides_nothing():
    script = "import specforge_action as a; print([t.id for t in a.generate(6, suite='programs-v1', seed=5)])"
    outputs = {subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1


def test_the_manual_and_the_generator_know_every_shape_and_feature():
    page = (ROOT / "docs/programs.md").read_text(encoding="utf-8")
    assert [name for name in (*EPISODES, *PROGRAMS.features) if f"`{name}`" not in page] == []
    assert {*CONSTRUCT_SHARES, *SPELLING_SHARES} == set(PROGRAMS.features)
