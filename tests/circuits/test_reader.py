import contextlib
import random

import pytest

from specforge_action.basics.errors import InputError
from specforge_action.kinds.circuit.plain import PlainCircuit
from specforge_action.kinds.circuit.reader import read_model
from specforge_action.kinds.circuit.writer import to_ascii
from specforge_action.kinds.machine.formats.aiger import to_aiger

from ..support import mutex
from .oracle import random_circuit


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "line 1: an AIGER file starts with"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"aag 1 1 0\n", "line 1: expected the header"),
        (b"aag 1 1 0 0 0 0 0 1\n", "liveness"),
        (b"aig 999999999 999999999 0 1 0\n2\n", "past the limit of 20,000,000"),
        (b"aig 9000000 0 0 1 9000000\n2\n", "too soon for its 9,000,000 gates"),
        (b"aag 9 1 0 1 8\n2\n2\n4 2 2\n", "line 4: the file ends here, too soon for its 8 gates"),
        (b"aig 3 1 0 1 1\n2\n", "I \\+ L \\+ A is 2"),
        (b"aag 1 1 0 0 0\n2\n", "nothing to check"),
        (b"aag 1 1 0 1 0\n2\n", "line 3: expected an output, but the file ends"),
        (b"aag 1 1 0 1 0\n2\n4\n", "line 3: literal 4 is past"),
        (b"aag 2 1 0 1 0\n2\n4\n", "literal 4 is used, but is no input"),
        (b"aag 2 2 0 1 0\n2\n2\n2\n", "line 3: literal 2 is defined twice"),
        (b"aag 1 1 0 1 0\n3\n2\n", "line 2: literal 3 can't be defined"),
        (b"aag 2 1 0 1 1\n2\n4\n4 2 5\n", "line 4: gate 4 depends on itself"),
        (b"aag 1 0 1 1 0\n2 2 3\n2\n", "the reset of latch l0 depends on itself"),
        (b"aag 2 1 0 1 0\n2\n2\n4 2 2\n", "line 4: after the last gate"),
        (b"aig 2 1 0 1 1\n4\n\x00\x00", "at byte 17, gate 4 reads literal 4"),
        (b"aig 2 1 0 1 1\n4\n\x01\x80", "cut off"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(data, message):
    with pytest.raises(InputError, match=message):
        read_model(data, "f")


def test_a_file_saved_on_windows_and_one_made_binary_read_the_same():
    circuit = read_model(to_aiger(mutex()) + b"o0 clash\nc\nany text\n", "f")
    again = read_model(("\ufeff" + to_ascii(circuit).replace("\n", " \r\n").replace("clash ", "clash")).encode(), "f")
    assert (list(again.left), list(again.nexts), again.name("b", 0)) == (
        list(circuit.left),
        list(circuit.nexts),
        "bad signal b0 (clash)",
    )


def test_a_damaged_file_is_read_or_refused():
    rng, read = random.Random(1), 0
    for _ in range(4000):
        text = random_circuit(rng).text(rng.choice([rng, None])).encode()
        data = bytearray(rng.choice([text, PlainCircuit(read_model(text, "f")).binary()]))
        for at in rng.sample(range(len(data)), rng.randint(1, 2)):
            data[at : at + rng.randint(0, 2)] = bytes(rng.choices(b"0123456789 \nc\x80\xff", k=rng.randint(0, 2)))
        with contextlib.suppress(InputError):
            circuit = read_model(bytes(data), "f")
            assert read_model(to_ascii(circuit).encode(), "f").variables == circuit.variables
            read += 1
    assert 100 < read < 3900
