"""Random machines, an oracle that shares no code with the product, and a server for stand-ins."""

import hashlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

import minicheck
import pytest

from specforge_action.kinds.machine.kind import MACHINE
from specforge_action.kinds.machine.model import Machine
from specforge_action.scoring.assess import ScoringPolicy, score_submission
from specforge_action.solvers.adapters.aiger_command import AigerCommand, read_entry
from specforge_action.solvers.programs.finished import Finished, LeftFile
from specforge_action.submission.reader import Submission
from specforge_action.task import TaskSet

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "specforge_action"]
needs_shared = pytest.mark.skipif(not (SHARED / "contract.md").exists(), reason="the recorded files are not here")
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def needs(program):
    missing = not shutil.which(program) and not os.environ.get("SPECFORGE_TEST_ALL_TOOLS")
    return pytest.mark.skipif(missing, reason=f"{program} is not installed")


def save(answers, name="submission.json", indent=None):
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value, indent=indent)}" for key, value in answers.items())
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("{\n" + lines + "\n}\n")
    return name


def fabricate(tasks):
    """Right verdicts, with traces that stop in the initial state."""
    return {task.id: {"violated": task.is_violated, "trace": [task.spec["initial"]]} for task in tasks}


def without(answers, *ids):
    return answers | dict.fromkeys(ids, {"violated": "unknown"})  # noqa: RUF024


def spec_of(initial, rules, **condition):
    transitions = [{"label": label, "when": when, "set": update} for label, when, update in rules]
    return {"fields": list(initial), "initial": initial, "transitions": transitions, "invariants": {"p": condition}}


def machine_of(initial, rules, **condition):
    return Machine(spec_of(initial, rules, **condition), "p")


def mutex(guarded=True):
    rules = []
    for i in (0, 1):
        rules.append((f"enter{i}", {f"p{i}": 0} | ({"lock": 0} if guarded else {}), {f"p{i}": 1, "lock": 1}))
        rules.append((f"exit{i}", {f"p{i}": 1}, {f"p{i}": 0, "lock": 0}))
    return machine_of({"p0": 0, "p1": 0, "lock": 0}, rules, forbid={"p0": 1, "p1": 1})


def random_spec(rng):
    """The whole spec language, with at most one counter, so that every state can be listed."""
    kinds = [[0, 1], [-2, 0, 11], [True, False], ["on", "off", None], [0, 1, 2, 3]]
    names = rng.sample(["timeout", "len", "a b", "a-b", "init", "Next", "x"], rng.randint(1, 3))
    values = {name: rng.choice(kinds) for name in names}
    counter = rng.choice([None, names[0]])
    if counter:
        values[counter] = rng.choice([[0, 1, 2, -1], [62, 63, 64, 60], [-64, -63, -61], [0, 1, 2, None, "idle"]])

    def some(least):
        return {name: rng.choice(values[name]) for name in rng.sample(names, rng.randint(least, len(names)))}

    transitions = []
    for index in range(rng.randint(1, 5)):
        rule = {"set": some(1)}
        if counter in rule["set"] and rng.random() < 0.7:
            rule["set"][counter] = {rng.choice(["incr", "decr"]): rng.choice([1, 1, 2, 3, -1, 0, 40, 200])}
        if rng.random() < 0.9:
            rule["when"] = some(rng.random() < 0.9)
        if rng.random() < 0.8:
            rule["label"] = rng.choice([f"r{index}", f"r{index}", "same", "x"])
        transitions.append(rule)
    initial = some(len(names))
    condition = {"forbid": some(1)} if rng.random() < 0.7 else {"require": {names[-1]: initial[names[-1]]}}
    return {"fields": names, "initial": initial, "transitions": transitions, "invariants": {"p": condition}}


class Oracle:
    """minicheck's own relation, with a bound so wide that we can see a step leave ours."""

    def __init__(self, spec):
        self.spec, self.fields = spec, spec["fields"]
        self.protocol = minicheck.protocol_from_spec(spec, int_bound=10**6)
        self.initial = self.protocol.initial
        self.steps = self.protocol.transitions

    def bad(self, state):
        return not self.protocol.invariants["p"](self.protocol.d(state))

    @staticmethod
    def outside(state):
        return any(type(value) is int and abs(value) > 64 for value in state)

    def domain(self, name):
        updates = [rule["set"][name] for rule in self.spec["transitions"] if name in rule["set"]]
        counted = range(-64, 65) if any(isinstance(update, dict) for update in updates) else ()
        return list(
            dict.fromkeys([self.spec["initial"][name], *(u for u in updates if not isinstance(u, dict)), *counted])
        )

    def every_state(self):
        return itertools.product(*map(self.domain, self.fields))

    def reachable(self):
        """Within the bound; and whether any step leaves it."""
        found, escapes = {self.initial: None}, False
        queue = [self.initial]
        for state in queue:
            for _, after in self.steps(state):
                escapes |= self.outside(after)
                if after not in found and not self.outside(after):
                    found[after] = None
                    queue.append(after)
        return queue, escapes

    def verdict(self):
        states, escapes = self.reachable()
        return True if any(map(self.bad, states)) else None if escapes else False


class Request(NamedTuple):
    method: str
    path: str
    headers: Any
    json: Any


class Server:
    """On loopback. `respond` gives (status, body[, headers]), or None to drop the connection."""

    def __init__(self, respond):
        self.requests = requests = []

        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                data = self.rfile.read(int(self.headers.get("content-length", 0)))
                requests.append(request := Request(self.command, self.path, self.headers, json.loads(data or "null")))
                if (reply := respond(request)) is None:
                    return
                status, body, headers = (*reply, {})[:3]
                kind = "application/vnd.github.raw+json" if isinstance(body, bytes) else "application/json"
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PATCH = handle_any

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def score_entries(tasks, answers):
    """Answers to other tasks are dropped."""
    own = {task.id: answers[task.id] for task in tasks if task.id in answers}
    return score_submission(Submission.of(own), TaskSet([task.frozen() for task in tasks], ""), ScoringPolicy()).score


def save_lines(answers, name, *more):
    Path(name).write_text(
        "".join(json.dumps(row) + "\n" for row in [*({"id": i, **a} for i, a in answers.items()), *more])
    )
    return name


def violations(answers):
    return {task_id: answer for task_id, answer in answers.items() if answer["violated"] is True}


def pin(tasks):
    """What a released suite promises: all but which trace or proof it ships, and the wording of a hint."""

    def meta(task):
        return {key: value for key, value in task.meta.items() if key != "suggests"}

    rows = [[t.blind(), t.is_violated, t.shape, t.reachable_states, t.counterexample_length, meta(t)] for t in tasks]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:24]


def git(*arguments, folder="."):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"]
    done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.rstrip("\n")


def commit(folder="."):
    if not Path(folder, ".git").exists():
        git("init", "-qb", "main", folder=folder)
    git("add", "-A", folder=folder)
    git("commit", "-qm", "change", "--allow-empty", folder=folder)
    return git("rev-parse", "HEAD", folder=folder)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_dead(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


SOLVER = f"{sys.executable} -IS solver.py"
SKIPS_COUNTING = "rules = [rule for rule in rules if not any(isinstance(v, dict) for v in rule['set'].values())]"


def write_solver(bug="", name="solver.py"):
    Path(name).write_text((ROOT / "tests/pipeline/solver.py").read_text().replace("\n# bug\n", f"\n{bug}\n"))


def read_result(model, stdout, texts, kind=MACHINE):
    """The entry for what an AIGER checker printed, and left in files."""
    files = {str(number): LeftFile(text.encode()) for number, text in enumerate(texts)}
    return read_entry(Finished(stdout, files=files), kind.translate(model, AigerCommand.reads, "model"))
