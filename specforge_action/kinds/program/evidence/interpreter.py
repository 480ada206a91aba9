"""The reference interpreter: which moves a state allows, where each leads, and which states are wrong."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from .. import model as m
from .evaluation import AssertionFailed, Effect, Evaluator, Message, Reader, Witness
from .flow import FINISHED, UNBORN, Edge, Flow, flow_of
from .scope import Scope, named, need, values_of, width

State = tuple[Any, ...]
# The first slots of a state. Then come each runner's location, the globals, and each runner's locals.
OWNER_SLOT = 0  # one more than the number of the runner that is inside an atomic block, or 0
ARMED_SLOT = 1  # whether an earlier state has put the claim in force
_LOCATIONS = 2


class Step(NamedTuple):
    runner: "Runner"
    number: int  # of the edge
    edge: Edge
    can_run: Reader
    run: Effect
    choice: int | None = None
    # For a rendezvous, the channel's slot, and what a sender offers or what a receiver does with it.
    channel: Reader | None = None
    offer: Reader | None = None
    accepts: Callable[[State, Message], bool] | None = None
    store: Callable[[list[Any], Message], None] | None = None


Move = tuple[Step, ...]  # one step, or a rendezvous's sender and receiver


def name_of(move: Move) -> list[int]:
    """As a trace holds it: each runner and its edge, and then the value that was chosen, if one was."""
    numbers = [number for step in move for number in (step.runner.number, step.number)]
    return numbers if move[0].choice is None else [*numbers, move[0].choice]


class Runner:
    """One copy of a process."""

    def __init__(self, number: int, process: m.Process, copy: int, flow: Flow, evaluator: Evaluator) -> None:
        self.number, self.process, self.copy, self.flow, self.evaluator = number, process, copy, flow, evaluator
        self.location_slot = _LOCATIONS + number
        self.may_move = evaluator.value(process.provided or m.TRUE)
        self.priority = evaluator.value(m.Place(m.PRIORITY) if m.priority_of(process) else m.Number(1))
        self.ranks: dict[int, list[list[Step]]] = {}  # by location, with the lowest rank first

    @property
    def title(self) -> str:
        return self.process.name + (f"[{self.copy}]" if self.process.copies > 1 else "")

    def steps_in(self, state: State) -> list[list[Step]]:
        return self.ranks.get(state[self.location_slot], []) if self.may_move(state) else []


class Interpreter:
    def __init__(self, program: m.Program, witness: Witness | None = None) -> None:
        self.program, self.scope = program, Scope(program)
        self.runners: list[Runner] = []
        self._size = _LOCATIONS + sum(process.copies for process in program.processes)
        self.globals = Evaluator(self.scope, self._slots_for(program.variables), 0, self._at, witness)
        for process in program.processes:
            inner, own = self.scope.inside(process), self.scope.locals_of(process)
            flow = flow_of(process, inner)
            for copy in range(process.copies):
                evaluator = Evaluator(inner, {**self.globals.slots, **self._slots_for(own)}, copy, self._at, witness)
                self.runners.append(Runner(len(self.runners), process, copy, flow, evaluator))
        for runner in self.runners:
            steps = [step for each in enumerate(runner.flow.edges) for step in self._steps(runner, *each)]
            steps.sort(key=lambda step: step.edge.rank)
            for (_, location), group in groupby(steps, key=lambda step: (step.edge.rank, step.edge.source)):
                runner.ranks.setdefault(location, []).append(list(group))
        claim = program.claim or m.Claim(m.TRUE)
        conditions = (claim.holds, claim.after or m.FALSE, claim.until or m.FALSE)
        self._holds, self._after, self._until = map(self.globals.value, conditions)
        self._has_priorities = m.has_priorities(program)
        self.initial = self._initial_state(is_armed=claim.after is None)

    def runner(self, process: str, copy: int) -> Runner:
        need(0 <= copy < named(self.program.processes, process).copies, f"{process} has no copy {copy}")
        return next(each for each in self.runners if (each.process.name, each.copy) == (process, copy))

    def moves(self, state: State, runners: Sequence[Runner] | None = None) -> list[Move]:
        if moves := self._owners_moves(state):
            return moves
        runners = runners or self.runners
        moves = [move for runner in runners for move in self._moves_of(runner, state)]
        if moves and self._has_priorities:
            highest = max(move[0].runner.priority(state) for move in moves)
            return [move for move in moves if move[0].runner.priority(state) == highest]
        return moves or [(step,) for step in self._waiting(runners, state) if type(step.edge.action) is m.Timeout]

    def after(self, state: State, move: Move) -> State | None:
        """None if an assertion fails."""
        new, first, last = list(state), move[0], move[-1]
        if self.program.claim and not self._owners_moves(state):
            new[ARMED_SLOT] = int(self._is_in_force(state))
        try:
            if first.offer and last.store:
                first.runner.evaluator.tell(first.edge.action, state, message := first.offer(state))
                last.store(new, message)
                last.runner.evaluator.tell(last.edge.action, new, message)
            else:
                first.run(new)
        except AssertionFailed:
            return None
        for step in move:
            new[step.runner.location_slot] = step.edge.target
        new[OWNER_SLOT] = last.runner.number + 1 if last.edge.keeps_turn else 0
        return tuple(new)

    def fault_in(self, state: State) -> str:
        """What is wrong with this state, if anything."""
        if self.program.claim and not self._holds(state) and self._is_in_force(state):
            return "" if self._owners_moves(state) else "the claim is false"
        if self.program.forbids_deadlock and not self.moves(state):
            is_at_rest = all(state[each.location_slot] in each.flow.resting_places() for each in self.runners)
            return "" if is_at_rest else "there is a deadlock"
        return ""

    def is_observed(self, state: State) -> bool:
        """Whether the claim sees it."""
        return not self._owners_moves(state)

    def _is_in_force(self, state: State) -> bool:
        return bool(state[ARMED_SLOT] or self._after(state)) and not self._until(state)

    def _owners_moves(self, state: State) -> list[Move]:
        return self._moves_of(self.runners[state[OWNER_SLOT] - 1], state) if state[OWNER_SLOT] else []

    def _moves_of(self, runner: Runner, state: State) -> list[Move]:
        """A rendezvous is its sender's move."""
        moves: list[Move] = []
        for steps in runner.steps_in(state):
            for step in steps:
                if step.offer:
                    moves += self._handshakes(step, step.offer(state), state)
                elif step.can_run(state):
                    moves.append((step,))
            if moves:
                break
        return moves

    def _handshakes(self, sender: Step, message: Message, state: State) -> Iterator[Move]:
        for step in self._waiting([each for each in self.runners if each is not sender.runner], state):
            is_same_channel = step.channel and sender.channel and step.channel(state) == sender.channel(state)
            if is_same_channel and step.accepts and step.accepts(state, message):
                yield sender, step

    def _waiting(self, runners: Sequence[Runner], state: State) -> list[Step]:
        return [step for runner in runners for steps in runner.steps_in(state) for step in steps]

    def _steps(self, runner: Runner, number: int, edge: Edge) -> list[Step]:
        own, action = runner.evaluator, edge.action
        step = Step(runner, number, edge, own.guard(action), own.effect(action))
        match action:
            case m.Choose(target, low, high):
                stores = {value: own.effect(m.Assign(target, m.Number(value))) for value in range(low, high + 1)}
                return [step._replace(run=store, choice=value) for value, store in stores.items()]
            case m.Send(channel, values) if own.scope.is_rendezvous(action):
                step = step._replace(channel=own.slot(channel), offer=own.flattened(values))
            case m.Receive(channel) if own.scope.is_rendezvous(action):
                step = step._replace(channel=own.slot(channel), accepts=own.matcher(action), store=own.storer(action))
            case m.Timeout():
                step = step._replace(can_run=own.value(m.FALSE))
            case m.Join():
                others = [each.location_slot for each in self.runners if each is not runner]
                step = step._replace(can_run=lambda state: all(state[slot] in (FINISHED, UNBORN) for slot in others))
            case m.Start():
                step = step._replace(run=self._starter(own, action))
        return [step]

    def _starter(self, parent: Evaluator, start: m.Start) -> Effect:
        child, arguments = self.runner(start.process, start.copy), parent.flattened(start.arguments)
        first = min((child.evaluator.slots[each.name] for each in child.process.parameters), default=0)

        effects = [child.evaluator.effect(each) for each in m.computed_at_start(child.process)]
        effects += [parent.effect(m.Assign(start.result, m.Number(child.number)))] if start.result else []

        def run(state: list[Any]) -> None:
            is_next = not child.copy or state[child.location_slot - 1] != UNBORN
            need(is_next and state[child.location_slot] == UNBORN, "copies must be started once each, and in order")
            values = arguments(state)
            state[first : first + len(values)] = values
            state[child.location_slot] = child.flow.entry
            for effect in effects:
                effect(state)

        return run

    def _at(self, at: m.At) -> Reader:
        runner = self.runner(at.process, at.copy)
        need(at.label in runner.flow.labels, f"{at.process} never reaches a label {at.label}")
        slot, location = runner.location_slot, runner.flow.labels[at.label]
        return lambda state: state[slot] == location

    def _slots_for(self, variables: Sequence[m.Variable]) -> dict[str, int]:
        slots = {}
        for variable in variables:
            slots[variable.name] = self._size
            self._size += width(variable.type)
        return slots

    def _initial_state(self, is_armed: bool) -> State:
        started = m.started(self.program)
        state: list[Any] = [0, int(is_armed)]
        state += [UNBORN if each.process.name in started else each.flow.entry for each in self.runners]
        owners = [(self.globals, list(self.program.variables))]
        owners += [(each.evaluator, self.scope.locals_of(each.process)) for each in self.runners]
        for evaluator, variables in owners:
            for variable in variables:
                state += _first_values(variable.type, variable.initial, evaluator, state)
        return tuple(state)


def _first_values(of_type: m.Type, initial: Sequence[m.Expression], own: Evaluator, state: list[Any]) -> list[Any]:
    match of_type:
        case m.Channel():
            return [()]
        case m.Record(_, fields):
            return [each for field in fields for each in _first_values(field.type, field.initial, own, state)]
        case m.Array(index, item):
            items = [initial[at : at + 1] if len(initial) > 1 else initial for at in values_of(index)]
            return [value for each in items for value in _first_values(item, each, own, state)]
    return [int(own.value(initial[0])(state)) if initial else values_of(of_type)[0]]
