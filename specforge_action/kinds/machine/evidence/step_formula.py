"""SMT-LIB text that asks for a state outside every excluded cube, and inside a cube that leads somewhere excluded.

A field's values fall into classes that no cube tells apart, and exactly one class of each field is true. Only
numbers of our own enter the text, never a user's names or values.
"""

from collections.abc import Callable

from ..model import Machine, State
from .cubes import Cube, whole_domain


class StepFormula:
    def __init__(self, machine: Machine, excluded: list[Cube], escaping: list[Cube]) -> None:
        self._machine = machine
        self._tests: list[dict[int, str]] = [{} for _ in machine.fields]
        claims = [f"(assert (not {self._any(excluded)}))", f"(assert {self._any(escaping)})"]
        self._classes = [self._split(field) for field in range(len(machine.fields))]
        self.text = "\n".join(
            [*(line for field in range(len(machine.fields)) for line in self._declare(field)), *claims]
        )

    def _any(self, cubes: list[Cube]) -> str:
        return f"(or false {' '.join(map(self._all, cubes))})"

    def _all(self, cube: Cube) -> str:
        tests = self._tests
        names = [tests[field].setdefault(mask, f"in{field}_{len(tests[field])}") for field, mask in cube.items()]
        return f"(and true {' '.join(names)})"

    def _split(self, field: int) -> dict[str, int]:
        classes = [whole_domain(self._machine, field)]
        for mask in self._tests[field]:
            classes = [half for whole in classes for half in (whole & mask, whole & ~mask) if half]
        return {f"is{field}_{index}": mask for index, mask in enumerate(classes)}

    def _declare(self, field: int) -> list[str]:
        classes = self._classes[field]
        lines = [f"(declare-const {name} Bool)" for name in classes]
        lines.append(f"(assert (or {' '.join(classes)})) (assert ((_ at-most 1) {' '.join(classes)}))")
        for mask, test in self._tests[field].items():
            members = " ".join(name for name, values in classes.items() if values & mask)
            lines.append(f"(define-fun {test} () Bool (or false {members}))")
        return lines

    def state(self, is_true: Callable[[str], bool]) -> State:
        """A state from a model. Of a class's values it takes the initial one or the shortest, which read best."""
        machine, values = self._machine, []
        for field, classes in enumerate(self._classes):
            mask = next(mask for name, mask in classes.items() if is_true(name))
            options = [value for value, code in machine.codes[field].items() if mask >> code & 1]
            start = machine.initial[field]
            values.append(start if start in options else min(options, key=lambda value: (len(str(value)), str(value))))
        return tuple(values)
