"""The `classic` suite: the tasks of specforge 0.1.0. FROZEN: nothing here may change what a seed gives."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import minicheck

from ..basics.hashing import content_hash
from ..kinds.machine.evidence.replay import replay
from ..kinds.machine.model import Machine
from . import CLASSIC
from .generator import Generator, Request
from .public_task import PublicTask as Task

DIFFICULTIES = {
    "easy": {"components": 2, "extra_fields": 0, "bound": 4},
    "medium": {"components": 3, "extra_fields": 1, "bound": 6},
    "hard": {"components": 4, "extra_fields": 2, "bound": 8},
}
_CANDIDATES_PER_TASK = 200
_MOST_STATES = 200_000

Meta = dict[str, Any]
Size = dict[str, int]


class _Body(NamedTuple):
    fields: list[str]
    rules: list[dict[str, Any]]
    property_name: str
    forbidden: dict[str, int]


def _rule(label: str, when: dict[str, int], update: dict[str, Any]) -> dict[str, Any]:
    return {"label": label, "when": when, "set": update}


def _turns(members: list[str], shared: str, verbs: tuple[str, str], guarded: bool) -> list[dict[str, Any]]:
    rules = []
    for index, member in enumerate(members):
        rules.append(
            _rule(f"{verbs[0]}{index}", {member: 0} | ({shared: 0} if guarded else {}), {member: 1, shared: 1})
        )
        rules.append(_rule(f"{verbs[1]}{index}", {member: 1}, {member: 0, shared: 0}))
    return rules


def _mutual_exclusion(meta: Meta, size: Size) -> _Body:
    processes = [f"p{index}" for index in range(size["components"])]
    rules = _turns(processes, "lock", ("enter", "exit"), meta["guarded"])
    return _Body([*processes, "lock"], rules, "at_most_one_in", {"p0": 1, "p1": 1})


def _bounded_retry(meta: Meta, size: Size) -> _Body:
    if meta["capped"]:
        rules = [_rule(f"attempt{k}", {"done": 0, "tries": k}, {"tries": {"incr": 1}}) for k in range(meta["limit"])]
    else:
        rules = [_rule("attempt", {"done": 0}, {"tries": {"incr": 1}})]
    rules.append(_rule("succeed", {"done": 0}, {"done": 1}))
    return _Body(["tries", "done"], rules, "within_limit", {"tries": meta["limit"] + 1})


def _handshake(meta: Meta, size: Size) -> _Body:
    rules = [
        _rule("send_req", {"req": 0}, {"req": 1}),
        _rule("send_resp", {"req": 1, "resp": 0}, {"resp": 1}),
        _rule("install", {"resp": 1} if meta["ordered"] else {}, {"installed": 1}),
    ]
    return _Body(["req", "resp", "installed"], rules, "no_premature_install", {"installed": 1, "resp": 0})


def _sequence_window(meta: Meta, size: Size) -> _Body:
    if meta["checked"]:
        rules = [_rule(f"send{k}", {"seq": k}, {"seq": {"incr": 1}}) for k in range(meta["width"])]
    else:
        rules = [{"label": "send", "set": {"seq": {"incr": 1}}}]
    rules.append(_rule("ack", {"acked": 0}, {"acked": 1}))
    return _Body(["seq", "acked"], rules, "within_window", {"seq": meta["width"] + 1})


def _resource_pool(meta: Meta, size: Size) -> _Body:
    clients = [f"c{index}" for index in range(size["components"])]
    rules = _turns(clients, "held", ("acquire", "release"), meta["guarded"])
    return _Body(["held", *clients], rules, "pool_not_oversubscribed", {"c0": 1, "c1": 1})


_BODIES: dict[str, Callable[[Meta, Size], _Body]] = {
    "mutual_exclusion": _mutual_exclusion,
    "bounded_retry": _bounded_retry,
    "handshake": _handshake,
    "sequence_window": _sequence_window,
    "resource_pool": _resource_pool,
}
SHAPES = tuple(_BODIES)


def _draw(shape: str, stream: random.Random, size: Size) -> Meta:
    if shape == "mutual_exclusion":
        return {"guarded": stream.random() < 0.5, "components": size["components"]}
    if shape == "bounded_retry":
        return {"limit": stream.randint(2, max(3, size["bound"] - 1)), "capped": stream.random() < 0.5}
    if shape == "handshake":
        return {"ordered": stream.random() < 0.5}
    if shape == "sequence_window":
        return {"width": stream.randint(2, max(3, size["bound"] - 2)), "checked": stream.random() < 0.5}
    return {"size": stream.randint(1, max(2, size["components"])), "guarded": stream.random() < 0.5}


def _machine(shape: str, meta: Meta, size: Size) -> Machine:
    body = _BODIES[shape](meta, size)
    extras = [f"aux{index}" for index in range(size["extra_fields"])]
    spec = {
        "name": shape,
        "fields": body.fields + extras,
        "initial": dict.fromkeys(body.fields + extras, 0),
        "transitions": body.rules + [_rule(f"{name}_set", {name: 0}, {name: 1}) for name in extras],
        "invariants": {body.property_name: {"forbid": body.forbidden}},
    }
    return Machine(spec, body.property_name)


class _Searched(NamedTuple):
    violated: bool | None
    counterexample: list[dict[str, Any]] | None
    reachable_states: int


def _search(machine: Machine) -> _Searched:
    """minicheck's, which defines this suite's labels. Only a definite answer is believed."""
    search = minicheck.check_safety(minicheck.protocol_from_spec(machine.spec), _MOST_STATES)
    found, states = search["properties"][machine.property_name], search["reachable_states"]
    if found["holds"] is False and replay(machine, found["counterexample"]).valid:
        return _Searched(True, found["counterexample"], states)
    return _Searched(False if found["holds"] is True and search["exhaustive"] else None, None, states)


class Candidates:
    """Identical machines are built and searched once, and their tasks share the result."""

    def __init__(self, difficulty: str, shapes: Iterable[str]) -> None:
        if difficulty not in DIFFICULTIES:
            raise ValueError(f"unknown difficulty {difficulty!r}; choose from {', '.join(DIFFICULTIES)}")
        check_shapes(shapes)
        self._difficulty = difficulty
        self._known: dict[tuple[Any, ...], tuple[Machine, _Searched]] = {}

    def make(self, seed: int, shape: str | None) -> Task | None:
        size, stream = DIFFICULTIES[self._difficulty], random.Random(seed)
        shape = shape or stream.choice(SHAPES)
        meta = _draw(shape, stream, size)
        key = (shape, *meta.values())
        if key not in self._known:
            machine = _machine(shape, meta, size)
            self._known[key] = machine, _search(machine)
        machine, (violated, trace, states) = self._known[key]
        if violated is None:
            return None
        name, steps = f"{shape}_{self._difficulty}_{seed}", len(trace) - 1 if trace else None
        spec, property_name = machine.spec, machine.property_name
        task = Task(name, shape, self._difficulty, seed, spec, property_name, violated, states, trace, steps, meta)
        task.machine = machine
        return task


def check_shapes(shapes: Iterable[str]) -> None:
    for shape in shapes:
        if shape not in SHAPES:
            raise ValueError(f"unknown shape {shape!r}; choose from {', '.join(SHAPES)}")


class Classic(Generator):
    def generate(self, request: Request) -> list[Task]:
        n, seed, shapes, balance = request.n, int(request.seed), request.shapes or SHAPES, request.balance
        candidates = Candidates(request.difficulty, shapes)
        room = {True: n // 2, False: n - n // 2}
        tasks: list[Task] = []
        for attempt in range(_CANDIDATES_PER_TASK * n):
            task = candidates.make(seed + attempt, shapes[(attempt + 1) % len(shapes)])
            if task is not None and (not balance or room[task.is_violated]):
                room[task.is_violated] -= 1
                tasks.append(task)
                if len(tasks) == n:
                    break
        return tasks

    def sizes(self) -> dict[str, Size]:
        return DIFFICULTIES

    def endless(self, request: Request) -> Iterator[Task]:
        while True:
            tasks = self.generate(request)
            yield from sorted(tasks, key=lambda task: content_hash(task.id))
            request = request._replace(seed=max(int(task.seed or 0) for task in tasks) + 1)

    def unrelated(self, request: Request) -> Request:
        """Neighbouring seeds share their ids too, so the table comes from a distant one."""
        return request._replace(n=max(request.n, 1000), seed=int(request.seed) + 10**9)

    def from_id(self, task_id: str) -> Task | None:
        parts = re.fullmatch(CLASSIC.ids, task_id)
        task = Candidates(parts[2], ()).make(int(parts[3]), parts[1]) if parts else None
        return task if task and task.id == task_id else None

    def likely_request(self, ids: Sequence[str]) -> Request | None:
        found = [(int(parts[3]), parts[2]) for task_id in ids if (parts := re.fullmatch(CLASSIC.ids, task_id))]
        return Request(len(ids), *min(found)) if len(found) == len(ids) else None
