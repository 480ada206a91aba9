"""`fuzz` against mechanical mutants of the C checkers' reductions that `corners-v1` misses.

Most such mutants are harmless. One counts as able to give a wrong answer if any task of a large pool shows that.
The pool has other seeds of the suite, and over two minutes' worth of the fuzzer's tasks, from another seed.
"""

import itertools
import json
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from specforge_action import generate
from specforge_action.basics.hashing import content_hash
from specforge_action.github.runner import Runner
from specforge_action.pipeline.fuzzing import Fuzzer, small_tasks
from specforge_action.pipeline.own_solver import built_solver
from specforge_action.pipeline.shrinking import shows_a_bug
from specforge_action.scoring.assess import ScoringPolicy
from specforge_action.scoring.outcomes import judge
from specforge_action.settings.resolve import resolve
from specforge_action.submission.answer import read_answer
from specforge_action.system.parallel import cores, ordered_map
from specforge_action.task import Task

from .c_projects import copy_checker
from .measure import in_folder

_MUTANTS, _POOL, _OTHER_SEEDS, _BATCH, _SECONDS = 240, 100_000, 8, 1000, 60
_TUNED_ON = 240  # the first so many mutants of each checker were looked at while the stream was written
_ENGINES = {name: name for name in ("induction", "simplify", "sleep", "slice", "stubborn", "symmetry")}
_ENGINES |= {"orbits": "symmetry", "conflict": "stubborn"}
_SWAPS = (
    *((" < ", " <= "), (" <= ", " < "), (" > ", " >= "), (" >= ", " > "), (" == ", " != "), (" != ", " == ")),
    *((" && ", " || "), (" || ", " && "), (" + 1", ""), (" - 1", ""), (" = 0;", " = 1;"), (" |= ", " = ")),
    *(("(!", "("), ("true", "false"), ("false", "true"), ("continue;", "break;"), ("break;", "continue;")),
    *(("if (", "if (0 && "), ("if (", "if (1 || ")),
)
# One process answers many tasks, which is far quicker. What it shows is confirmed with a process for that task.
_DRIVER = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#undef main
int answer_one(int, char **);
extern char __data_start[], _end[];
int main(int argc, char **argv) {
    size_t size = _end - __data_start;
    char *statics = memcpy(malloc(size), __data_start, size);
    for (int c; (c = getchar()) != EOF; fflush(stdout)) {
        memcpy(__data_start, statics, size);
        ungetc(c, stdin);
        alarm(2);
        answer_one(argc, argv);
    }
}
"""


class Mutant(NamedTuple):
    file: str
    start: int
    old: str
    new: str
    line: int

    @property
    def engine(self) -> str:
        return _ENGINES[Path(self.file).stem]

    def built(self) -> str | None:
        program, text = f"./mutant-{content_hash(*self)[:12]}", Path(self.file).read_text()
        source = text[: self.start] + self.new + text[self.start + len(self.old) :]
        objects = [path.name for path in Path().glob("*.o") if path.stem != Path(self.file).stem]
        command = ["cc", "-w", "-O1", "-o", program, *objects, "-xc", "-"]
        return None if subprocess.run(command, input=source.encode(), capture_output=True).returncode else program


def _mutants() -> list[Mutant]:
    found = []
    for path in sorted(path for path in Path().glob("*.c") if path.stem in _ENGINES):
        text = re.sub(r"/\*.*?\*/", lambda comment: re.sub(".", "#", comment[0]), path.read_text(), flags=re.DOTALL)
        for old, new in _SWAPS:
            for match in re.finditer(re.escape(old), text):
                line = text.count("\n", 0, match.start()) + 1
                if "BUG(" not in text.split("\n")[line - 1]:  # or it might only switch a planted bug on
                    found.append(Mutant(path.name, match.start(), old, new, line))
    return Random(1).sample(found, len(found))[_TUNED_ON : _TUNED_ON + _MUTANTS]


def _answers(program: str, engine: str, lines: Sequence[bytes]) -> list[bytes]:
    return subprocess.run([program, engine], input=b"".join(lines), capture_output=True).stdout.split(b"\n")[:-1]


class _Tasks:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks, self.lines = tasks, [json.dumps(task.problem.blind_row()).encode() + b"\n" for task in tasks]
        self.sound = {engine: list(self._all_answers("./mc", engine)) for engine in set(_ENGINES.values())}
        if not all(map(all, self.sound.values())):
            raise RuntimeError("the sound checker should answer every task")

    def _all_answers(self, program: str, engine: str) -> Iterator[bytes]:
        """Empty for a crash."""
        done = 0
        while batch := self.lines[done : done + _BATCH]:
            answers = _answers(program, engine, batch)[: len(batch)]
            answers += [b""] * (len(answers) < len(batch))
            yield from answers
            done += len(answers)

    def fail(self, program: str, engine: str, unknown_counts: bool) -> bool:
        def is_failure(task: Task, answer: bytes) -> bool:
            try:
                judgement = judge(task, read_answer(json.loads(answer)), False)
            except ValueError:
                return True
            return not judgement.credited if unknown_counts else shows_a_bug(judgement)

        rows = zip(self.tasks, self.lines, self.sound[engine], self._all_answers(program, engine), strict=True)
        return any(
            answer != sound
            and is_failure(task, answer)
            and not is_failure(task, sound)
            and is_failure(task, b"".join(_answers(program, engine, [line])))
            for task, line, sound, answer in rows
        )


def _corners(seed: int) -> list[Task]:
    tasks = (task.frozen() for task in generate(300, seed=seed, suite="corners-v1"))
    return sorted(tasks, key=lambda task: task.key.states or 0)


def _fate(suite: _Tasks, pool: _Tasks, mutant: Mutant) -> str:
    if not (program := mutant.built()):
        return "unbuilt"
    if suite.fail(program, mutant.engine, unknown_counts=True):
        return "caught"
    return "missed" if pool.fail(program, mutant.engine, unknown_counts=False) else "harmless"


def _seconds_to_find(mutant: Mutant) -> float | None:
    settings = resolve({"seed": "benchmark"}, "fuzz")
    solver = built_solver(settings, Runner({}), [str(mutant.built()), mutant.engine])
    fuzzer, started = Fuzzer(solver, small_tasks(settings), ScoringPolicy()), time.monotonic()
    fuzzer.run(_SECONDS, settings.jobs, until_one_fails=True)
    return time.monotonic() - started if any(map(shows_a_bug, fuzzer.failures.values())) else None


def mutants() -> Iterator[str]:
    pooled = list(itertools.islice(small_tasks(resolve({"seed": "pool"}, "fuzz")), _POOL))
    pooled += [task for seed in range(_OTHER_SEEDS) for task in _corners(seed + 2) if (task.key.states or 0) <= 5000]
    for name in ("first", "second"):
        with in_folder(f"mutants-{name}"):
            copy_checker(name, "-O1 -Dmain=answer_one")
            Path("driver.c").write_text(_DRIVER)
            subprocess.run(["make", "-s"], check=True)
            every = _mutants()
            fates = list(ordered_map(partial(_fate, _Tasks(_corners(1)), _Tasks(pooled)), every, cores()))
            yield f"{name}: {', '.join(f'{fates.count(fate)} {fate}' for fate in ('caught', 'missed', 'harmless'))}"
            found = {each: _seconds_to_find(each) for each, fate in zip(every, fates, strict=True) if fate == "missed"}
            for each, seconds in found.items():
                result = "not found" if seconds is None else f"found in {seconds:.1f} s"
                yield f"  {each.file}:{each.line}, {each.old!r} to {each.new!r}: {result}"
            yield f"fuzz finds {sum(map(bool, found.values()))} of {len(found)} in {_SECONDS} s (target: 5 in 6)"
