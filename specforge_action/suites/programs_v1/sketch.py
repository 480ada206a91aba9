"""A program while it is being drawn: its types, variables and processes."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, Scope, constant, values_of
from ..stream import Stream

_ENUMERATIONS = (
    m.Enumeration("Phase", ("idle", "busy", "done")),
    m.Enumeration("Tag", ("req", "ack")),
    m.Enumeration("Colour", ("red", "green", "blue", "grey")),
)
_SMALL = ((0, 1), (0, 2), (0, 3), (0, 3), (0, 4), (0, 7), (1, 4), (0, 15))
_SIGNED = ((-1, 1), (-2, 2), (-4, 3), (-9, 9))
_WIDE = ((0, 255), (0, 255), (0, 256), (97, 122), (0, 1023), (0, 32767), (0, 65535), (0, 100_000), (0, 1 << 29))
_WIDE_AND_SIGNED = ((-128, 127), (-32768, 32767), (-300, 300), (-70_000, 70_000))
_STEMS = {m.Boolean: "b", m.Integer: "x", m.Enumeration: "e", m.Array: "a", m.Record: "r", m.Channel: "c", m.Link: "to"}
_DEEPEST_NESTING = 4  # of records and arrays. The C that Rumur writes triples with each level.


def _nesting(of_type: m.Type) -> int:
    if isinstance(of_type, m.Array):
        return 1 + _nesting(of_type.item)
    if isinstance(of_type, m.Record):
        return 1 + max(_nesting(each.type) for each in of_type.fields)
    return 0


@dataclass
class Actor:
    """A process, or the body of a procedure or a function."""

    name: str
    copies: int = 1
    is_started: bool = False
    parameters: list[m.Variable] = field(default_factory=list)
    variables: list[m.Variable] = field(default_factory=list)
    body: list[m.Statement] = field(default_factory=list)
    borrowed: list[m.Variable] = field(default_factory=list)  # counters and scoped variables, while in their bodies
    reserved: set[str] = field(default_factory=set)  # which only the statement that made them may store into
    provided: m.Expression | None = None
    knows_itself: bool = False  # whether it may read the number of its copy
    is_private: bool = False  # whether it sees no globals just now
    is_process: bool = True

    def process(self) -> m.Process:
        own = tuple(self.variables), self.copies, tuple(self.parameters)
        return m.Process(self.name, tuple(self.body), *own, self.provided)


class Sketch:
    def __init__(self, stream: Stream, features: Collection[str]) -> None:
        self.stream, self.features = stream, features
        self.variables: list[m.Variable] = []
        self.functions: list[m.Function] = []
        self.procedures: list[m.Procedure] = []
        self.private_procedures: list[m.Procedure] = []  # which only the episode that made them may call
        self.actors: list[Actor] = []
        self.reserved: set[str] = set()  # globals that only the episode which made them may store into
        self.unread: set[str] = set()  # variables that no other episode, and no property, may even read
        self.has_fixed_pids = False
        self._counts, self._records = Counter[str](), list[m.Record]()
        self._enumerations = stream.sample(_ENUMERATIONS, stream.between(1, 2)) if self.has("enums") else []
        self._scope = Scope(m.Program((), tuple(m.Variable(each.name, each) for each in self._enumerations)))

    def has(self, feature: str) -> bool:
        return feature in self.features

    def wants(self, feature: str, probability: float = 0.5) -> bool:
        return self.has(feature) and self.stream.chance(probability)

    def name(self, stem: str) -> str:
        self._counts[stem] += 1
        return f"{stem}{self._counts[stem]}"

    def program(self) -> m.Program:
        processes = tuple(actor.process() for actor in self.actors)
        return m.Program(
            processes, tuple(self.variables), tuple(self.functions), (*self.procedures, *self.private_procedures)
        )

    def visible(self, actor: Actor) -> list[m.Variable]:
        shared = [] if actor.is_private else self.variables
        variables = {each.name: each for each in (*shared, *actor.parameters, *actor.variables, *actor.borrowed)}
        return [each for each in variables.values() if each.name not in self.unread]

    def scope(self, actor: Actor) -> Scope:
        scope = self._scope.with_variables([*self.variables, *actor.parameters, *actor.variables, *actor.borrowed])
        scope.program, scope.copies = m.Program((), (), tuple(self.functions), tuple(self.procedures)), actor.copies
        return scope

    def integer(self) -> m.Integer:
        ranges: Sequence[tuple[int, int]] = _SIGNED if self.wants("negative-numbers", 0.35) else _SMALL
        if self.wants("wide-numbers", 0.4):
            ranges = _WIDE_AND_SIGNED if ranges is _SIGNED else _WIDE
        return m.Integer(*self.stream.pick(ranges))

    def scalar(self) -> m.Scalar:
        if self._enumerations and self.stream.chance(0.25):
            return self.stream.pick(self._enumerations)
        return BOOLEAN if self.stream.chance(0.25) else self.integer()

    def array(self, item: m.Type) -> m.Array:
        indexes: list[m.Scalar] = [m.Integer(0, self.stream.pick([0, 1, 1, 2, 2, 3]))] * 10
        return m.Array(self.stream.pick([*indexes, BOOLEAN, *self._enumerations[1:]]), item)

    def record(self) -> m.Record:
        if self._records and self.stream.chance(0.5):
            return self.stream.pick(self._records)
        types = [self.data_type(0.2, 0.35 * bool(self._records)) for _ in range(self.stream.between(1, 3))]
        types = [each if _nesting(each) < _DEEPEST_NESTING else self.scalar() for each in types]
        self._records.append(m.Record(self.name("Rec"), tuple(self.variable(each, "f") for each in types)))
        return self._records[-1]

    def data_type(self, arrays: float = 0.25, records: float = 0.25) -> m.Type:
        item: m.Type = self.scalar()
        if self.wants("records", records):
            item = self.record()
        return self.array(item) if self.wants("arrays", arrays) else item

    def value(self, scalar: m.Type) -> m.Expression:
        """A constant, often at an end of its range."""
        values = values_of(scalar)
        near_zero = min(max(self.stream.between(0, 3), values[0]), values[-1])
        return constant(scalar, self.stream.pick([values[0], values[-1], near_zero, self.stream.pick(values)]))

    def variable(self, of_type: m.Type, stem: str = "") -> m.Variable:
        item = of_type.item if isinstance(of_type, m.Array) else of_type
        initial: list[m.Expression] = []
        if isinstance(item, m.Boolean | m.Integer | m.Enumeration) and self.stream.chance(0.55):
            is_list = isinstance(of_type, m.Array) and isinstance(item, m.Integer) and self.stream.chance(0.5)
            if isinstance(of_type, m.Array) and is_list and values_of(item)[0] >= 0:
                initial = [self.value(item) for _ in values_of(of_type.index)]
            else:
                initial = [self.value(item)]
        return m.Variable(self.name(stem or _STEMS[type(of_type)]), of_type, tuple(initial))

    def add_global(self, variable: m.Variable, is_reserved: bool = False) -> m.Place:
        self.variables.append(variable)
        if is_reserved:
            self.reserved.add(variable.name)
        return m.Place(variable.name)

    def add_local(self, actor: Actor, variable: m.Variable, is_reserved: bool = False) -> m.Place:
        actor.variables.append(variable)
        if is_reserved:
            actor.reserved.add(variable.name)
        return m.Place(variable.name)
