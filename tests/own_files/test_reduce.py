import random

from hypothesis import given
from hypothesis import strategies as st

from specforge_action.kinds.file.content import source_file
from specforge_action.kinds.file.kind import FILE
from specforge_action.kinds.file.reduce import FileReducer
from specforge_action.kinds.key import Key
from specforge_action.scoring.outcomes import judge
from specforge_action.shrink.same_answers import SameAnswers
from specforge_action.shrink.shrinker import Budget
from specforge_action.submission.answer import read_answer
from specforge_action.task import Task


def shrunk(data, fails):
    def answering(verdict):
        return lambda task: judge(task, read_answer({"violated": verdict(task.model.edited)}), False)

    task = Task(
        "t", FILE, source_file("t.x", data, True), Key(False, "none", at_base=False), "file", "custom", None, {}
    )
    head = answering(fails)
    shrinker = SameAnswers(head(task), head, Budget(60, 300), answering(lambda _: False))
    list(shrinker.steps())
    return shrinker.best.task.model.edited


@given(st.text('(){}[]"\n ab;\\é', max_size=30).map(str.encode) | st.binary(max_size=12))
def test_an_edit_only_takes_bytes_away(data):
    for edit in FileReducer.edits:
        for draft in edit(source_file("t.x", data, True), Key(False, "none")):
            remaining = iter(data)
            assert all(byte in remaining for byte in draft)


def test_three_lines_are_found_among_a_thousand():
    lines = [b"(assert x%d)\n" % number for number in range(1000)]
    cause = sorted(random.Random(1).sample(lines, 3), key=lines.index)
    assert shrunk(b"".join(lines), lambda data: all(line in data for line in cause)) == b"".join(cause)


def test_brackets_are_taken_off_in_pairs():
    def fails(data):
        return data.count(b"(") == data.count(b")") > 0 and b"(div x 0)" in data

    assert shrunk(b"(assert (and (> y 1) (= (+ 2 (div x 0)) z)))", fails).strip() == b"(div x 0)"
