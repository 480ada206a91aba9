"""A design with one part's rules left out, and the contract that any rules in their place must meet."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...kinds.machine.model import Machine
from ...kinds.story.evidence.completion import check_completion
from .design import Design, Step, name_of, spec_of
from .recipes import recipes
from .views import hazard_lines, rule_line


class Hole(NamedTuple):
    design: Design  # the whole one
    part: str

    @property
    def watched(self) -> set[str]:
        """Things that a requirement names. They record what really happens, so their updates are fixed."""
        return {name for each in self.design.requirements for name in each.forbidden if name in self.design.shared}

    @property
    def steps(self) -> list[Step]:
        return [step for step in self.design.steps if step.actor == self.part]

    def protocols(self) -> Iterator[list[str]]:
        """The things of each protocol that the part uses, less the watched ones."""
        used = {name for step in self.steps for name in (*step.when, *step.then)} - self.watched
        for requirement in self.design.requirements:
            if used.intersection(requirement.things):
                yield [name for name in requirement.things if name not in self.watched]

    def spec_with(self, steps: list[Step]) -> dict[str, Any]:
        """With these in place of the part's own, which they match one for one."""
        given = iter(steps)
        whole = tuple(next(given) if step.actor == self.part else step for step in self.design.steps)
        return self._spec(whole)

    def spec(self) -> dict[str, Any]:
        return self._spec(tuple(step for step in self.design.steps if step.actor != self.part))

    def _spec(self, steps: tuple[Step, ...]) -> dict[str, Any]:
        return spec_of(self.design._replace(steps=steps), self.design.requirements[0])

    def contract(self) -> dict[str, Any]:
        watched, written = self.watched, {name for step in self.steps for name in step.then}
        outlines = (
            step._replace(when={}, then={name: value for name, value in step.then.items() if name in watched})
            for step in self.steps
        )
        things = [name for own in self.protocols() for name in own]
        return {
            "part": name_of(self.part),
            "steps": self._spec(tuple(outlines))["transitions"],
            "reads": sorted(map(name_of, things)),
            "writes": sorted(name_of(name) for name in things if name in written),
            "hazards": [
                {name_of(name): name_of(value) for name, value in each.forbidden.items()}
                for each in self.design.requirements[1:]
            ],
        }

    def is_worth_asking(self) -> bool:
        """The part's own steps meet the contract, and in some protocol no recipe can take their place."""
        holed, contract = Machine(self.spec(), name_of(self.design.requirements[0].name)), self.contract()

        def works(steps: list[Step]) -> bool:
            return check_completion(holed, contract, self.spec_with(steps)).valid

        is_easy = all(any(map(works, recipes(self.design, self.part, things))) for things in self.protocols())
        return not is_easy and works(self.steps)


def contract_terms(contract: Mapping[str, Any]) -> Iterator[str]:
    yield f"The rules of {contract['part']} are missing. Its events, in outline:"
    yield from map(rule_line, contract["steps"])
    yield f"Besides its own stage, it may read: {', '.join(contract['reads'])}"
    yield f"Besides what the outlines set, it may write: {', '.join(contract['writes']) or 'nothing'}"
    yield from hazard_lines(contract)
