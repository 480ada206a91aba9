import pytest

from specforge_action.solvers.programs.last_words import last_words

TRACEBACK = 'Traceback (most recent call last):\n  File "solver.py", line 1\n'
NOISE = "log line\n" * 100 + "make: *** [Makefile:2: solve] Error 1\n"


@pytest.mark.parametrize(
    ("before", "line"),
    [
        (
            "==1==ERROR: AddressSanitizer: heap-buffer-overflow on 0x1\n",
            "SUMMARY: AddressSanitizer: overflow mc.c:3 in visit",
        ),
        ("", "mc.c:9:3: runtime error: signed integer overflow"),
        ("", "thread 'main' panicked at src/main.rs:2:5:\nindex out of bounds"),
        ("", "panic: runtime error: index out of range"),
        ("", "mc: mc.c:4: main: Assertion `n < 8' failed."),
        ("", "terminate called after throwing an instance of 'std::out_of_range'\n  what():  map::at"),
        ("", 'Exception in thread "main" java.lang.NullPointerException'),
        ("solver.js:3\n  throw x;\n  ^\n\n", "TypeError: Cannot read properties of null"),
    ],
)
def test_the_line_that_matters(before, line):
    assert last_words(f"starting\n{before}{line}\n{NOISE}") == " ".join(line.split())


@pytest.mark.parametrize(
    ("stderr", "said"),
    [
        (
            f"{TRACEBACK}ValueError: first\n{TRACEBACK}  File \"/a/b.py\", line 7\nKeyError: 'x'",
            "KeyError: 'x' (at b.py:7)",
        ),
        (
            "TypeError: no\n    at visit (/a/solver.js:3:9)\n    at main (/a/solver.js:8:1)",
            "TypeError: no (at solver.js:3)",
        ),
        (
            'Exception in thread "main" a.BadError\n\tat Mc.visit(Mc.java:12)',
            'Exception in thread "main" a.BadError (at Mc.java:12)',
        ),
    ],
)
def test_an_exception_comes_with_its_innermost_frame(stderr, said):
    assert last_words(f"{stderr}\n{NOISE}") == said


def test_a_threads_id_is_left_out():
    assert last_words("thread 'main' (11508) panicked at a.rs:2:5:\nno") == "thread 'main' panicked at a.rs:2:5: no"
