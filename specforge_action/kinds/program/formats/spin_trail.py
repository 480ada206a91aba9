"""SPIN's replay of a trail, followed on the interpreter. Each step, value, message and printed line must be right."""

import re
from collections.abc import Iterator, Sequence

from ....basics.text import shorten, show
from ...answer import Entry
from ...translation import Trail
from .. import model as m
from ..evidence.evaluation import Message
from ..evidence.flow import Origin
from ..evidence.interpreter import Interpreter, Move, Runner, State
from ..evidence.scope import leaves
from .following import Follower, Misprint, Reached
from .promela import PRINT_MARK, Promela
from .promela_claims import MONITOR
from .promela_expressions import PASSED, first_pids, is_mtype
from .spin_output import Event, Printed, Replay, Values, read_replay
from .values import place_text

_JUMP = re.compile(r"goto .*|break|\.\(goto\)")
_UNCHECKED = re.compile(r":(?:_f0r_t3mp|[tu]_\d)")  # the counter of a loop over a channel, and scoped variables
_NUMBER, _LOOK = r"\d+", "[Recv]"

Told = tuple[m.Statement, State, Message]


def lift_spin_trail(program: m.Program, promela: Promela, trail: Trail) -> Entry:
    try:
        return _SpinFollower(program, promela, read_replay(trail.steps)).entry(trail.complaint)
    except Misprint as misprint:
        return {"violated": True, "witness_error": str(misprint)}


class _SpinFollower(Follower):
    def __init__(self, program: m.Program, promela: Promela, replay: Replay) -> None:
        self._told: list[Told] = []
        self.interpreter = Interpreter(program, lambda kind, state, message: self._tell(kind, tuple(state), message))
        self._replay, self._titles = replay, promela.titles
        self._steps = [step for step in replay.steps if step.who and not step.who.startswith(MONITOR)]
        self.length = len(self._steps)
        self._mtypes = {each for each in self.interpreter.scope.enumerations.values() if is_mtype(each, program)}
        self._lines: dict[Origin, set[int]] = {}
        for number, line in enumerate(promela.lines, 1):
            for origin in line.origins:
                self._lines.setdefault(origin, set()).add(number)
                if origin in promela.declarations:  # SPIN gives these the line of the next word
                    self._lines[origin].add(number + 1)
        self._runners = self._runners_by_name(program)
        self._places = self._places_by_name(program)

    def _tell(self, statement: m.Statement, state: State, message: Message) -> None:
        self._told.append((statement, state, message))

    def _runners_by_name(self, program: m.Program) -> dict[str, Runner]:
        pids, runners = first_pids(program), {}
        for runner in self.interpreter.runners:
            name = runner.process.name
            started = [who for who in self._replay.started if who.startswith(f"{name}(")]
            if name not in m.started(program):
                runners[f"{name}({pids[name] + runner.copy})"] = runner
            elif runner.copy < len(started):
                runners[started[runner.copy]] = runner
        return runners

    def _places_by_name(self, program: m.Program) -> dict[str, list[tuple[int, m.Type]]]:
        """The slots that each name may stand for. A channel in a record has only its field's name.

        A scoped variable has none, since SPIN keeps one for each scope and prints them all under one name.
        """
        scope, places = self.interpreter.scope, dict[str, list[tuple[int, m.Type]]]()
        places |= {each.label: [] for each in m.every(m.At, program.claim)}  # SPIN lists these too
        owners = [("", self.interpreter.globals, list(program.variables))]
        for who, runner in self._runners.items():
            prefix, own = f"{who}:", runner.process
            places |= {prefix + each.name: [] for each in scope.locals_of(own)}
            owners.append((prefix, runner.evaluator, [*own.parameters, *own.variables]))
        for prefix, evaluator, variables in owners:
            for variable in variables:
                for at, (place, of_type) in enumerate(leaves(m.Place(variable.name), variable.type)):
                    name = place_text(place, scope, True)
                    name = name.rpartition(".")[2] if isinstance(of_type, m.Channel) else name
                    places.setdefault(prefix + name, []).append((evaluator.slots[variable.name] + at, of_type))
        for prefix, _, _ in owners[1:]:  # a global channel may be written as a local or a parameter
            for name in (each.name for each in program.variables if isinstance(each.type, m.Channel)):
                places[prefix + name] = places[prefix + PASSED + name] = places[name]
        return places

    def onward(self, position: int, state: State) -> Iterator[Reached | Misprint]:
        step, found = self._steps[position], False
        if is_jump := bool(_JUMP.fullmatch(step.text)):
            yield Reached(position + 1, state, None)
        for move in self.interpreter.moves(state):
            printed = self._printed_for(move, position)
            if printed and (move[0].edge.action == m.SKIP or not is_jump):
                found = True
                try:
                    yield Reached(position + len(printed), self._after(state, move, printed), move)
                except Misprint as misprint:
                    yield Misprint(f"{_where(step)}: {misprint}")
        if not found and not is_jump:
            yield Misprint(f"{_where(step)}: the program can't take that step there")

    def _printed_for(self, move: Move, position: int) -> list[Printed]:
        """Nothing if the lines at this position are of another move."""
        printed = self._steps[position : position + len(move)]
        for step, line in zip(move, printed, strict=False):
            runner = self._runners.get(line.who)
            if runner is not step.runner or line.line not in self._lines.get(step.edge.origin, ()):
                return []
        if isinstance(move[0].edge.action, m.Block):  # each statement in it has a line
            end = position
            while end < self.length and self._steps[end][:2] == printed[0][:2]:
                end += 1
            return self._steps[position:end]
        return printed if len(printed) == len(move) else []

    def _after(self, state: State, move: Move, printed: Sequence[Printed]) -> State | None:
        self._told.clear()
        after = self.interpreter.after(state, move)
        failing = next((at for at, step in enumerate(printed) if step.fails), None)
        if (after is None) != (failing is not None):
            raise Misprint("the assertion " + ("holds there" if after else "fails there, but SPIN's replay goes on"))
        printed = printed[:failing]
        self._check_events([event for step in printed for event in step.events], move, state)
        # What is printed inside a block must fit the states that it passes through, in order.
        states = [state, *(each for _, each, _ in self._told)]
        for step in printed[:-1] if after else printed:
            while len(states) > 1 and self._difference(step.values, states[0]):
                del states[0]
            self._check_values(step.values, states[0])
        if after:
            self._check_values(printed[-1].values, after)
        return after

    def check_end(self, state: State) -> None:
        if difference := self._difference(self._replay.last_values, state):
            raise Misprint(f"in its last state, {difference}")

    def _check_values(self, values: Values, state: State) -> None:
        if difference := self._difference(values, state):
            raise Misprint(difference)

    def _difference(self, values: Values, state: State) -> str:
        for name, text in values:
            if _UNCHECKED.search(name):
                continue
            if name not in self._places:
                return f"SPIN prints {shorten(name)}, which the program doesn't have"
            right = [self._contents(state, *place) for place in self._places[name]]
            if right and not any(re.fullmatch(each, text) for each in right):
                return f"SPIN gives {name} as {show(text)}, but it is {show(_readable(right[0]))}"
        return ""

    def _contents(self, state: State, slot: int, of_type: m.Type) -> str:
        """As a pattern, since a channel's number is known only if SPIN has named that channel."""
        if isinstance(of_type, m.Link):  # it is printed as the channel that it names
            return self._contents(state, *self._places[f"{of_type.family}[{state[slot]}]"][0])
        if isinstance(of_type, m.Channel):
            return "".join(rf"\[{self._message(of_type, each)}\]" for each in state[slot])
        return self._value(of_type, state[slot])

    def _message(self, channel: m.Channel, message: Message) -> str:
        types = [of_type for field in channel.fields for _, of_type in leaves(m.Place(""), field)]
        return ",".join(map(self._value, types, message))

    def _value(self, of_type: m.Type, value: int) -> str:
        if isinstance(of_type, m.Link):
            return self._replay.queues.get(f"{of_type.family}[{value}]", _NUMBER)
        if isinstance(of_type, m.Enumeration) and of_type in self._mtypes:
            # In places, SPIN gives a named mtype by its number, which counts from the last member.
            name, has_own_numbers = of_type.members[value], "named-types" in self.interpreter.program.spellings
            return f"(?:{name}|{len(of_type.members) - value})" if has_own_numbers else name
        return str(int(value))

    def _check_events(self, events: Sequence[Event], move: Move, state: State) -> None:
        scopes = [step.runner.evaluator.scope for step in move]
        right = []
        for position, (statement, _, message) in enumerate(self._told):
            scope = scopes[min(position, len(scopes) - 1)]
            if isinstance(statement, m.Print):
                values = [
                    self._value(scope.type_of(each), n) for each, n in zip(statement.values, message, strict=True)
                ]
                right.append(f"Print (?:{PRINT_MARK} |){' '.join(values)}")
            elif isinstance(statement, m.Send | m.Receive):
                verb = "Recv" if isinstance(statement, m.Receive) else "Sent" if len(move) > 1 else "Send"
                verb = re.escape(_LOOK) if getattr(statement, "keeps", False) else verb
                right.append(f"{verb} {self._message(scope.channel(statement.channel), message)}")
        keeps = any(getattr(statement, "keeps", False) for statement, _, _ in self._told)  # a poll prints the same
        said = "; ".join(f"{each.verb} {each.values.strip()}" for each in events if keeps or each.verb != _LOOK)
        if not re.fullmatch(wanted := "; ".join(right), said):
            raise Misprint(f"SPIN prints {show(said)}, but that should be {show(_readable(wanted))}")


def _readable(pattern: str) -> str:
    return re.sub(r"\(\?:([\w ]+)\|\w*\)", r"\1", pattern).replace(_NUMBER, "N").replace("\\", "")


def _where(step: Printed) -> str:
    return f"step {step.depth}, {step.who} at line {step.line} ({shorten(step.text, 60)})"
