import random
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

from specforge_action.kinds.circuit.builder import GateBuilder
from specforge_action.kinds.circuit.evidence.certificate import check_certificate
from specforge_action.kinds.circuit.key import evidence_entry, searched_key
from specforge_action.kinds.circuit.reader import read_model
from specforge_action.kinds.circuit.reduce.reducer import CircuitReducer
from specforge_action.kinds.circuit.writer import written

from ..support import ROOT, posix_only
from .oracle import random_circuit
from .test_evidence import model


def test_the_search_agrees_with_brute_force_and_gives_evidence():
    rng, verdicts = random.Random(1), set()
    for _ in range(400):
        small = random_circuit(rng)
        circuit = model(small.text(rng))
        key = searched_key(circuit, 10_000)
        assert key.violated == small.is_violated(), small
        verdicts.add(key.violated)
        if not key.violated:
            assert key.states == max(1, len({leaves[small.inputs :] for leaves in small.reachable()}))
            assert check_certificate(circuit, evidence_entry(circuit, key, True)["certificate"]).valid, small
    assert verdicts == {False, True}


def test_a_file_that_was_read_is_written_as_it_was():
    rng = random.Random(2)
    for _ in range(300):
        text = random_circuit(rng).text(rng)
        assert written(replace(model(text), source=b"")).source.decode() == text


def test_every_candidate_of_the_shrinker_is_a_file_with_the_label_that_it_is_given():
    rng, labelled = random.Random(3), 0
    for _ in range(25):
        circuit, reducer = model(random_circuit(rng).text(rng)), CircuitReducer()
        key = searched_key(circuit, 10_000)
        for draft in (draft for edit in reducer.edits for draft in edit(circuit, key)):
            if found := reducer.label(draft, circuit, key):
                assert searched_key(read_model(found[0].source, "draft"), 10_000).violated == found[1].violated
                labelled += 1
    assert labelled > 1000


def pigeons(holes):
    graph = GateBuilder((holes + 1) * holes, 0)
    seats = [graph.inputs[pigeon * holes :][:holes] for pigeon in range(holes + 1)]
    alone = [graph.all(pair) ^ 1 for hole in zip(*seats, strict=True) for pair in combinations(hole, 2)]
    return graph, graph.all([*map(graph.any, seats), *alone])


def apart(script):
    """Z3's memory limit and the signals belong to a whole process."""
    start = "from tests.circuits.test_search import pigeons; from specforge_action.basics import limits\n"
    start += "from specforge_action.kinds.circuit.evidence.sat import satisfy\n"
    start += "limits.CERTIFICATE_CONFLICTS = 2**31\n"
    return subprocess.run([sys.executable, "-c", start + script], cwd=ROOT, capture_output=True, text=True, timeout=60)


def test_z3_past_its_memory_costs_one_question():
    done = apart(
        "limits.Z3_MEMORY_BYTES = 40 * limits.MIB\n"
        "try: satisfy(*pigeons(45))\n"
        "except Exception as error: print(repr(error))\n"
        "print(satisfy(*pigeons(3)))"
    )
    assert done.stdout == "OverLimit('memory (at most 40 MiB)')\nNone\n", done.stderr


@posix_only
def test_ctrl_c_stops_z3():
    done = apart(
        "import signal; signal.signal(signal.SIGALRM, signal.default_int_handler); signal.alarm(1)\n"
        "satisfy(*pigeons(16))"
    )
    assert done.returncode == -signal.SIGINT, done.stderr
