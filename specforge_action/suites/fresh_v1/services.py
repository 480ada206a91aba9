"""Makes a machine too large to search, without losing its label.

A service is a protocol that can always get back to any of its states. Rules of the core, and of earlier services,
wait for it, and nothing else writes its fields. More guards can't make a safe core unsafe, so its proof stands. A
counterexample stands too: before each step that waits, the service is run to where it is needed.
"""

from collections import deque
from collections.abc import Iterator

from ..stream import Stream
from .closure import closure
from .compose import Composition, Drawn, draw_part
from .model import Draft

_SCALES = (1, 2)
_STATES = (16, 120)
_WAITING_SHARE = 0.8
_CHAIN_GATES = 4


class Service:
    def __init__(self, drawn: Drawn) -> None:
        self.drawn = drawn
        self.packed = drawn.space.packed
        self.steps = {state: self.packed.steps(state) for state in drawn.space.states}
        self.state = self.packed.initial

    def always_recovers(self) -> bool:
        recovering = {self.packed.initial}
        while more := [
            state
            for state, steps in self.steps.items()
            if state not in recovering and any(after in recovering for _, after in steps)
        ]:
            recovering.update(more)
        return len(recovering) == len(self.steps)

    def run_to(self, name: str, value: int) -> list[Draft]:
        field = self.packed.machine.position[name]
        paths: dict[int, list[Draft]] = {self.state: []}
        queue = deque(paths)
        while self.packed.terms(queue[0], [field]) != ((field, value),):
            state = queue.popleft()
            for number, after in self.steps[state]:
                if after not in paths:
                    paths[after] = [*paths[state], self.drawn.part.rules[number]]
                    queue.append(after)
        self.state = queue[0]
        return paths[self.state]


class Services:
    def __init__(self, stream: Stream, core: Composition, number: int) -> None:
        self.services: list[Service] = []
        while len(self.services) < number:
            drawn = draw_part(stream, _SCALES, core.parts + [each.drawn.part for each in self.services], named=True)
            fits = drawn is not None and _STATES[0] <= len(drawn.space.states) <= _STATES[1]
            if drawn is not None and fits and (service := Service(drawn)).always_recovers():
                self.services.append(service)
        self.parts = [service.drawn.part for service in self.services]
        self._waits: dict[str, tuple[Service, str, int]] = {}
        for rule in core.rules:
            if rule.when and stream.chance(_WAITING_SHARE):
                self._wait(stream, rule, stream.pick(self.services))
        for index, service in enumerate(self.services[:-1]):
            for rule in stream.sample(service.drawn.live_rules, _CHAIN_GATES):
                self._wait(stream, rule, stream.pick(self.services[index + 1 :]))

    def _wait(self, stream: Stream, rule: Draft, service: Service) -> None:
        name, places = stream.pick(service.drawn.live_places)
        rule.when[name] = stream.pick(places)
        self._waits[rule.label] = (service, name, rule.when[name])

    def lift(self, labels: list[str]) -> Iterator[str]:
        """A run of the core, with the services' steps put in."""
        for label in labels:
            if label in self._waits:
                service, name, value = self._waits[label]
                yield from self.lift([rule.label for rule in service.run_to(name, value)])
            yield label

    def bound_cubes(self) -> list[dict[str, list[int]]]:
        """The part of a proof that keeps the services' counters within the bound."""
        return [cube for service in self.services for cube in closure(service.drawn.space, []) or []]
