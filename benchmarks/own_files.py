"""The user's own files, under `adapter: text`."""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .measure import PRODUCT, commit, in_folder, last_output, own_seconds, process

_FILES, _LINES = 10_000, 1000
_READING = ["--adapter", "text", "--violated-when", "^sat$", "--safe-when", "^unsat$"]


def cost_of_a_file() -> Iterator[str]:
    """Both sides run a script that prints the file, whose one line is its verdict."""
    with in_folder("many"):
        for number in range(_FILES):
            (path := Path(f"tests/{number // 100}/f{number}.smt2")).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"; file {number}\n{'sat' if number % 2 else 'unsat'}\n")
        Path("solver.sh").write_text('exec cat "$1"\n')
        commit()
        flags = [*_READING, "--solver", "sh solver.sh {}", "--tasks", "tests/**/*.smt2", "--baseline", "git:HEAD"]
        each = 1000 * own_seconds(["check", *flags]) / _FILES
    yield f"check's own time on {_FILES:,} files, for both sides: {each:.2f} ms each (target: 3)"


def _shrunk(seed: int) -> tuple[int, int]:
    """Its lines, and the head's calls. Z3 is the solver, and the head reads `>=` as `>`."""
    rng = random.Random(seed)
    lines = [f"(declare-const v{number} Int)" for number in range(100)]
    lines += [f"(assert (< (+ v{rng.randrange(100)} v{rng.randrange(100)}) {rng.randrange(99)}))" for _ in range(896)]
    cause = ["(declare-const x Int)", "(assert (>= x 3))", "(assert (< x 4))"]
    for position, line in zip(sorted(rng.sample(range(len(lines)), 3)), cause, strict=True):
        lines.insert(position, line)
    z3 = Path(sys.executable).with_name("z3")
    with in_folder(f"long{seed}"):
        Path("long.smt2").write_text("\n".join([*lines, "(check-sat)\n"]))
        Path("solver.sh").write_text(f'exec {z3} "$1"\n')
        commit()
        Path("solver.sh").write_text(f"sed 's/>=/>/' \"$1\" | {z3} -in\n")
        flags = [*_READING, "--solver", "sh solver.sh {}", "--tasks", "long.smt2", "--calls", 300]
        process([*PRODUCT, "shrink", *flags, "-o", "small.smt2"], codes=[0])
        calls = re.findall(r"after (\d+) calls", last_output())[-1]
        return len(Path("small.smt2").read_text().splitlines()), int(calls)


def shrinking_a_file() -> Iterator[str]:
    lines, calls = zip(*map(_shrunk, range(10)), strict=True)
    yield f"{_LINES:,} lines with a cause of 3, on ten seeds: at most {max(lines)} lines (target: 6)"
    yield f"in a median of {median(calls):g} calls, and at most {max(calls)} (target: 300)"
