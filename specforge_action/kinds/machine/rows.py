"""Machines in task files: rows with a spec, a pack's rows, and bare minicheck specs. Each gets a checked label."""

from collections.abc import Collection
from typing import Any

from ...basics.errors import InputError
from ...basics.hashing import content_hash
from ...basics.limits import SEARCH_STATES
from ...basics.text import did_you_mean, listing, shorten, show
from ...basics.unreadable import KeyPath
from ..key import Key
from ..rows import COMMON_KEYS, Reading, Row, RowReader
from .evidence.proof import check_proof
from .evidence.replay import replay
from .key import Evidence
from .model import Machine, without_notes
from .search.packed import StateSpace
from .search.settle import Settled, settle
from .spec_check import Compiler, SpecProblem, oddities

_ROW_KEYS = {*COMMON_KEYS, "spec", "property", "reachable_states", "counterexample_length", "trace", "proof"}
_STATES_FOR_WARNINGS = SEARCH_STATES // 10


class MachineReader(RowReader):
    """Identical machines are compiled and searched once."""

    def __init__(self) -> None:
        super().__init__()
        self._compiler = Compiler()
        self._searched_specs: set[int] = set()
        self._examined: set[Machine] = set()
        self._settled: dict[Machine, Settled] = {}
        self._hashes: dict[int, str] = {}

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        values = item.values
        if "spec" in values:
            row = item._replace(model_path=(*item.path, "spec"))
            return [_from_pack(row) if isinstance(values["spec"], str) and "prompt" in values else row]
        if "circuit" in values or values.keys().isdisjoint(("fields", "transitions")):
            return None
        row = item._replace(model_path=item.path)
        _check(row, values, self._compiler)
        prefix = values["name"] if not is_alone and isinstance(values.get("name"), str) else row.stem
        return [
            row._replace(values={"id": f"{prefix}_{name}", "spec": values, "property": name})
            for name in values["invariants"]
        ]

    def read(self, row: Row, stated: bool | None) -> Reading:
        values, machine = row.values, self._machine(row)
        from_evidence = self._from_evidence(row, machine)
        found = from_evidence or self._search(row, machine)
        violated, trace, task = found.violated, found.counterexample, f"task {shorten(str(values['id']))}"
        if violated is None:
            fix = "Bound the model, or give it as a row (id, spec, property) with a `trace` or `proof`"
            raise row.error(f"{task} can't be settled, because {found.obstacle}. {fix}")
        if stated is not None and stated != violated:
            raise row.wrong_label(violated)
        proof = values.get("proof") if from_evidence and not violated else None
        evidence = Evidence(trace, proof, is_in_row=from_evidence is not None)
        key = Key(violated, "checked", evidence, found.reachable_states or None, len(trace) - 1 if trace else None)
        name = machine.spec.get("name")
        return Reading(machine, key, name if name and isinstance(name, str) else "custom", row.notes(_ROW_KEYS))

    def content_hash(self, row: Row) -> str:
        machine = _compiled(row, self._compiler)
        spec = machine.spec
        if id(spec) not in self._hashes:
            self._hashes[id(spec)] = content_hash(without_notes(spec) | {"name": "", "invariants": {}})
        return content_hash(self._hashes[id(spec)], spec["invariants"][machine.property_name])

    def _warn(self, row: Row, path: KeyPath, message: str) -> None:
        self.warnings.append(row.warning(message, path))

    def _machine(self, row: Row) -> Machine:
        machine = _compiled(row, self._compiler)
        if machine not in self._examined:
            self._examined.add(machine)
            if not row.is_generated:
                for where, message in oddities(machine):
                    self._warn(row, row.model_path + where, message)
        return machine

    def _from_evidence(self, row: Row, machine: Machine) -> Settled | None:
        for key, checker in (("trace", replay), ("proof", check_proof)):
            check = checker(machine, row.values.get(key))
            if check.valid:
                return Settled(key == "trace", machine.named_steps(check.steps) or None, 0)
            if check.status != "missing":
                self._warn(row, (*row.path, key), f"this {key} doesn't check, so a search decides: {check.reason}")
        return None

    def _search(self, row: Row, machine: Machine) -> Settled:
        if machine not in self._settled:
            self._settled[machine] = found = settle(machine)
            if found.violated is not None and found.reachable_states < _STATES_FOR_WARNINGS and not row.is_generated:
                self._warn_of_idle_rules(row, machine)
        return self._settled[machine]

    def _warn_of_idle_rules(self, row: Row, machine: Machine) -> None:
        if id(machine.spec) in self._searched_specs:  # the property makes no difference
            return
        self._searched_specs.add(id(machine.spec))
        space = StateSpace(machine, _STATES_FOR_WARNINGS)
        if not space.exhaustive:
            return
        fired = {rule for state in map(space.packed.unpack, space.states) for rule, _ in machine.successors(state)}
        for index, rule in enumerate(machine.rules):
            if rule not in fired and all(value in machine.codes[field] for field, value in rule.guards):
                message = f"rule {shorten(rule.label)} can never fire: no reachable state meets its guard"
                self._warn(row, (*row.model_path, "transitions", index), message)


def _from_pack(row: Row) -> Row:
    """There, whatever is nested is JSON text. The answer's evidence spares a search."""
    values = {key: value for key, value in row.values.items() if key != "prompt" and (value or key != "require_proofs")}
    for key in ("spec", "answer", "keep"):
        values[key] = row.nested(key)
        if isinstance(values[key], str):
            raise row.error(f'"{key}" is text, but not JSON', key)
    answer = values["answer"] if isinstance(values["answer"], dict) else {}
    return row._replace(values=values | {key: answer[key] for key in ("trace", "proof") if key in answer})


def _check(row: Row, spec: Any, compiler: Compiler) -> None:
    try:
        compiler.check(spec)
    except SpecProblem as problem:
        raise InputError(
            f"{problem}.", row.document.name, row.document.span(row.model_path + problem.where).line
        ) from None


def _compiled(row: Row, compiler: Compiler) -> Machine:
    spec = row.values["spec"]
    _check(row, spec, compiler)
    return compiler.machine(spec, property_of(row, spec["invariants"]))


def property_of(row: Row, invariants: Collection[str]) -> str:
    name = row.values.get("property")
    if name is None and len(invariants) == 1:
        name = next(iter(invariants))
    if not isinstance(name, str) or name not in invariants:
        known = did_you_mean(name, invariants) or f" ({listing(map(shorten, invariants))})"
        found = "missing" if name is None else show(name)
        raise row.error(f'"property" is {found}, but must name an invariant of the spec{known}', "property")
    return name
