"""A program in Promela, with its loops and blocks as they are, and a note of which line holds which statement."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import model as m
from ..evidence.flow import Origin, placed
from ..evidence.scope import Scope, named, values_of
from .promela_claims import claim_lines
from .promela_declarations import Declarations
from .promela_expressions import Expressions, first_pids
from .text import Sizes, step_of

PRINT_MARK = "out"
_SHORT_LINE = 72
_GUARDS = (m.Await, m.Else, m.Timeout, m.Join, m.Receive)


class Line(NamedTuple):
    text: str
    origins: tuple[Origin, ...] = ()

    def framed(self, before: str = "", after: str = "", origin: Origin | None = None) -> "Line":
        return Line(before + self.text + after, (*self.origins, origin) if origin else self.origins)


class Promela(NamedTuple):
    lines: list[Line]
    titles: dict[Origin, str]  # each statement, or the first line of one that holds others
    declarations: set[Origin]  # the statements that declare a variable

    @property
    def text(self) -> str:
        return "".join(line.text + "\n" for line in self.lines)


def to_promela(program: m.Program) -> Promela:
    return _Writer(program).written()


def _indented(lines: Sequence[Line], by: int = 2) -> list[Line]:
    return [line.framed(" " * by) for line in lines]


def _can_be_passed(arguments: m.Node) -> bool:
    """SPIN 6.5.2 garbles a conditional or a poll in an inline's argument."""
    return not any(isinstance(node, m.Poll) or m.parts(node)[:1] == ("if",) for node in m.walk(arguments))


class _Writer:
    def __init__(self, program: m.Program) -> None:
        self._program, self._globals = program, Scope(program)
        self._write = Expressions(self._globals, Sizes(program.spellings))
        self._declare, self._has = Declarations(self._write), self._write.has
        self._titles: dict[Origin, str] = {}
        self._late: dict[Origin, m.Variable] = {}  # locals that are declared by their first assignment
        self._declarations: set[Origin] = set()
        self._returning: set[str] = set()  # functions that are written as inlines too
        self._in_block = False
        self._may_probe = True

    def written(self) -> Promela:
        program, write = self._program, self._write
        head = [*self._declare.types(), *self._declare.globals()]
        code = [line for each in program.procedures for line in self._procedure(each)]
        code += [line for each in program.processes for line in self._process(each)]
        write.scope = self._globals
        claim = claim_lines(program.claim, write) if program.claim else []
        head += [line for each in program.functions for line in self._function(each)]
        head[:0] = [f"#define {name} {value}" for name, value in sorted(write.sizes.names.items())]
        if self._has("comments"):
            head[:0] = ["/* A generated program.", " * // This is all one comment: assert(false) */"]
        return Promela([*map(Line, head), *code, *map(Line, claim)], self._titles, self._declarations)

    def _function(self, function: m.Function) -> Iterator[str]:
        write, names = self._write, [each.name for each in function.parameters]
        write.scope = self._globals.with_variables(function.parameters)
        write.macro_parameters = names
        yield f"#define {function.name}({', '.join(names)}) ({write.text(function.result)})"
        write.macro_parameters = ()
        if function.name in self._returning:
            yield f"inline get_{function.name}({', '.join(names)}) {{ return {write.text(function.result)} }}"

    def _procedure(self, procedure: m.Procedure) -> list[Line]:
        self._write.scope = self._globals.with_variables(procedure.parameters)
        heading = f"inline {procedure.name}({', '.join(each.name for each in procedure.parameters)})"
        self._may_probe, self._in_block = False, True  # it may be called beside an else, or in a block
        lines = self._braced(heading, self._sequence(procedure.body, (procedure.name,)))
        self._may_probe, self._in_block = True, False
        return lines

    def _process(self, process: m.Process) -> list[Line]:
        write, pids = self._write, first_pids(self._program)
        write.scope, write.first_pid = self._globals.inside(process), pids.get(process.name, 0)
        self._late = self._late_variables(process)
        self._declarations |= self._late.keys()
        write.passed = self._declare.passed_to(process.name)
        built_in = {m.PRIORITY, *(each.counter.name for each in m.every(m.Each, process))}
        early = [each for each in process.variables if each not in self._late.values() and each.name not in built_in]
        early += self._declare.starters_channels if process.name == m.STARTER else []
        start = [*self._declare.variables(early), *self._declare.exclusive_uses(process)]
        body = [*(Line(f"{line};") for line in start), *self._sequence(process.body, (process.name,))]
        write.passed = ()
        heading = self._heading(process, is_active=process.name not in m.started(self._program))
        if self._has("comments"):
            return [Line(f"{heading} {{ // {process.name} starts here"), *_indented(body), Line("} /* and ends */")]
        return self._braced(heading, body)

    def _heading(self, process: m.Process, is_active: bool) -> str:
        words = ["init"]
        if process.name != m.STARTER:
            count = f"[{self._write.sizes.computed(process.copies)}]" if process.copies > 1 else ""
            keyword = "D_proctype" if self._has("deterministic-procs") and self._is_straight(process) else "proctype"
            words = ["active", count] * is_active + [keyword]
            words.append(f"{process.name}({self._declare.parameters(process)})")
        if is_active:
            words.append(self._priority(process))
        if process.provided:
            words.append(f"provided ({self._write.text(process.provided)})")
        return " ".join(filter(None, words))

    def _priority(self, process: m.Process) -> str:
        priority = m.priority_of(process)
        return f"priority {m.parts(priority.initial[0])[0]}" if priority else ""

    def _is_straight(self, process: m.Process) -> bool:
        choices = (m.If, m.Loop, m.Choose, m.CountUp, m.Unless, m.Send, m.Receive, m.Each)
        return not any(isinstance(node, choices) for node in m.walk(self._globals.expanded(process.body)))

    def _late_variables(self, process: m.Process) -> dict[Origin, m.Variable]:
        late, seen = dict[Origin, m.Variable](), m.names_in((process.body[0], process.variables))
        plain = [each for each in process.variables if not each.initial and self._starts_at_zero(each.type)]
        for statement, origin in placed(process.body, (process.name,))[1:] if self._has("late-declarations") else ():
            if isinstance(statement, m.Assign) and statement.target.name not in seen | m.names_in(statement.value):
                late.update((origin, each) for each in plain if each.name == statement.target.name)
            seen |= m.names_in(statement)
        return late

    def _starts_at_zero(self, of_type: m.Type) -> bool:
        return isinstance(of_type, m.Boolean | m.Integer) and values_of(of_type)[0] == 0

    def _braced(self, heading: str, body: list[Line], origin: Origin | None = None) -> list[Line]:
        opening = f"{heading} {{".lstrip()
        if len(body) == 1 and len(opening + body[0].text) <= _SHORT_LINE:
            return [body[0].framed(f"{opening} ", " }", origin)]
        return [Line(opening).framed(origin=origin), *_indented(body), Line("}").framed(origin=origin)]

    def _sequence(self, body: m.Body, origin: Origin, number: int = 0) -> list[Line]:
        """A guard shares its line with what follows, if that is one short line."""
        lines: list[Line] = []
        for position, (statement, own) in enumerate(placed(body, origin, number)):
            written = self._statement(statement, own)
            self._titles.setdefault(own, written[0].text.removesuffix(" {"))
            if not lines:
                lines = written
            elif position == 1 and isinstance(body[0], _GUARDS):
                guard = lines.pop().framed(after=" ->")
                if len(written) == 1 and len(guard.text + written[0].text) < _SHORT_LINE:
                    lines.append(Line(f"{guard.text} {written[0].text}", guard.origins + written[0].origins))
                else:
                    lines += [guard, *written]
            else:
                needs_semicolon = not self._has("no-semicolons") or not written[0].text[0].isalpha()
                needs_semicolon |= lines[-1].text.endswith(">") or not self._late.keys().isdisjoint(lines[-1].origins)
                lines += [lines.pop().framed(after=";" * needs_semicolon), *written]
        return lines

    def _statement(self, statement: m.Statement, origin: Origin) -> list[Line]:
        if not m.bodies_of(statement):
            return [Line(self._simple(statement, origin), (origin,))]
        if isinstance(statement, m.If | m.Loop):
            return self._options(statement, origin)
        if isinstance(statement, m.Scoped):
            return self._scoped(statement, origin)
        was_in_block, self._in_block = self._in_block, self._in_block or isinstance(statement, m.Block)
        first, *others = (self._sequence(body, origin, number) for number, body in enumerate(m.bodies_of(statement)))
        self._in_block = was_in_block
        match statement:
            case m.Block(body):
                return self._block(body, first, origin)
            case m.Atomic():
                return self._braced("atomic", first)
            case m.Labelled(label):
                second = f"also_{label}: " if self._has("double-labels") else ""
                labels = f"{label}: {second}" if self._has("few-brackets") else f"{second}{label}: "
                return [first[0].framed(labels), *first[1:]]
            case m.For():
                return self._braced(self._for_heading(statement), first, origin)
            case m.Each(_, channel, item):
                return self._braced(f"for ({self._write.text(item)} in {self._write.text(channel)})", first, origin)
            case m.While(condition):
                return self._while(condition, first, origin)
        *before, last = self._braced("", first)
        opening, *after = self._braced("unless", others[0])
        return [*before, Line(f"{last.text} {opening.text}", last.origins + opening.origins), *after]

    def _while(self, condition: m.Expression, body: list[Line], origin: Origin) -> list[Line]:
        guard = Line(f":: {self._write.condition(condition).text} ->", (origin,))
        is_in_process = origin[0] not in [each.name for each in self._program.procedures]
        if self._has("goto-loops") and self._in_block and is_in_process:
            label = f"again_{'_'.join(map(str, origin[1:]))}"
            body = [*body[:-1], body[-1].framed(after=";"), Line(f"goto {label}")]
            return [Line(f"skip; {label}: if"), guard, *_indented(body, 3), Line(":: else"), Line("fi")]
        return [Line("do"), guard, *_indented(body, 3), Line(":: else -> break", (origin,)), Line("od")]

    def _block(self, body: m.Body, lines: list[Line], origin: Origin) -> list[Line]:
        if any(isinstance(node, m.While | m.For) for node in m.walk(self._globals.expanded(body[-1]))):
            lines += [lines.pop().framed(after=";"), Line("skip")]  # or the loop's way out would leave the d_step
        return [line.framed(origin=origin) for line in self._braced("d_step", lines)]

    def _scoped(self, scoped: m.Scoped, origin: Origin) -> list[Line]:
        write, outer = self._write, self._write.scope
        variable, name = scoped.variable, scoped.variable.name
        owner = next((each for each in self._program.procedures if each.name == origin[0]), None)
        if self._has("same-scoped-names") and not m.every(m.Call, owner):  # no scope may hide another's name
            name = f"{'u' if owner else 't'}_{len(write.scoped_names)}"
        declaration = " ".join(self._declare.parts_of(m.Variable(name, variable.type, variable.initial)))
        self._titles[origin] = declaration
        self._declarations.add(origin)
        write.scope, write.scoped_names[variable.name] = outer.with_variables([variable]), name
        body = self._sequence(scoped.body, origin)
        write.scope = outer
        del write.scoped_names[variable.name]
        return self._braced("", [Line(f"{declaration};", (origin,)), *body])

    def _options(self, statement: m.If | m.Loop, origin: Origin) -> list[Line]:
        opening, closing = ("if", "fi") if isinstance(statement, m.If) else ("do", "od")
        could_probe, lines = self._may_probe, []
        self._may_probe = could_probe and statement.options[-1][0] != m.Else()
        options = list(enumerate(statement.options))
        if self._has("early-else") and options[-1][1][0] == m.Else():
            options.insert(len(options) - 2, options.pop())
        for number, option in options:
            written = self._sequence(option, origin, number)
            if self._has("braces-in-blocks" if self._in_block else "braces") and not isinstance(
                option[0], m.Else | m.Break | m.Goto
            ):
                written = self._braced("", written)
            lines += [written[0].framed(":: "), *_indented(written[1:], 3)]
        self._may_probe = could_probe
        if len(lines) == 1:
            return [lines[0].framed(f"{opening} ", f" {closing}")]
        return [Line(opening), *lines, Line(closing)]

    def _for_heading(self, loop: m.For) -> str:
        counter = self._write.text(loop.counter)
        for place in m.every(m.Place, loop.body) if self._has("for-in") and not loop.low else ():
            array = self._write.scope.types.get(place.name)
            if (
                isinstance(array, m.Array)
                and m.Number(values_of(array.index)[-1]) == loop.high
                and isinstance(array.index, m.Integer)
                and not m.every(m.Channel, array)
            ):
                return f"for ({counter} in {place.name})"
        return f"for ({counter} : {loop.low} .. {self._write.text(loop.high)})"

    def _simple(self, statement: m.Statement, origin: Origin) -> str:
        write = self._write
        match statement:
            case m.Assign():
                return self._assignment(statement, origin)
            case m.Await(condition):
                return "skip" if statement == m.SKIP else write.condition(condition, self._may_probe).text
            case m.Join():
                return "_nr_pr == 1"
            case m.Assert(condition):
                return f"assert({write.condition(condition, may_probe=True).text})"
            case m.Print(values):
                return self._print(values)
            case m.Send(channel, values, is_sorted):
                return f"{write.text(channel)}{'!!' if is_sorted else '!'}{write.message(values)}"
            case m.Receive(channel, pattern, anywhere, keeps):
                fields = f"<{write.message(pattern)}>" if keeps else write.message(pattern)
                return f"{write.text(channel)}{'?? ' if anywhere else '?'}{fields}"  # "??<" is a trigraph
            case m.Choose(target, low, high):
                return f"select ({write.text(target)} : {low} .. {high})"
            case m.CountUp(counter, low, high):  # with two plain numbers, SPIN would choose in one step
                return f"select ({write.text(counter)} : {low} .. ({write.text(high)}))"
            case m.Start(name, _, arguments, result):
                channels = map(m.Place, self._declare.passed_to(name))
                run = f"run {name}({', '.join(map(write.text, (*arguments, *channels)))})"
                run = f"{run} {self._priority(named(self._program.processes, name))}".rstrip()
                return f"{write.text(result)} = {run}" if result else run
            case m.Call(name, arguments):
                return f"{name}({', '.join(map(write.argument, arguments))})"
            case m.Goto(label):
                return f"goto {label}"
        return type(statement).__name__.lower()  # else, timeout and break

    def _assignment(self, assign: m.Assign, origin: Origin) -> str:
        write, value = self._write, assign.value
        target = write.text(assign.target)
        if not isinstance(write.scope.type_of(assign.target), m.Scalar):
            pairs = zip(write.scope.leaves_of(assign.target), write.scope.leaves_of(value), strict=True)
            return "; ".join(f"{write.text(left)} = {write.text(right)}" for left, right in pairs)
        if assign.target.name == m.PRIORITY and self._has("synonyms"):
            return f"set_priority(_pid, {write.text(value)})"
        if variable := self._late.get(origin):
            return " ".join(self._declare.parts_of(m.Variable(variable.name, variable.type, (value,))))
        if self._has("increments") and (step := step_of(assign)) and step[1] == m.Number(1):
            return target + 2 * step[0]
        is_in_process = origin[0] not in [each.name for each in self._program.procedures]
        if isinstance(value, m.Apply) and self._has("inline-returns") and is_in_process and _can_be_passed(value):
            self._returning.add(value.name)
            return f"{target} = get_{value.name}({', '.join(map(write.argument, value.arguments))})"
        return f"{target} = {write.text(value)}"

    def _print(self, values: Sequence[m.Expression]) -> str:
        write = self._write
        formats = ["%e" if write.scope.type_of(each) in write.mtypes else "%d" for each in values]
        if formats == ["%e"] and isinstance(values[0], m.Place) and self._has("synonyms"):
            return f"printm({write.text(values[0])})"
        return f'printf("{" ".join([PRINT_MARK, *formats])}\\n"{"".join(f", {write.text(each)}" for each in values)})'
