"""Bugs that were planted, in checkers written in C, without sight of the suites or the catalogue."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from specforge_action import Task, generate
from specforge_action.scoring.outcomes import judge
from specforge_action.submission.answer import read_answer
from specforge_action.system.parallel import cores, ordered_map

CHECKERS = Path(__file__).with_name("held_out_checkers")
_SECONDS = 20


def build(folder: Path) -> tuple[str, dict[str, str]]:
    """The program, and each bug's engine, which is its control."""
    program = str(Path(f"{folder.parent.name}-{folder.name}").resolve())
    subprocess.run(["cc", "-O2", "-o", program, *folder.glob("*.c")], check=True)
    rows = (line.split("\t") for line in subprocess.check_output([program, "--list"], text=True).splitlines())
    return program, {bug: engine for bug, engine, _ in rows}


def _earns_credit(program: str, mode: str, task: Task) -> bool:
    try:
        given = json.dumps(task.blind()).encode() + b"\n"
        done = subprocess.run([program, mode], input=given, capture_output=True, timeout=_SECONDS, check=True)
        return judge(task.frozen(), read_answer(json.loads(done.stdout)), False).credited
    except (subprocess.SubprocessError, ValueError):
        return False


def _survives(program: str, tasks: Sequence[Task], bug_and_engine: tuple[str, str]) -> bool:
    bug, engine = bug_and_engine
    return all(_earns_credit(program, bug, task) or not _earns_credit(program, engine, task) for task in tasks)


def survivors(name: str, suite: str, difficulty: str, n: int, seed: int) -> str:
    program, bugs = build(CHECKERS / name)
    tasks = sorted(
        generate(n, suite=suite, difficulty=difficulty, seed=seed), key=lambda task: task.reachable_states or 0
    )
    fates = ordered_map(partial(_survives, program, tasks), list(bugs.items()), cores())
    alive = [bug for bug, survives in zip(bugs, fates, strict=True) if survives]
    caught = f"{len(bugs) - len(alive)} of {len(bugs)} lose a task"
    return f"{name} set, {suite}, {difficulty}, n = {n}, seed {seed}: {caught}; survivors: {', '.join(alive) or 'none'}"


def held_out() -> Iterator[str]:
    for name in sorted(path.name for path in CHECKERS.iterdir() if path.is_dir()):
        yield from (survivors(name, "corners-v1", "medium", 300, seed) for seed in range(1, 6))
        yield survivors(name, "fresh-v1", "hard", 100, 1)
