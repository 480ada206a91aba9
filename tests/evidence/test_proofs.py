import random
import shutil
import subprocess
from pathlib import Path

import pytest

from specforge_action.basics import limits
from specforge_action.basics.errors import Fault
from specforge_action.basics.unreadable import Repeated
from specforge_action.kinds.machine.evidence import induction, proof
from specforge_action.kinds.machine.evidence.cubes import describe_cube, read_cube, write_cube
from specforge_action.kinds.machine.evidence.proof import check_proof
from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.machine.search.invariant import prove

from ..support import COMMAND, Oracle, machine_of, mutex, posix_only, random_spec

CUBES = [{"p0": 1, "lock": 0}, {"p1": 1, "lock": 0}]
STATES = [[0, 0, 0], [1, 0, 1], [0, 1, 1]]
RUNAWAY = machine_of({"c": 0}, [("up", {}, {"c": {"incr": 1}})], forbid={"c": -1})


def in_cube(named, cube):
    def agrees(value, wanted):
        if isinstance(wanted, dict):
            return isinstance(value, int) and wanted.get("min", -99) <= value <= wanted.get("max", 99)
        return value in (wanted if isinstance(wanted, list) else [wanted])

    return all(agrees(named[name], wanted) for name, wanted in cube.items())


def closed(oracle, allowed):
    return oracle.initial in allowed and all(
        not oracle.bad(state) and all(after in allowed for _, after in oracle.steps(state)) for state in allowed
    )


def random_cube(rng, oracle):
    def wanted(name):
        low, values = rng.randint(-66, 66), oracle.domain(name)
        ranges = [
            {"min": low, "max": low + rng.randint(0, 70)},
            {"min": rng.randint(0, 4)},
            {"max": rng.randint(-2, 1)},
        ]
        return rng.choice([rng.choice(values[:5]), [*rng.choices(values[:5], k=2), 99], rng.choice(ranges)])

    return {name: wanted(name) for name in rng.sample(oracle.fields, rng.randint(1, len(oracle.fields)))}


@pytest.mark.parametrize("seed", range(6))
def test_both_checkers_agree_with_brute_force(seed):
    rng, accepted, refuted_by_a_step = random.Random(seed), 0, 0
    for _ in range(500):
        spec = random_spec(rng)
        oracle, machine = Oracle(spec), Machine(spec, "p")
        safe, right = oracle.verdict() is False, prove(machine)
        assert (right is not None) == safe, spec
        cubes = [cube for cube in (right or {}).get("forbid", []) if rng.random() < 0.8]
        cubes += [random_cube(rng, oracle) for _ in range(rng.choice([0, 0, 1, 2]))]
        allowed = {
            state
            for state in oracle.every_state()
            if not oracle.bad(state) and not any(in_cube(oracle.protocol.d(state), cube) for cube in cubes)
        }
        check = check_proof(machine, {"forbid": cubes})
        assert check.status == ("valid" if closed(oracle, allowed) else "wrong"), (spec, cubes)
        if len(check.steps) == 2:
            (_, before), step = check.steps
            assert before in allowed
            assert step in oracle.steps(before)
            assert step[1] not in allowed
            refuted_by_a_step += 1

        listed = [state for state in oracle.reachable()[0] if rng.random() < 0.9]
        listed += [tuple(rng.choice(oracle.domain(name)) for name in spec["fields"]) for _ in range(rng.randint(0, 1))]
        by_states = check_proof(machine, {"states": listed})
        assert by_states.valid == closed(oracle, set(listed)), (spec, listed)
        assert safe or not (check.valid or by_states.valid)
        assert not safe or check_proof(machine, right).valid
        accepted += check.valid
    assert accepted > 50
    assert refuted_by_a_step > 50


@pytest.mark.parametrize(
    "given",
    [
        {"forbid": CUBES},
        {"forbid": [{"p0": [1, 7], "lock": {"max": 0}}, {"p1": "1", "lock": {"min": "-3", "max": 0.0}}, {"p0": []}]},
        {"states": STATES + STATES},
        {"states": [{"state": {"p0": a, "p1": b, "lock": c}} for a, b, c in STATES], "forbid": None},
    ],
)
def test_right_proofs(given):
    assert check_proof(mutex(), given).valid


UNREADABLE = "the proof can't be read"
RANGE = 'forbid[0]: the range of p0 must be {"min": a, "max": b}, in integers'
ONE_FORM = 'the proof needs exactly one of "states" and "forbid"'


@pytest.mark.parametrize(
    ("given", "reason", "where"),
    [
        ("trust me", 'the proof is "trust me", not an object with "states" or "forbid"', ()),
        ({}, ONE_FORM, ()),
        ({"state": []}, f"{ONE_FORM} (did you mean states?)", ()),
        ({"states": STATES, "forbid": CUBES}, ONE_FORM, ()),
        (Repeated([("forbid", []), ("forbid", CUBES)]), 'the proof gives "forbid" twice', ()),
        ({"forbid": CUBES[0]}, '"forbid" is an object, not a list of cubes', ("forbid",)),
        ({"forbid": [*CUBES, 3]}, "forbid[2]: a cube is an object that maps fields to values, not 3", ("forbid", 2)),
        ({"forbid": [{"lok": 1}]}, 'forbid[0]: the machine has no field "lok" (did you mean lock?)', ("forbid", 0)),
        ({"forbid": [Repeated([("p0", 1), ("p0", 0)])]}, 'forbid[0]: the cube gives "p0" twice', ("forbid", 0)),
        ({"forbid": [{"p0": {"lt": 1}}]}, RANGE, ("forbid", 0)),
        ({"forbid": [{"p0": {}}]}, RANGE, ("forbid", 0)),
        ({"forbid": [{"p0": {"min": 0.5}}]}, RANGE, ("forbid", 0)),
        ({"forbid": [{"p0": Repeated([("min", 1), ("min", 2)])}]}, RANGE, ("forbid", 0)),
        ({"states": [STATES[0], [1]]}, "states[1]: the state has 1 value, but the machine has 3 fields", ("states", 1)),
    ],
)
def test_unreadable_proofs(given, reason, where):
    assert check_proof(mutex(), given)[:4] == ("wrong", UNREADABLE, reason, where)


@pytest.mark.parametrize(
    ("machine", "given", "reason", "where", "steps"),
    [
        (
            mutex(),
            {"states": STATES[1:]},
            "the set lacks the initial state (p0 = 0, p1 = 0, lock = 0)",
            ("states",),
            [(None, (0, 0, 0))],
        ),
        (
            mutex(),
            {"states": [*STATES, [1, 1, 1]]},
            "the set holds a bad state: states[3] is (p0 = 1, p1 = 1, lock = 1), and p forbids p0 = 1, p1 = 1",
            ("states", 3),
            [(None, (1, 1, 1))],
        ),
        (
            mutex(),
            {"states": STATES[1::-1]},
            "the set is not closed: from (p0 = 0, p1 = 0, lock = 0), enter1 changes p1 from 0 to 1, lock from 0 to 1, "
            "and that state is not in the set",
            ("states", 1),
            [(None, (0, 0, 0)), ("enter1", (0, 1, 1))],
        ),
        (
            RUNAWAY,
            {"states": [[value] for value in range(66)]},
            "a step leaves the integer bound: from (c = 64), up changes c from 64 to 65, which is past ±64",
            ("states", 64),
            [(None, (64,)), ("up", (65,))],
        ),
        (
            RUNAWAY,
            {"forbid": [{"c": {"max": -1}}]},
            "a step leaves the integer bound: from (c = 64), up changes c from 64 to 65, which is past ±64",
            ("forbid",),
            [(None, (64,)), ("up", (65,))],
        ),
        (
            RUNAWAY,
            {"forbid": [{"c": {"max": -1}}, {"c": {"min": 5}}]},
            "a step enters a cube: from (c = 4), up changes c from 4 to 5, which matches forbid[1] (c in 5..64)",
            ("forbid", 1),
            [(None, (4,)), ("up", (5,))],
        ),
        (
            mutex(),
            {"forbid": CUBES[:1]},
            "a step breaks the property: from (p0 = 0, p1 = 1, lock = 0), enter0 changes p0 from 0 to 1, "
            "lock from 0 to 1, and p forbids p0 = 1, p1 = 1",
            ("forbid",),
            [(None, (0, 1, 0)), ("enter0", (1, 1, 1))],
        ),
        (
            mutex(),
            {"forbid": [*CUBES, {}]},
            "the initial state matches a cube: forbid[2] (every state)",
            ("forbid", 2),
            [(None, (0, 0, 0))],
        ),
        (
            machine_of({"a": 0}, [("t", {}, {"a": 1})], require={"a": 1}),
            {"forbid": []},
            "the initial state breaks the property: p requires a = 1",
            ("forbid",),
            [(None, (0,))],
        ),
    ],
)
def test_a_rejection_explains_itself(machine, given, reason, where, steps):
    check = check_proof(machine, given)
    assert (check.status, check.reason, check.where, list(check.steps)) == ("wrong", reason, where, steps)
    assert check.cause == reason.partition(":")[0].partition(" (")[0]


def test_the_state_shown_is_as_plain_as_it_can_be():
    rules = [("t", {}, {"a": 1}), ("u", {"c": 0}, {"c": {"incr": 1}}), ("v", {"d": 0}, {"d": {"decr": 1}})]
    machine = machine_of({"a": 0, "c": 5, "d": 0}, rules, forbid={"a": 1})
    assert check_proof(machine, {"forbid": []}).steps[0] == (None, (0, 5, 0))
    counter = machine_of(
        {"c": 0}, [("t", {"c": 0}, {"c": {"incr": 0}}), ("u", {}, {"c": {"incr": 60}})], forbid={"c": 99}
    )
    assert check_proof(counter, {"forbid": []}).steps[0] == (None, (5,))


@pytest.mark.parametrize(
    ("wanted", "written", "described"),
    [
        ([3], 3, "c = 3"),
        ([4, 2, 3], [2, 3, 4], "c in [2, 3, 4]"),
        ([2, 3, 4, 5], {"min": 2, "max": 5}, "c in 2..5"),
        ([2, 3, 4, 6], [2, 3, 4, 6], "c in [2, 3, 4, 6]"),
        ([2, 3, 4, 5, "idle"], [2, 3, 4, 5, "idle"], 'c in [2, 3, 4, 5, "idle"]'),
    ],
)
def test_cubes_are_written_in_their_shortest_form(wanted, written, described):
    machine = machine_of({"c": "idle"}, [("t", {}, {"c": {"incr": 1}})], forbid={"c": 1})
    cube = read_cube(machine, {"c": wanted})
    assert (write_cube(machine, cube), describe_cube(machine, cube)) == ({"c": written}, described)


def test_running_out_of_resources_is_never_a_proof(monkeypatch):
    monkeypatch.setattr(limits, "Z3_RESOURCES", 1)
    reason = "Z3 reached its resource limit (1 units or 50,000 conflicts)"
    assert check_proof(mutex(), {"forbid": CUBES})[:4] == ("over_limit", "Z3 ran out of resources", reason, ("forbid",))


def test_size_limits(monkeypatch):
    monkeypatch.setattr(proof, "_FORMS", {"states": ("states", 3), "forbid": ("cubes", 2)})
    monkeypatch.setattr(limits, "PROOF_WORK", 24)
    assert check_proof(mutex(), {"states": STATES}).valid
    assert check_proof(mutex(), {"forbid": CUBES}).valid
    too_large = ("over_limit", "the proof is too large")
    assert check_proof(mutex(), {"states": STATES * 2})[:4] == (
        *too_large,
        "the proof has 6 states; the limit is 3",
        ("states",),
    )
    monkeypatch.setattr(limits, "PROOF_WORK", 23)
    reason = "the cubes and the rules that write their fields make 24 tests; the limit is 23"
    assert check_proof(mutex(), {"forbid": CUBES})[:4] == (*too_large, reason, ("forbid",))


@pytest.mark.parametrize("state", [(0, 0, 0), (1, 1, 1), (1, 0, 0)])
def test_a_state_from_z3_that_refutes_nothing_is_our_fault(state, monkeypatch):
    monkeypatch.setattr(induction.StepFormula, "state", lambda *_: state)
    with pytest.raises(Fault, match=r"^Z3 rejected a proof with a state that doesn't refute it$"):
        check_proof(mutex(), {"forbid": CUBES[:1]})


@posix_only
def test_a_z3_library_in_the_workspace_is_not_loaded():
    another_library = next(
        line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libm." in line
    )
    for name in ("libz3.so", f"libz3.so.{'.'.join(map(str, induction.z3.get_version()[:2]))}"):
        shutil.copy(another_library, name)
    ran = subprocess.run([*COMMAND, "run", "bfs", "--require-proofs", "--n", "2"], capture_output=True, text=True)
    assert (ran.returncode, "1 valid" in ran.stdout) == (0, True), ran.stderr


def test_a_list_within_a_cubes_list():
    check = check_proof(mutex(), {"forbid": [{"p0": [[1]]}]})
    assert (check.status, check.reason) == ("wrong", "forbid[0]: p0 is a list, not a single value")


@pytest.mark.parametrize(("amount", "valid"), [(128, True), (129, False), (10**30, False)])
def test_the_largest_step_that_stays_within_the_bound(amount, valid):
    machine = machine_of({"c": -64, "a": 0}, [("up", {"c": -64}, {"c": {"incr": amount}})], forbid={"a": 1})
    assert check_proof(machine, {"forbid": []}).valid is valid


def test_written_cubes_list_numbers_in_order_and_the_state_shown_has_short_values():
    rules = [(f"t{value}", {"a": 1}, {"b": value}) for value in (-10, 30, 7)] + [("go", {}, {"a": 1})]
    machine = machine_of({"a": 0, "b": 20}, rules, forbid={"a": 1})
    assert write_cube(machine, read_cube(machine, {"b": [20, 7, -10]})) == {"b": [-10, 7, 20]}
    counter = machine_of({"c": 0}, [("down", {}, {"c": {"decr": 60}})], forbid={"c": 99})
    assert check_proof(counter, {"forbid": []}).steps[0] == (None, (-5,))


def test_z3_gets_its_own_context_and_leaves_ctrl_c_to_us(monkeypatch):
    options, contexts, real = {}, [], induction.z3.Solver.set

    def record(solver, name, value):
        options[name] = value
        contexts.append(solver.ctx)
        real(solver, name, value)

    monkeypatch.setattr(induction.z3.Solver, "set", record)
    assert [check_proof(mutex(), {"forbid": CUBES}).valid for _ in range(2)] == [True, True]
    assert (options, contexts[0] is contexts[-1]) == (
        {"rlimit": limits.Z3_RESOURCES, "max_conflicts": limits.Z3_CONFLICTS, "ctrl_c": False},
        False,
    )


def test_the_work_on_a_proof_of_states_is_bounded(monkeypatch):
    proof = {"states": [[0, 0, 0], [1, 0, 1], [0, 1, 1]]}
    assert check_proof(mutex(), proof).valid
    monkeypatch.setattr("specforge_action.basics.limits.PROOF_STATES_WORK", 20)
    assert check_proof(mutex(), proof).status == "over_limit"
