"""Processor time and memory, of a function or of a whole process."""

import contextlib
import gc
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import minicheck

from specforge_action import Task

PRODUCT = [sys.executable, "-m", "specforge_action"]
# A process inherits its parent's peak memory, so a small one of its own starts it.
_LAUNCHER = """
import json, resource, subprocess, sys, time
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
started = time.monotonic()
done = subprocess.run(sys.argv[2:], stdout=open("stdout.txt", "w"), stderr=subprocess.PIPE, text=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, time.monotonic() - started, done.returncode,
                  done.stderr]))
"""
_OWN_TIME = """
import sys, time
from specforge_action.cli.main import main
code = main(sys.argv[1:])
print(time.process_time())
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    wall_seconds: float
    code: int
    stderr: str


def process(command: Sequence[object], repeats: int = 1, memory_cap: int = 0, codes: Sequence[int] = (0, 1)) -> Cost:
    """The cheapest of several runs. Its output is left in stdout.txt."""
    launch = [sys.executable, "-c", _LAUNCHER, str(memory_cap), *map(str, command)]
    cost = min(Cost(*json.loads(subprocess.check_output(launch))) for _ in range(repeats))
    if cost.code not in codes:
        raise RuntimeError(f"exit code {cost.code} from {command}: {cost.stderr}")
    return cost


def own_seconds(arguments: Sequence[object]) -> float:
    """The processor time of a command that passes, without the programs that it starts."""
    process([sys.executable, "-c", _OWN_TIME, *arguments], codes=[0])
    return float(last_output().splitlines()[-1])


@contextlib.contextmanager
def in_folder(name: str) -> Iterator[None]:
    before = os.getcwd()
    os.makedirs(name, exist_ok=True)
    os.chdir(name)
    try:
        yield
    finally:
        os.chdir(before)


def commit(message: str = "Change") -> str:
    """Everything in this folder. Gives the commit's hash."""
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "-qb", "main"], ["add", "-A"], ["commit", "-qm", message, "--allow-empty"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    return subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()


def last_output() -> str:
    return Path("stdout.txt").read_text()


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """With the garbage collector off, as `timeit` has it."""
    times = []
    gc.disable()
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    gc.enable()
    return min(times)


def yardstick(tasks: Iterable[Task]) -> float:
    """minicheck searching each task once."""
    return seconds(lambda: sum(minicheck.check_safety(task.build())["reachable_states"] for task in tasks))
