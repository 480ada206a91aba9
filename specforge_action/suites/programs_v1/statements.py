"""Draws statements of one process that need no partner."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, constant, fits, values_of
from .expressions import Expressions, is_data
from .sketch import Actor, Sketch

PROBE = m.Assert(m.TRUE)  # `properties` fills these in
_ONE = m.Number(1)

Statements = list[m.Statement]


def plus(place: m.Place, amount: int) -> m.Assign:
    return m.Assign(place, m.operation("+" if amount > 0 else "-", place, m.Number(abs(amount))))


class Writer:
    def __init__(self, sketch: Sketch, actor: Actor) -> None:
        self.sketch, self.actor, self.stream = sketch, actor, sketch.stream
        self.draw = Expressions(sketch, actor)
        self.in_block = self.in_atomic = False

    @contextmanager
    def inside(self, holder: str) -> Iterator[None]:
        """`holder` is "in_block" or "in_atomic"."""
        before = getattr(self, holder)
        setattr(self, holder, True)
        yield
        setattr(self, holder, before)

    @contextmanager
    def borrowing(self, variable: m.Variable) -> Iterator[None]:
        self.actor.borrowed.append(variable)
        yield
        self.actor.borrowed.remove(variable)

    def counter(self, high: int) -> m.Place:
        return self.sketch.add_local(
            self.actor, m.Variable(self.sketch.name("i"), m.Integer(0, high)), is_reserved=True
        )

    def target(self) -> m.Place:
        if place := self.draw.place(is_data, is_target=True):
            return place
        variable = self.sketch.variable(self.sketch.scalar())
        return (
            self.sketch.add_local(self.actor, variable) if self.actor.is_process else self.sketch.add_global(variable)
        )

    def assignment(self) -> m.Statement:
        target = self.target()
        of_type = self.draw.type_of(target)
        if isinstance(of_type, m.Integer) and self.stream.chance(0.3):
            return m.Assign(target, self.draw.fitted(m.operation("+", target, self.draw.integer(0)), of_type))
        if target.path or self.stream.chance(0.85):
            return m.Assign(target, self.draw.of(of_type, self.stream.pick([0, 1, 1, 1, 2])))
        return m.Assign(target, m.operation("not", target) if of_type == BOOLEAN else self.sketch.value(of_type))

    def guard(self, beside_else: bool = False) -> m.Await:
        self.draw.may_poll = not beside_else
        condition = self.draw.condition(self.stream.pick([0, 0, 1]))
        self.draw.may_poll = True
        return m.Await(condition)

    def some(self, depth: int, most: int = 2) -> Statements:
        return [each for _ in range(self.stream.between(1, most)) for each in self.one(depth)]

    def one(self, depth: int) -> Statements:
        """It never waits for ever."""
        if not depth or self.stream.chance(0.35):
            return self._flat()
        kinds: list[tuple[str, Callable[[int], Statements]]] = [
            *(("", self.branch), ("", self.switch), ("for-loops", self.for_loop), ("procedures", self.call)),
            ("scoped-variables", self.scoped),
        ]
        if self.actor.is_process and not self.in_atomic:
            kinds.append(("", self.while_loop))
        if not self.in_block and self.actor.is_process:
            kinds += [("", self.free_choice), ("blocks", self.block), ("atomic", self.atomic), ("choices", self.choice)]
        return self.stream.pick([kind for feature, kind in kinds if not feature or self.sketch.has(feature)])(depth - 1)

    def _flat(self) -> Statements:
        if self.sketch.wants("printing", 0.15):
            return [m.Print(tuple(self.draw.place(is_data) or _ONE for _ in range(self.stream.between(1, 2))))]
        if self.in_block and self.stream.chance(0.3) and (pair := self.draw.twins(is_target=True)):
            return [m.Assign(*pair)]
        return [self.assignment()]

    def probed(self, body: Statements) -> m.Body:
        may_probe = self.actor.is_process and not self.in_block
        return (*body, PROBE) if may_probe and self.stream.chance(0.2) else tuple(body)

    def branch(self, depth: int) -> Statements:
        options: list[m.Body] = [
            (self.guard(True), *self.probed(self.some(depth))) for _ in range(self.stream.pick([1, 1, 2]))
        ]
        otherwise: m.Body = (m.Else(), *(self.one(depth) if self.stream.chance(0.7) else ()))
        if self.stream.chance(0.3):  # the guards cover every case themselves
            conditions = [each.condition for each, *_ in options if isinstance(each, m.Await)]
            otherwise = (m.Await(m.operation("not", m.joined("or", conditions))), *otherwise[1:])
        if self.stream.chance(0.25):
            options = [(m.If(tuple(options)),)]
            if (self.in_block or not self.actor.is_process) and not self.sketch.has("nested-guards"):
                conditions = [each.condition for each, *_ in m.bodies_of(options[0][0]) if isinstance(each, m.Await)]
                return [m.If(((m.Await(m.operation("not", m.joined("or", conditions))), *otherwise[1:]), *options))]
        return [m.If((*options, otherwise))]

    def switch(self, depth: int) -> Statements:
        subject = self.draw.place(lambda found: isinstance(found, m.Enumeration | m.Integer))
        if not subject:
            return self.branch(depth)
        of_type = self.draw.type_of(subject)
        tests = [m.operation("==", subject, constant(of_type, each)) for each in values_of(of_type)[:4]]
        first, *others = self.stream.shuffled(tests)
        cases = [m.joined("or", [first, *others[:1]] if self.stream.chance(0.4) else [first]), *others[1:2]]
        return [m.If((*((m.Await(case), *self.one(depth)) for case in cases), (m.Else(), *self.one(0))))]

    def free_choice(self, depth: int) -> Statements:
        """Options that overlap. One of them can always run."""
        options: list[m.Body] = [(self.assignment(), *(self.one(depth) if self.stream.chance(0.3) else ()))]
        options.append((self.guard(), *self.probed(self.one(depth))) if self.stream.chance(0.6) else (m.SKIP,))
        if self.stream.chance(0.25):
            options.append((m.If(((self.guard(), self.assignment()), (self.guard(),))),))
        return [m.If(tuple(self.stream.shuffled(options)))]

    def choice(self, depth: int) -> Statements:
        low = self.stream.between(0, 2)
        high = low + self.stream.between(1, 2)
        target = self.counter(high)
        if self.stream.chance(0.6) or self.in_atomic:
            return [m.Choose(target, low, high), *self._using(target)]
        limit = m.Number(high) if self.stream.chance(0.5) else self.draw.of(m.Integer(low, high), 0)
        is_above = values_of(self.draw.type_of(limit))[-1] >= low and target.name not in m.names_in(limit)
        return [m.CountUp(target, low, limit if is_above else m.Number(high)), *self._using(target)]

    def _using(self, place: m.Place) -> Statements:
        with self.borrowing(m.Variable(place.name, self.draw.type_of(place))):
            return [self.assignment()]

    def for_loop(self, depth: int) -> Statements:
        if not self.actor.is_process:
            return self._flat()
        array = self.draw.place(lambda found: isinstance(found, m.Array) and is_data(found.item), True, True)
        of_type = array and self.draw.type_of(array)
        over = of_type.index if isinstance(of_type, m.Array) and isinstance(of_type.index, m.Integer) else None
        low = 0 if over else self.stream.between(0, 1)
        high = over.high if over else low + self.stream.between(0, 2)
        counter = self.counter(high + 1)
        with self.borrowing(m.Variable(counter.name, m.Integer(low, high))):
            body = self.some(depth, 1)
            if array and over and isinstance(of_type, m.Array):
                body = [m.Assign(m.Place(array.name, (*array.path, counter)), self.draw.of(of_type.item, 1))]
            if not self.in_block and self.stream.chance(0.2):
                body.append(m.If(((self.guard(True), m.Break()), (m.Else(),))))
        last = m.Number(high) if over or self.stream.chance(0.5) else self.draw.of(m.Integer(0, high), 0)
        is_fixed = isinstance(last, m.Number) or counter.name in m.names_in(last) or m.every(m.Poll, last)
        return [m.For(counter, low, m.Number(high) if is_fixed else last, tuple(body))]

    def while_loop(self, depth: int) -> Statements:
        rounds = self.stream.between(1, 3 if self.in_block else 2)
        counter, body = self.counter(rounds), self.some(depth, 1)
        if self.stream.chance(0.5):
            start, goes_on, step = 0, m.operation("<", counter, m.Number(rounds)), plus(counter, 1)
        else:
            start, goes_on, step = rounds, m.operation("!=", counter, m.Number(0)), plus(counter, -1)
        loop: m.Statement = m.While(goes_on, (*body, step))
        if not self.in_block and self.stream.chance(0.6):
            way_out = (m.Await(m.operation("not", goes_on)), m.Break()) if self.stream.chance(0.7) else (m.Break(),)
            loop = m.Loop(tuple(self.stream.shuffled([(m.Await(goes_on), *body, step), way_out])))
        return [m.Assign(counter, m.Number(start)), loop]

    def scoped(self, depth: int) -> Statements:
        of_type = self.sketch.scalar()
        taken = {each.name for each in self.actor.borrowed}
        earlier = [
            each.variable for each in m.every(m.Scoped, tuple(self.actor.body)) if each.variable.name not in taken
        ]
        name = self.sketch.name("t")
        if earlier and self.stream.chance(0.2):  # the same name in two scopes
            name, of_type = earlier[-1].name, earlier[-1].type  # type: ignore[assignment]
        variable = m.Variable(name, of_type, (self.draw.of(of_type, self.stream.between(0, 1)),))
        with self.borrowing(variable):
            body = self.some(depth)
            if self.actor.is_process:
                body.append(
                    m.Assign(
                        self.sketch.add_local(self.actor, m.Variable(self.sketch.name("seen"), of_type)), m.Place(name)
                    )
                )
        return [m.Scoped(variable, tuple(body))]

    def call(self, depth: int) -> Statements:
        if not self.sketch.procedures:
            return self._flat()
        procedure = self.stream.pick(self.sketch.procedures)
        scope, arguments = self.sketch.scope(self.actor), list[m.Expression]()
        stored = m.written_by(scope.expanded(procedure.body))
        for parameter in procedure.parameters:
            wanted = parameter.type
            if parameter.name in stored or not is_data(wanted):
                place = self.draw.place(lambda found, wanted=wanted: found == wanted, True, True)  # type: ignore[misc]
                arguments.append(place or self.sketch.add_global(self.sketch.variable(wanted)))
            else:
                place = self.draw.place(lambda found, wanted=wanted: fits(found, wanted), is_fixed=True)  # type: ignore[misc]
                arguments.append(place if place and self.stream.chance(0.5) else self.sketch.value(wanted))
        return [m.Call(procedure.name, tuple(arguments))]

    def block(self, depth: int, first: Statements | None = None) -> Statements:
        with self.inside("in_block"):
            body = [*(first or (self.branch(0) if self.stream.chance(0.3) else ())), *self.some(depth + 1, 3)]
            if self.stream.chance(0.25) and "visibility" in self.sketch.features:
                body += self._swap_through_scratch()
        return [m.Block((*body, PROBE) if self.stream.chance(0.25) else tuple(body))]

    def _swap_through_scratch(self) -> Statements:
        one = self.draw.place(lambda found: isinstance(found, m.Integer), True, True)
        if not one or not isinstance(of_type := self.draw.type_of(one), m.Integer):
            return []
        other = self.draw.of(of_type, 1)
        scratch = self.sketch.add_global(m.Variable(self.sketch.name("tmp"), of_type))
        self.sketch.unread.add(scratch.name)
        return [m.Assign(scratch, other), self.assignment(), m.Assign(one, scratch)]

    def atomic(self, depth: int, first: Statements | None = None) -> Statements:
        with self.inside("in_atomic"):
            return [m.Atomic(self.probed([*(first or [self.assignment()]), *self.some(depth)]))]

    def ending_with(self, assign: m.Assign) -> m.Statement:
        """Any statement for an atomic block whose last step is this one."""
        sketch, ways = self.sketch, list[Callable[[], m.Statement]]([lambda: assign])
        ways.append(lambda: m.If(((m.Await(m.operation("!=", assign.target, assign.value)), assign), (m.Else(),))))
        ways += [lambda: m.Block((assign,))] * sketch.has("blocks") + [lambda: m.Atomic((assign,))]
        if sketch.has("scoped-variables"):
            variable = m.Variable(sketch.name("t"), self.draw.type_of(assign.target), (assign.value,))
            ways.append(lambda: m.Scoped(variable, (m.Assign(assign.target, m.Place(variable.name)),)))
        ways += [lambda: self.call_of((assign,))] * 2 * sketch.has("procedures")
        return self.stream.pick(ways)()

    def call_of(self, body: m.Body) -> m.Call:
        self.sketch.private_procedures.append(m.Procedure(self.sketch.name("op"), (), body))
        return m.Call(self.sketch.private_procedures[-1].name, ())

    def add(self, statements: Statements) -> None:
        first, *rest = statements
        if isinstance(first, m.Assign | m.Receive | m.Send | m.Block | m.Atomic) and self.stream.chance(0.3):
            # The search tries it, goes back, and then looks at what it has undone.
            first = m.If(((first,), (PROBE, first)))
        self.actor.body += [first, *rest]
        if self.stream.chance(0.6):
            self.actor.body.append(PROBE)

    def together(self, first: Statements) -> Statements:
        """A statement that may wait, perhaps as the start of a block or an atomic block."""
        if self.sketch.wants("atomic", 0.3):
            return self.atomic(self.stream.between(0, 1), first)
        return self.block(0, first) if self.sketch.wants("blocks", 0.25) else first


def add_function(sketch: Sketch) -> None:
    parameters = [m.Variable(sketch.name("p"), sketch.scalar()) for _ in range(sketch.stream.between(1, 2))]
    draw = Expressions(sketch, Actor("", borrowed=parameters, is_process=False))
    draw.may_poll = False
    result = draw.integer(sketch.stream.between(1, 2)) if sketch.stream.chance(0.7) else draw.condition(1)
    sketch.functions.append(m.Function(sketch.name("fn"), tuple(parameters), result))


def add_procedure(sketch: Sketch) -> None:
    """It can be called in a block too."""
    types = [sketch.stream.pick(sketch.variables).type for _ in range(sketch.stream.between(0, 2))]
    parameters = [m.Variable(sketch.name("p"), each) for each in types if not m.every(m.Channel, each)]
    parameters = [each for each in parameters if sketch.has("array-arguments") or not isinstance(each.type, m.Array)]
    writer = Writer(sketch, Actor("", borrowed=list(parameters), is_process=False))
    body = [writer.assignment(), *writer.some(1)] if sketch.stream.chance(0.7) else writer.scoped(0)
    if not sketch.has("scoped-variables") and m.every(m.Scoped, tuple(body)):
        body = [writer.assignment()]
    sketch.procedures.append(m.Procedure(sketch.name("op"), tuple(parameters), tuple(body)))
