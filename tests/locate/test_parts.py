from hypothesis import given
from hypothesis import strategies as st

from specforge_action.locate.change import Change
from specforge_action.locate.moves import moved_back_in_place
from specforge_action.locate.search import enough_of
from specforge_action.locate.transplant import put_back_later
from specforge_action.locate.trees import File
from specforge_action.locate.units import Links

texts = st.lists(st.sampled_from([b"a b\n", b"a c\n", b"d\r\n", b"\n", b"e", b"f\r", b"\0"]), max_size=6).map(b"".join)
files = st.none() | st.builds(File, texts, st.sampled_from(["plain", "plain", "executable", "link"]))


@given(st.dictionaries(st.sampled_from("pqr"), st.tuples(files, files).filter(lambda pair: pair[0] != pair[1])))
def test_no_edit_put_back_is_the_head_and_all_of_them_is_the_base(pairs):
    before, after = ({path: pair[side] for path, pair in pairs.items()} for side in (0, 1))
    change = Change(before, after)
    assert change.without(frozenset()) == after
    assert change.without(frozenset(change.edits)) == before
    for edit in change.edits:
        assert not edit.new or after[edit.path].data.split(b"\n")[edit.line - 1] == edit.new.removesuffix(b"\n")


@given(
    st.sets(st.integers(0, 39), min_size=1, max_size=3),
    st.lists(st.integers(40, 59), unique=True, max_size=6),
    st.randoms(),
)
def test_just_what_is_needed_is_found_among_pairs_that_build_only_together(needed, paired, rng):
    def is_enough(chosen):
        if any((one in chosen) != (other in chosen) for one, other in zip(paired[::2], paired[1::2], strict=False)):
            return None
        return needed <= set(chosen)

    found = enough_of([[unit] for unit in rng.sample(range(60), 60)], is_enough)
    assert is_enough(found)
    assert paired[1:] or set(found) == needed


def test_one_unit_among_a_thousand_takes_eleven_tests():
    tests = []
    assert enough_of([[unit] for unit in range(1000)], lambda chosen: tests.append(chosen) or 617 in chosen) == [617]
    assert len(tests) <= 11


def test_the_hunks_of_a_renaming_go_together():
    old = b"int size(void);\n\nint a = 1;\n\nint b = size();\n"
    change = Change({"m.c": File(old)}, {"m.c": File(old.replace(b"size", b"length").replace(b"1", b"2"))})
    links = Links(change)
    assert [[edit.line for edit in unit] for unit in links.groups(change.edits)] == [[1, 5], [3]]
    assert [edit.line for edit in links.mere_rewrites(change.edits)] == [1, 5]


def test_each_line_is_paired_with_the_one_that_it_became():
    old, new = b"a = f(x);\nb = g(y, z);\n", b"log();\na = f(w);\nreturn\nb = g(y, 1);\n"
    edits = Change({"m.c": File(old)}, {"m.c": File(new)}).edits
    assert [edit.old for edit in edits] == [b"", b"a = f(x);\n", b"", b"b = g(y, z);\n"]


def test_a_moved_function_is_not_confused_with_the_one_that_stayed():
    stays = b"function holds(c, s) {\n  return c.every(s);\n}\n"
    moves = b"function key(s) {\n  return text(s);\n}\n"
    moves += b"function step(r, s) {\n  let n = s;\n  run(r, n);\n  return n;\n}\n"
    exported = moves.replace(b"function", b"export function")
    before = {"a.js": File(b"const B = 1;\n" + stays + moves), "b.js": None}
    after = {"a.js": File(b"import b;\n" + stays), "b.js": File(exported.replace(b"text(s)", b"join(s)"))}
    change = Change(before, after)
    assert next(moved_back_in_place(change, change.files["a.js"].edits))["b.js"].data == exported


def test_a_line_is_put_back_with_the_indentation_of_its_new_block():
    old = b"def f(a):\n    b = a + 1\n    return b\n"
    new = b"class C:\n    def f(self, a):\n        b = a - 1\n        return b\n"
    change = Change({"m.py": File(old)}, {"m.py": File(new)})
    guesses = [files["m.py"].data for files in moved_back_in_place(change, change.edits)]
    assert new.replace(b"-", b"+") in guesses[:3]


def test_an_edit_is_found_among_shuffled_lines():
    lines = [b"call_%d(x, %d);\n" % (number, number) for number in range(12)]
    shuffled = b"".join([*lines[8:], *lines[4:8], *lines[:4]])
    change = Change({"m.c": File(b"".join(lines))}, {"m.c": File(shuffled.replace(b"x, 5", b"-x, 5"))})
    assert next(moved_back_in_place(change, change.edits))["m.c"].data == shuffled


def test_a_line_is_followed_into_the_brackets_that_a_formatter_gave_it():
    sound, wrong = b"a = f('x', -y)\nend()\n", b"a = f('x', y)\nend()\n"
    later = Change({"m.py": File(wrong)}, {"m.py": File(b'a = (\n    f("x",\n      y)\n)\nend()\n')})
    edits = Change({"m.py": File(sound)}, {"m.py": File(wrong)}).edits
    assert put_back_later(edits, later)["m.py"].data == sound


code = st.lists(
    st.sampled_from([b"a = f(\n", b"a = g(b)\n", b"  a = g(b)\n", b")\n", b"b\n", b"c d\n", b"\n"]), max_size=12
)
trees = st.fixed_dictionaries({path: st.none() | code.map(lambda lines: File(b"".join(lines))) for path in "pq"})


@given(trees, trees, trees)
def test_a_guess_only_rewrites_files_that_are_there(first, second, third):
    change = Change(first, second)
    guesses = [(second, files) for files in moved_back_in_place(change, change.edits)]
    guesses += [(third, put_back_later([edit], Change(second, third)) or third) for edit in change.edits]
    for version, files in guesses:
        assert [path for path in files if files[path]] == [path for path in version if version[path]]
