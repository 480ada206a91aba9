import os
import random
from pathlib import Path

import pytest

from specforge_action.kinds.machine.evidence.replay import replay
from specforge_action.kinds.machine.kind import MACHINE
from specforge_action.kinds.machine.model import Machine
from specforge_action.solvers.adapters.protocol import Job
from specforge_action.solvers.adapters.tlc import Tlc, read_tlc
from specforge_action.solvers.execute import Checker
from specforge_action.solvers.programs.finished import Finished
from specforge_action.solvers.programs.launcher import Launcher
from specforge_action.task import Problem

from ...support import Oracle, machine_of, mutex, random_spec

needs_jar = pytest.mark.skipif("TLA2TOOLS_JAR" not in os.environ, reason="it takes a jar; see docs/testing.md")


def entry_for(machine, stdout):
    return read_tlc(Finished(stdout), Job("t", False, MACHINE.translate(machine, Tlc.reads, "Model"), "")).entry


def said(*messages):
    return "".join(f"@!@!@STARTMSG {code} @!@!@\n{text}\n@!@!@ENDMSG {code[:4]} @!@!@\n" for code, text in messages)


def test_its_messages():
    machine = mutex(guarded=False)
    steps = [("2217:4", text) for text in ("1: <Initial predicate>", "2: <r0_enter0 line 9>", "3: <r2_enter1 line 9>")]
    assert replay(machine, entry_for(machine, said(("2110:1", "Invariant"), *steps))["trace"]).valid
    assert entry_for(machine, said(("2193:0", "No error"))) == {"violated": False}
    assert entry_for(machine, said(("1001:1", "Out of\nmemory"), ("2193:0", "")))["error"].endswith(": Out of memory")
    assert entry_for(machine, said(("2185:0", "Starting")))["error"] == "unreadable output: TLC gave no verdict"


def test_a_missing_jar_is_named(cli, monkeypatch):
    monkeypatch.delenv("TLA2TOOLS_JAR", raising=False)
    ran = cli("run", "tlc")
    assert (ran.code, "TLA2TOOLS_JAR" in ran.err) == (3, True)
    Path("tla2tools.jar").write_text("Not found")
    assert "not a jar" in cli("run", "tlc").err


@needs_jar
def test_a_real_tlc_against_minicheck():
    rng, solver, left = random.Random(1), Checker(Tlc(), Launcher(120)), {True: 8, False: 6, None: 2}
    while any(left.values()):
        machine = Machine(spec := random_spec(rng), "p")
        if not left[verdict := Oracle(spec).verdict()]:
            continue
        entry = solver.solve(Problem("t", MACHINE, machine)).entry
        if "can't express" not in entry.get("error", ""):
            left[verdict] -= 1
            assert entry["violated"] == ("unknown" if verdict is None else verdict), (spec, entry)
            assert verdict is not None or "integer bound" in entry["error"], (spec, entry)
            assert not verdict or replay(machine, entry["trace"]).valid, spec


@needs_jar
def test_a_violation_beyond_an_overflow_is_found():
    rules = [("out", {}, {"a": {"incr": 60}}), ("up", {}, {"b": {"incr": 1}})]
    machine = machine_of({"a": 60, "b": 0}, rules, forbid={"b": 3})
    assert replay(machine, Checker(Tlc(), Launcher(120)).solve(Problem("t", MACHINE, machine)).entry["trace"]).valid
