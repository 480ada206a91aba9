"""Tasks from files: what `generate` and `export` write, bare rows, minicheck specs and circuits."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.hashing import content_hash
from ..basics.limits import SEARCH_STATES, TASKS
from ..basics.text import as_unicode, did_you_mean, listing, nearest, shorten, show
from ..basics.unreadable import KeyPath, Repeated
from ..documents.document import Document
from ..documents.json_text import load_json
from ..documents.read import read_document
from ..kinds.circuit.rows import circuit_path, circuit_task, is_circuit
from ..kinds.machine.evidence.proof import check_proof
from ..kinds.machine.evidence.replay import replay
from ..kinds.machine.model import Machine
from ..kinds.machine.search.packed import StateSpace
from ..kinds.machine.search.settle import Settled, settle
from ..kinds.machine.spec_check import Compiler, SpecProblem, oddities
from ..kinds.story.evidence.repair import check_repair
from ..kinds.story.model import Story
from ..kinds.story.rows import is_story, story_of
from ..suites import suite_of
from ..system.files import expand, read_bytes
from ..task import SHRUNK_PREFIX, Task, without_notes

_ROW_KEYS = {
    *("id", "shape", "difficulty", "seed", "spec", "property", "violated"),
    *("reachable_states", "counterexample_length", "trace", "proof"),
}
_MOST_WARNINGS = 20


class _Row(NamedTuple):
    values: dict[str, Any]
    document: Document
    path: KeyPath
    spec_path: KeyPath
    circuit: bytes | None = None  # if the file is one

    @property
    def is_circuit(self) -> bool:
        return "spec" not in self.values

    def error(self, message: str, *where: str | int) -> InputError:
        return InputError(f"{message}.", self.document.name, self.document.span((*self.path, *where)).line)


def load_tasks(patterns: Iterable[str]) -> tuple[list[Task], list[Notice]]:
    return read_tasks((path, read_bytes(path)) for path in expand(patterns))


def read_tasks(contents: Iterable[tuple[str, bytes]]) -> tuple[list[Task], list[Notice]]:
    rows: list[_Row] = []
    compiler = Compiler()
    for name, data in contents:
        found = list(_rows_of(name, data, compiler))
        if not found:
            raise InputError("it holds no tasks. Give rows with id, spec and property, or a minicheck spec.", name)
        rows += found
        if len(rows) > TASKS:
            raise InputError(f"it holds more than the limit of {TASKS:,} tasks.", name)
    labeller = _Labeller(compiler)
    tasks: dict[str, Task] = {}
    homes: dict[str, str] = {}
    for row in rows:
        task = labeller.task(row)
        home = homes.setdefault(task.id, row.document.name)
        if tasks.setdefault(task.id, task) is not task:
            where = "" if home == row.document.name else f", here and in {home}"
            raise row.error(f"the id {show(task.id)} is used twice{where}. Give each task its own")
    warnings = list(dict.fromkeys(labeller.warnings))
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [Notice("warning", f"{len(warnings) - _MOST_WARNINGS:,} more about the tasks.")]
    return list(tasks.values()), warnings


def content_hashes(contents: Iterable[tuple[str, bytes]]) -> dict[str, str]:
    """For each id in the files, a hash of what decides its answers. Nothing is searched."""
    compiler, found = Compiler(), {}
    machines: dict[int, str] = {}
    for row in (row for name, data in contents for row in _rows_of(name, data, compiler)):
        if row.is_circuit:
            found[str(row.values.get("id"))] = content_hash((row.circuit or b"").hex(), str(row.values.get("circuit")))
            continue
        machine = _compiled(row, compiler)
        if id(machine.spec) not in machines:
            machines[id(machine.spec)] = content_hash(without_notes(machine.spec) | {"name": "", "invariants": {}})
        condition = machine.spec["invariants"][machine.property_name]
        found[str(row.values.get("id"))] = content_hash(machines[id(machine.spec)], condition)
    return found


def _stem(name: str) -> str:
    return as_unicode(PurePath(name).stem)


def _rows_of(name: str, data: bytes, compiler: Compiler) -> Iterable[_Row]:
    if is_circuit(name, data):
        return [_Row({"id": _stem(name)}, Document(name, "", [], lambda _: []), (), (), data)]
    return _rows(read_document(data, name), compiler)


def _circuit(row: _Row, task_id: str, stated: bool | None) -> Task:
    name, data = row.document.name, row.circuit
    if data is None:
        if not isinstance(path := row.values["circuit"], str) or not path or "\0" in path:
            raise row.error(f'"circuit" is {show(path)}, but must be the path of an AIGER file', "circuit")
        if slip := next((key for key in row.values if key != "violated" and nearest(str(key), ["violated"])), None):
            raise row.error(f'{show(slip)} would be ignored. Write "violated"', slip)
        data = read_bytes(name := circuit_path(path, name))
    return circuit_task(task_id, name, data, stated, _text(row.values.get("shape")))


def _rows(document: Document, compiler: Compiler) -> Iterator[_Row]:
    items: list[tuple[KeyPath, Any]] = []
    for index, value in enumerate(document.values):
        path: KeyPath = (index,)
        if type(value) is dict and isinstance(value.get("tasks"), list):
            path, value = (index, "tasks"), value["tasks"]
        items += [((*path, at), item) for at, item in enumerate(value)] if isinstance(value, list) else [(path, value)]
    for path, item in items:
        row = _Row(item, document, path, (*path, "spec"))
        if isinstance(item, Repeated):
            raise row.error(f"{show(item.repeated_key)} is given twice", item.repeated_key)
        if isinstance(item, dict) and isinstance(item.get("spec"), str) and "prompt" in item:
            yield _from_pack(row)
        elif isinstance(item, dict) and item.keys() & {"spec", "circuit"}:
            yield row
        elif isinstance(item, dict) and item.keys() & {"fields", "transitions"}:
            row = row._replace(spec_path=path)
            _check(row, item, compiler)
            named = len(items) > 1 and isinstance(item.get("name"), str)
            model = item["name"] if named else _stem(document.name)
            for name in item["invariants"]:
                yield row._replace(values={"id": f"{model}_{name}", "spec": item, "property": name})
        elif isinstance(item, dict) and "text" in item and is_story(item):
            raise row.error("this row is blind, so no answer can be checked against it. Export it without --blind")
        else:
            raise row.error(f"expected a task (id, spec, property) or a minicheck spec, but found {show(item)}")


def _from_pack(row: _Row) -> _Row:
    """There, whatever is nested is JSON text. The answer's evidence spares a search."""
    values = {key: value for key, value in row.values.items() if key not in ("prompt", "require_proofs")}
    for key in ("spec", "answer", "keep"):
        try:
            values[key] = (
                load_json(values[key]) if values.get(key) and isinstance(values[key], str) else values.get(key)
            )
        except ValueError:
            raise row.error(f'"{key}" is text, but not JSON', key) from None
    answer = values["answer"] if isinstance(values["answer"], dict) else {}
    return row._replace(values=values | {key: answer[key] for key in ("trace", "proof") if key in answer})


def _check(row: _Row, spec: Any, compiler: Compiler) -> None:
    try:
        compiler.check(spec)
    except SpecProblem as problem:
        raise InputError(
            f"{problem}.", row.document.name, row.document.span(row.spec_path + problem.where).line
        ) from None


def _compiled(row: _Row, compiler: Compiler) -> Machine:
    spec, name = row.values["spec"], row.values.get("property")
    _check(row, spec, compiler)
    invariants = spec["invariants"]
    if name is None and len(invariants) == 1:
        name = next(iter(invariants))
    if not isinstance(name, str) or name not in invariants:
        known = did_you_mean(name, invariants) or f" ({listing(map(shorten, invariants))})"
        raise row.error(f'"property" is {show(name)}, but must name an invariant of the spec{known}', "property")
    return compiler.machine(spec, name)


class _Labeller:
    """Identical machines are compiled and searched once."""

    def __init__(self, compiler: Compiler) -> None:
        self.warnings: list[Notice] = []
        self._compiler = compiler
        self._searched_specs: set[int] = set()
        self._examined: set[Machine] = set()
        self._settled: dict[Machine, Settled] = {}

    def task(self, row: _Row) -> Task:
        values = row.values
        task_id, stated = values.get("id"), values.get("violated")
        if type(task_id) not in (str, int) or task_id in ("", "id", "_meta", "violated", "reply", "spec"):
            raise row.error(f'a task needs an "id" of its own, but it is {show(task_id)}', "id")
        if stated is not None and not isinstance(stated, bool):
            raise row.error(f'"violated" is {show(stated)}. Make it true or false, or leave it out', "violated")
        if row.is_circuit:
            return _circuit(row, str(task_id), stated)
        machine = self._machine(row)
        from_evidence = self._from_evidence(row, machine)
        violated, trace, states, obstacle = from_evidence or self._search(row, machine)
        if violated is None:
            fix = "Bound the model, or give it as a row (id, spec, property) with a `trace` or `proof`"
            raise row.error(f"task {shorten(str(task_id))} can't be settled, because {obstacle}. {fix}")
        if stated is not None and stated != violated:
            words = {True: "violated", False: "safe"}
            message = f"task {shorten(str(task_id))} is labelled {words[stated]}, but it is {words[violated]}"
            raise row.error(f"{message}. Correct the label, or leave it out", "violated")
        shape = _text(values.get("shape")) or _text(machine.spec.get("name")) or "custom"
        seed = values.get("seed") if isinstance(values.get("seed"), int | str) else None
        task = Task(
            *(str(task_id), shape, _text(values.get("difficulty")) or "custom", seed),
            *(machine.spec, machine.property_name, violated, states or None),
            counterexample=trace,
            counterexample_length=len(trace) - 1 if trace else None,
            meta={key: item for key, item in values.items() if key not in _ROW_KEYS and isinstance(item, str | int)},
            proof=values.get("proof") if from_evidence and not violated else None,
            row_has_evidence=from_evidence is not None,
        )
        task.machine = machine
        if is_story(values):
            _add_story(task, row)
        return task

    def _warn(self, row: _Row, path: KeyPath, message: str) -> None:
        name = row.document.name
        self.warnings.append(Notice("warning", f"{name}, line {row.document.span(path).line}: {message}.", name))

    def _machine(self, row: _Row) -> Machine:
        machine = _compiled(row, self._compiler)
        if machine not in self._examined:
            self._examined.add(machine)
            for where, message in oddities(machine) if _is_users_own(row) else ():
                self._warn(row, row.spec_path + where, message)
        return machine

    def _from_evidence(self, row: _Row, machine: Machine) -> Settled | None:
        for key, checker in (("trace", replay), ("proof", check_proof)):
            check = checker(machine, row.values.get(key))
            if check.valid:
                return Settled(key == "trace", machine.named_steps(check.steps) or None, 0)
            if check.status != "missing":
                self._warn(row, (*row.path, key), f"this {key} doesn't check, so a search decides: {check.reason}")
        return None

    def _search(self, row: _Row, machine: Machine) -> Settled:
        if machine not in self._settled:
            self._settled[machine] = found = settle(machine)
            if found.violated is not None and found.reachable_states < SEARCH_STATES // 10 and _is_users_own(row):
                self._warn_of_idle_rules(row, machine)
        return self._settled[machine]

    def _warn_of_idle_rules(self, row: _Row, machine: Machine) -> None:
        if id(machine.spec) in self._searched_specs:  # the property makes no difference
            return
        self._searched_specs.add(id(machine.spec))
        space = StateSpace(machine, SEARCH_STATES // 10)
        if not space.exhaustive:
            return
        fired = {rule for state in map(space.packed.unpack, space.states) for rule, _ in machine.successors(state)}
        for index, rule in enumerate(machine.rules):
            if rule not in fired and all(value in machine.codes[field] for field, value in rule.guards):
                message = f"rule {shorten(rule.label)} can never fire: no reachable state meets its guard"
                self._warn(row, (*row.spec_path, "transitions", index), message)


def _add_story(task: Task, row: _Row) -> None:
    try:
        task.story = story_of(row.values, task.machine)
    except ValueError as error:
        raise row.error(str(error)) from None
    task.meta = {key: value for key, value in task.meta.items() if key not in Story._fields}
    if task.story.keep:
        answer = row.values.get("answer")
        task.repaired = answer.get("spec") if isinstance(answer, dict) else None
        if not (check := check_repair(task.machine, task.story.keep, task.repaired)).valid:
            raise row.error(f'its "answer" must be a repair that earns credit, but {check.reason}', "answer")


def _is_users_own(row: _Row) -> bool:
    """Generated tasks have idle rules by design, and nobody can act on a warning about them."""
    task_id = str(row.values.get("id"))
    return suite_of(task_id) is None and not task_id.startswith(SHRUNK_PREFIX)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
