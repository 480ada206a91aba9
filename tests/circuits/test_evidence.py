import random
from collections import Counter
from itertools import product

import pytest

from specforge_action.basics import limits
from specforge_action.kinds.circuit.builder import GateBuilder
from specforge_action.kinds.circuit.evidence.certificate import check_certificate
from specforge_action.kinds.circuit.evidence.simulation import replay_witness
from specforge_action.kinds.circuit.kind import CIRCUIT
from specforge_action.kinds.circuit.reader import read_model
from specforge_action.kinds.circuit.writer import to_ascii, to_binary
from specforge_action.solvers.adapters.abc import Abc
from specforge_action.solvers.execute import Checker
from specforge_action.solvers.programs.launcher import Launcher
from specforge_action.task import Problem

from ..support import SHARED, needs
from .oracle import forgery, random_circuit

# `held` is set once `go` has been 1, and is bad. The constraint forbids `stop`.
HOLD = "aag 4 2 1 0 1 1 1\n2\n4\n6 9\n6\n5\n8 7 3\ni0 go\nl0 held\nb0 late\nc0 calm\n"
STUCK = "aag 1 0 1 0 0 1\n2 2\n2\n"
EXAMPLES = SHARED / "circuits/certifaiger"


def model(text):
    return read_model(text.encode(), "model")


def test_witnesses_agree_with_brute_force():
    rng, seen = random.Random(1), Counter()
    for _ in range(3000):
        small = random_circuit(rng)
        state = tuple(reset if reset < 2 and rng.random() < 0.9 else rng.randint(0, 1) for _, reset in small.latches)
        vectors = [tuple(rng.randint(0, 1) for _ in range(small.inputs)) for _ in range(rng.randint(1, 4))]
        witness = "".join(f"{''.join(map(str, bits))}\n" for bits in (state, *vectors)) + ".\n"
        check = replay_witness(model(small.text(rng.choice([rng, None]))), witness)
        assert check.valid == small.shows_violation(state, vectors), (small, witness)
        seen[check.cause] += 1
    assert len(seen) == 4
    assert min(seen.values()) > 100


def test_no_certificate_is_accepted_for_a_violated_circuit():
    rng, causes = random.Random(2), Counter()
    while causes.total() < 1000:
        if (small := random_circuit(rng)).is_violated():
            check = check_certificate(model(small.text()), text := forgery(small, rng))
            assert check.status == "wrong" or check.cause == "the certificate maps a gate", (small, text)
            causes[check.cause] += 1
    assert len(causes) == 8  # each obligation, stratification, a bad mapping and a mapped gate


def test_the_reachable_states_are_a_certificate_just_when_it_is_safe():
    rng, seen = random.Random(3), Counter()
    for _ in range(400):
        small = random_circuit(rng)
        own = small.forbidding(sorted(set(product((0, 1), repeat=small.leaves)) - set(small.reachable())))
        is_accepted = check_certificate(model(small.text(rng)), own.text()).valid
        assert is_accepted != small.is_violated(), small
        seen[is_accepted] += 1
    assert min(seen.values()) > 100


@needs("berkeley-abc")
def test_abc_earns_credit_on_random_circuits():
    rng, abc = random.Random(4), Checker(Abc(), Launcher(60))
    for _ in range(80):
        small = random_circuit(rng)
        entry = abc.solve(Problem("t", CIRCUIT, circuit := model(small.text(rng)))).entry
        assert entry["violated"] == small.is_violated(), (small, entry)
        if entry["violated"]:
            assert replay_witness(circuit, entry.get("witness")).valid, (small, entry)
        else:
            assert check_certificate(circuit, entry.get("certificate")).valid, (small, entry)


@pytest.mark.parametrize(
    ("witness", "reason"),
    [
        ("c a note\r\n1\r\nb0\r\nx\r\n1x\r\nxx\r\n.\r\n", "bad signal b0 (late) is set in frame 1"),
        ("1\nb0\n0\n10\n01\n.\n", "in frame 1, constraint c0 (calm) is 0"),
        ("1\nb0\n1\n00\n.\n", "in frame 0, latch l0 (held) is 1, but it resets to 0"),
        ("1\nb0\n0\nx0\n10\n.\n", "bad signal b0 (late) is never set, up to its last frame, 1"),
        ("1\nb1\n0\n10\n00\n.\n", "it names b1"),
        ("1\nj0\n0\n10\n00\n.\n", "must start with"),
        ("1\nb0\n0\n10\n0\n.\n", 'frame 1 is "0"'),
        ("1\nb0\n0\n.\n", "no frames"),
        ([1], "not text"),
    ],
)
def test_what_a_witness_is_told(witness, reason):
    check = replay_witness(model(HOLD), witness)
    assert (reason in check.reason, check.valid) == (True, "is set in" in reason)


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        ("aag 2 0 2 0 0 1\n2 2\n4 4\n4\nl1 = 2\n", ""),
        ("aag 1 0 1 0 0 1\n2 2 1\n3\nl0 = 7\nc\nMAPPING 1\n3 2\n", ""),
        ("aag 1 0 1 0 0 1\n2 2 1\n2\n", "Reset obligation: its latch l0 has another value"),
        ("aag 1 0 1 0 0 1\n2 3\n2\n", "Transition obligation"),
        ("aag 1 0 1 0 0 1\n2 2\n0\n", "Safety obligation: the model's bad signal b0 is set"),
        ("aag 1 0 1 0 0 1\n2 2\n1\n", "Base obligation"),
        ("aag 2 0 2 0 0 2\n2 2\n4 1\n2\n4\n", "Step obligation: its bad signal b1"),
        ("aag 2 0 2 0 0 1\n2 2\n4 4 5\n2\n", "not stratified: the reset of its latch l1"),
        ("aag 1 0 1 0 0 1\n2 2\n2\nl0 = 4\n", "not defined"),
        ("aag 1 0 1 0 0 1\n2 2\n2\nc\nMAPPING 2\n2 2\n2 3\n", "already stands for another"),
        ("aag 1 0 1 0 0 1\n2 2\n2\nc\nMAPPING 2\n2 2\n", "followed by 1 pair"),
        ("aag 1 0 1 0 0 1\n2 2\n", "line 3: expected a bad signal"),
        ({}, 'starts with "aag"'),
    ],
)
def test_what_a_certificate_is_told(certificate, reason):
    check = check_certificate(model(STUCK), certificate)
    assert (reason in check.reason, check.valid) == (True, not reason), check.reason


def pigeons(holes):
    """Safe, since it is bad only if one more pigeon than holes each have a hole of their own."""
    graph = GateBuilder(holes * (holes + 1), 0)
    rows = [graph.inputs[at : at + holes] for at in range(0, len(graph.inputs), holes)]
    clashes = [
        graph.both(a, b) for at, row in enumerate(rows) for other in rows[:at] for a, b in zip(row, other, strict=True)
    ]
    return read_model(
        to_binary(graph.finish([], [graph.both(graph.all(map(graph.any, rows)), graph.any(clashes) ^ 1)])), "f"
    )


def test_evidence_past_a_limit_earns_nothing(monkeypatch):
    circuit = pigeons(6)
    assert check_certificate(circuit, to_ascii(circuit)).valid
    monkeypatch.setattr(limits, "CERTIFICATE_CONFLICTS", 10)
    assert "10 conflicts on the Base obligation" in check_certificate(circuit, to_ascii(circuit)).reason
    monkeypatch.setattr(limits, "CERTIFICATE_VARIABLES", 10)
    assert check_certificate(circuit, to_ascii(circuit)).cause == "the certificate is too large"
    assert replay_witness(model(HOLD), "0\n" + "00\n" * 200_001).status == "over_limit"


@pytest.mark.skipif(not EXAMPLES.exists(), reason="the public examples are not here")
@pytest.mark.parametrize("name", ["01", "02_forward", "latch_to_input", "negated_reset"])
def test_certifaigers_examples(name):
    circuit, text = ((EXAMPLES / f"{name}_{part}.aag").read_text() for part in ("model", "witness"))
    assert check_certificate(model(circuit), text).valid == (name != "negated_reset")
