"""A process as a graph: locations, and edges that are each one step. Stored traces name edges by their numbers."""

from dataclasses import replace
from typing import NamedTuple

from .. import model as m
from .scope import Scope, need

Origin = tuple[str | int, ...]  # a process or procedure, then for each level a body's number and a place in that body

FINISHED, UNBORN = 0, 1  # locations
_ELSE_RANK = 1


class Edge(NamedTuple):
    source: int
    action: m.Action
    target: int
    origin: Origin
    rank: int = 0  # of the edges at a location that can run, only those with the lowest rank may
    keeps_turn: bool = False  # whether it ends inside an atomic block


class Flow(NamedTuple):
    entry: int
    edges: list[Edge]
    labels: dict[str, int]
    jump_targets: set[int]

    def at(self, location: int) -> list[Edge]:
        return [edge for edge in self.edges if edge.source == location]

    def resting_places(self) -> set[int]:
        return {FINISHED, UNBORN, *(at for label, at in self.labels.items() if label.startswith("end"))}


def as_while(loop: m.For | m.Each) -> tuple[m.Assign, m.While]:
    """The same in plainer statements. The loop's own body ends just before the last of them."""
    counter, step = loop.counter, m.Assign(loop.counter, m.operation("+", loop.counter, m.Number(1)))
    if isinstance(loop, m.For):
        return m.Assign(counter, m.Number(loop.low)), m.While(m.operation("<=", counter, loop.high), (*loop.body, step))
    turn = m.Receive(loop.channel, (loop.item,)), m.Send(loop.channel, (loop.item,))
    goes_on = m.operation("<", counter, m.operation("len", loop.channel))
    return m.Assign(counter, m.Number(0)), m.While(goes_on, (*turn, *loop.body, step))


Placed = list[tuple[m.Statement, Origin]]


def placed(body: m.Body, origin: Origin, number: int = 0) -> Placed:
    return [(statement, (*origin, number, position)) for position, statement in enumerate(body)]


class _Builder:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.labels, self.jump_targets = scope, dict[str, int](), set[int]()
        self.edges: list[list[Edge]] = [[], []]  # by location
        self._built: list[int] = []

    def location(self, label: str = "") -> int:
        if label in self.labels:
            return self.labels[label]
        self.edges.append([])
        if label:
            self.labels[label] = len(self.edges) - 1
        return len(self.edges) - 1

    def location_of(self, statement: m.Statement, way_out: int | None) -> int:
        """A jump is no step, unless it starts an option. The step before it goes straight to where it leads."""
        if isinstance(statement, m.Break | m.Goto):
            target = self.location(statement.label) if isinstance(statement, m.Goto) else way_out
            need(target is not None, "a break is outside any loop")
            self.jump_targets.add(target or FINISHED)
            return target or FINISHED
        return self.location(statement.label if isinstance(statement, m.Labelled) else "")

    def sequence(self, statements: Placed, here: int, after: int, way_out: int | None) -> None:
        locations = [here, *(self.location_of(statement, way_out) for statement, _ in statements[1:]), after]
        for position, (statement, origin) in enumerate(statements):
            if not position or not isinstance(statement, m.Break | m.Goto):
                self._built.append(locations[position])
                self._statement(statement, origin, locations[position], locations[position + 1], way_out)

    def _options(self, options: list[Placed], here: int, after: int, way_out: int | None) -> None:
        for option in options:
            self.sequence(option, own := self.location(), after, way_out)
            self.edges[here] += [edge._replace(source=here) for edge in self.edges[own]]

    def _with_own_labels(self, body: m.Body) -> m.Body:
        """Each call of a procedure has its own."""
        suffix = f"#{len(self.edges)}"
        return m.rewritten(
            body, lambda it: replace(it, label=it.label + suffix) if isinstance(it, m.Labelled | m.Goto) else it
        )

    def _after_step(self, action: m.Action, origin: Origin, here: int) -> int:
        self._built.append(after := self.location())
        self.edges[here].append(Edge(here, action, after, origin))
        return after

    def _while(self, condition: m.Expression, body: Placed, origin: Origin, here: int, after: int) -> None:
        leave: Placed = [(m.Else(), origin), (m.Break(), origin)]
        self._options([[(m.Await(condition), origin), *body], leave], here, here, after)

    def _statement(self, statement: m.Statement, origin: Origin, here: int, after: int, way_out: int | None) -> None:
        bodies = [placed(body, origin, number) for number, body in enumerate(m.bodies_of(statement))]
        first_inner = len(self._built)
        match statement:
            case m.If():
                self._options(bodies, here, after, way_out)
            case m.Loop():
                self._options(bodies, here, here, after)
            case m.While(condition):
                self._while(condition, bodies[0], origin, here, after)
            case m.For() | m.Each():
                start, loop = as_while(statement)
                rounds = [(each, origin) for each in loop.body]
                rounds[-1 - len(bodies[0]) : -1] = bodies[0]
                self._while(loop.condition, rounds, origin, self._after_step(start, origin, here), after)
            case m.CountUp(counter, low, high):
                head = self._after_step(m.Assign(counter, m.Number(low)), origin, here)
                step = m.Assign(counter, m.operation("+", counter, m.Number(1)))
                options: list[m.Body] = [(m.Await(m.operation("<", counter, high)), step), (m.Break(),)]
                self._options([[(each, origin) for each in option] for option in options], head, head, after)
            case m.Break() | m.Goto():
                self.edges[here].append(Edge(here, m.SKIP, self.location_of(statement, way_out), origin))
            case m.Labelled():
                self.sequence(bodies[0], here, after, way_out)
            case m.Scoped(variable):
                start_value = m.Assign(m.Place(variable.name), variable.initial[0])
                self.sequence([(start_value, origin), *bodies[0]], here, after, way_out)
            case m.Call(name):
                self.sequence(placed(self._with_own_labels(self.scope.called(statement)), (name,)), here, after, None)
            case m.Atomic():
                self.sequence(bodies[0], here, after, way_out)
                inner = set(self._built[first_inner:]) - {here}
                for at in (here, *inner):
                    self.edges[at] = [edge._replace(keeps_turn=edge.target in inner) for edge in self.edges[at]]
            case m.Unless():
                self.sequence(bodies[0], here, after, way_out)
                guarded = set(self._built[first_inner:])
                self.sequence(bodies[1], escape := self.location(), after, way_out)
                rank = min(0, *(edge.rank for at in guarded for edge in self.edges[at])) - 1
                for at in guarded:
                    self.edges[at] += [edge._replace(source=at, rank=rank) for edge in self.edges[escape]]
            case _:
                self.edges[here].append(
                    Edge(here, statement, after, origin, _ELSE_RANK * isinstance(statement, m.Else))
                )


def flow_of(process: m.Process, scope: Scope) -> Flow:
    """With only the locations that some path reaches, numbered in the order in which they are met."""
    builder = _Builder(scope)
    entry = builder.location_of(process.body[0], None)
    builder.sequence(placed(process.body, (process.name,)), entry, FINISHED, None)
    order = [FINISHED, UNBORN, entry]
    for at in order:
        order += [to for to in dict.fromkeys(edge.target for edge in builder.edges[at]) if to not in order]
    number = {at: position for position, at in enumerate(order)}
    edges = [edge._replace(source=number[at], target=number[edge.target]) for at in order for edge in builder.edges[at]]
    labels = {label: number[at] for label, at in builder.labels.items() if at in number}
    return Flow(number[entry], edges, labels, {number[at] for at in builder.jump_targets if at in number})
