"""Speed and scale."""

import json
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from specforge_action import generate
from specforge_action.kinds.machine.evidence.proof import check_proof
from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.machine.search.settle import settle
from specforge_action.system.parallel import cores

from .measure import PRODUCT, process, seconds, yardstick

_EXAMPLE_SOLVER = Path(__file__).resolve().parent.parent / "examples/solver.js"


def scoring() -> Iterator[str]:
    chosen = ["--n", 10_000, "--difficulty", "hard"]
    process([*PRODUCT, "run", "bfs", *chosen, "-o", "submission.json"])
    ours = process([*PRODUCT, "score", "--json", *chosen], 5, codes=[0])
    ratio = yardstick(generate(10_000, difficulty="hard")) / ours.seconds
    yield f"classic, hard, n = 10,000: {ratio:.1f} times faster than the yardstick (target: 8)"
    yield f"peak memory {ours.mebibytes:.0f} MiB (target: under 112)"


def start_up() -> Iterator[str]:
    process([*PRODUCT, "run", "bfs", "-o", "submission.json"])
    ours, theirs = process([*PRODUCT, "score", "--json"], 30), process([sys.executable, "-c", "import minicheck"], 30)
    yield f"n = 20: {ours.seconds / theirs.seconds:.2f} times `import minicheck` (target: 2)"


def scale() -> Iterator[str]:
    reports = [word for kind in ("sarif", "report", "junit", "summary") for word in (f"--{kind}-file", kind)]
    costs: dict[str, list[Any]] = {"right": [], "wrong": []}
    for n in (1000, 10_000, 100_000):
        process([*PRODUCT, "run", "bfs", "--n", n, "-o", "right"])
        ids = [task_id for task_id in json.loads(Path("right").read_text()) if task_id != "_meta"]
        wrong = (json.dumps({"id": task_id, "violated": True, "trace": ["aux0_set", "aux0_set"]}) for task_id in ids)
        Path("wrong").write_text("\n".join(wrong))
        for name, found in costs.items():
            found.append(process([*PRODUCT, "score", name, "--n", n, *reports], 3))
    for name, found in costs.items():
        time = " then ".join(f"{large.seconds / small.seconds:.1f}" for small, large in pairwise(found))
        memory = " then ".join(f"{large.mebibytes / small.mebibytes:.1f}" for small, large in pairwise(found))
        yield f"all {name}, n = 1,000 -> 10,000 -> 100,000: time grows {time}, memory {memory} (target: 10)"


def _machine(initial: dict[str, int], rules: list[dict[str, Any]], forbidden: dict[str, int]) -> Machine:
    spec = {
        "fields": list(initial),
        "initial": initial,
        "transitions": rules,
        "invariants": {"p": {"forbid": forbidden}},
    }
    return Machine(spec, "p")


def _locks(processes: int = 15, places: int = 10) -> tuple[Machine, list[dict[str, int]]]:
    """Processes that step round a cycle and share three locks, with the pairs of values that never hold together."""
    rules, cubes = [], []
    for me in range(processes):
        name, lock, rivals = f"p{me}", f"lock{me % 3}", [other for other in range(me % 3, processes, 3) if other != me]
        for place in range(places):
            update = {name: (place + 1) % places} | {2: {lock: me + 1}, 4: {lock: 0}}.get(place, {})
            rules.append({"when": {name: place} | ({lock: 0} if place == 2 else {}), "set": update})
        cubes += [{name: place, lock: owner + 1} for place in (3, 4) for owner in (-1, *rivals)]
        cubes += [{name: 3, f"p{other}": place} for other in rivals if other > me for place in (3, 4)]
    initial = dict.fromkeys([*(f"p{me}" for me in range(processes)), "lock0", "lock1", "lock2"], 0)
    return _machine(initial, rules, {"p0": 3, "p3": 3}), cubes


def _scoring_time(machine: Machine, answer: dict[str, Any]) -> float:
    Path("task.json").write_text(json.dumps({"id": "t", "spec": machine.spec}))
    Path("answer.json").write_text(json.dumps({"t": answer}))
    return process([*PRODUCT, "score", "answer.json", "--tasks", "task.json", "--json"], 5, codes=[0]).seconds


def evidence() -> Iterator[str]:
    initial, flips = dict.fromkeys("abcd", 0), [{"when": {"a": value}, "set": {"a": 1 - value}} for value in (0, 1)]
    traces = ([[step % 2, 0, 0, 0] for step in range(length)] for length in (20_000, 200_000))
    short, long = (
        _scoring_time(_machine(initial, flips, {"a": 1}), {"violated": True, "trace": each}) for each in traces
    )
    yield f"a trace of 20,000 -> 200,000 states: {long / short:.1f} times the time (target: 10)"
    proofs = ({"states": list(product((0, 1), range(50), range(50), range(size)))} for size in (6, 60))
    short, long = (
        _scoring_time(_machine(initial, flips, {"a": 2}), {"violated": False, "proof": each}) for each in proofs
    )
    yield f"a proof of 30,000 -> 300,000 states: {long / short:.1f} times the time (target: 10)"
    machine, cubes = _locks()
    if not check_proof(machine, {"forbid": cubes}).valid:
        raise RuntimeError("the proof should check")
    ours = seconds(partial(check_proof, machine, {"forbid": cubes}), 20)
    ratio = seconds(partial(settle, machine)) / ours
    yield f"{len(cubes)} cubes, {len(machine.rules)} rules: {ours * 1000:.0f} ms, 1/{ratio:.0f} of the yardstick"


def runner() -> Iterator[str]:
    if not shutil.which("node"):
        yield "skipped: needs node"
        return
    process([*PRODUCT, "export", "--blind", "--n", 200, "-o", "tasks.jsonl"])
    loop = 'while read -r task; do "$@" <<< "$task"; done < tasks.jsonl'
    alone = process(["env", "-i", "bash", "-c", loop, "loop", shutil.which("node"), _EXAMPLE_SOLVER], 3)
    ours = process(
        [*PRODUCT, "run", "--n", 200, "--json", "-o", "out.json", "--", "node", _EXAMPLE_SOLVER], 3, codes=[0]
    )
    yield f"the whole of `run` adds {ours.seconds / alone.seconds - 1:.2f} of the example solver's time (target: 0.2)"


def corners() -> Iterator[str]:
    fresh, ours = (
        process(
            [*PRODUCT, "export", "--blind", "--suite", suite, "--difficulty", difficulty, "--n", n, "-o", "tasks.jsonl"]
        )
        for suite, difficulty, n in (("fresh-v1", "hard", 100), ("corners-v1", "medium", 300))
    )
    ratio = ours.seconds / fresh.seconds
    yield f"medium, n = 300: {ours.seconds:.1f} s, {ratio:.2f} of fresh-v1, hard, n = 100 (target: 0.2)"


def generation() -> Iterator[str]:
    for difficulty, n, target in (("hard", 100, 1.0), ("extreme", 26, 0.1)):
        chosen = ["--suite", "fresh-v1", "--difficulty", difficulty, "--n", n]
        ours = process([*PRODUCT, "export", "--blind", *chosen, "-o", "tasks.jsonl"])
        ratio = ours.seconds / yardstick(generate(n, suite="fresh-v1", difficulty=difficulty))
        busy = f"{ours.wall_seconds:.1f} s with {ours.seconds / ours.wall_seconds:.1f} of {cores()} cores busy"
        yield f"{difficulty}, n = {n}: {ratio:.3f} of the yardstick (target: {target}); {busy}"


def task_files() -> Iterator[str]:
    spec = _machine({"a": 0}, [{"when": {"a": 0}, "set": {"a": 1}}], {"a": 1}).spec
    exports, runs = [], []
    for size in (400, 4000):
        Path(f"models{size}").mkdir()
        for index in range(size):
            Path(f"models{size}/{index}.json").write_text(json.dumps(spec))
        invariants = {f"p{index}": {"forbid": {"a": 1}} for index in range(size)}
        Path("model.json").write_text(json.dumps(spec | {"invariants": invariants}))
        exports.append(
            process([*PRODUCT, "export", "--tasks", f"models{size}/*", "--format", "promela", "-o", "out"], 2)
        )
        runs.append(process([*PRODUCT, "run", "always-safe", "--tasks", "model.json"], 2))
    for what, (few, many) in (("model files", exports), ("invariants", runs)):
        yield f"400 -> 4,000 {what}: {many.seconds / few.seconds:.1f} times the time (target: 10)"
