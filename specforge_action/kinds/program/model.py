"""The form of a concurrent program. Task files hold these nodes by name, so their names and fields can't change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Node:
    pass


# Types


@dataclass(frozen=True)
class Boolean(Node):
    pass


@dataclass(frozen=True)
class Integer(Node):
    low: int
    high: int


@dataclass(frozen=True)
class Enumeration(Node):
    name: str
    members: tuple[str, ...]


@dataclass(frozen=True)
class Link(Node):
    """Names one channel of a global array of channels, and serves as an index into that array."""

    family: str
    size: int


@dataclass(frozen=True)
class Array(Node):
    index: Scalar
    item: Type


@dataclass(frozen=True)
class Record(Node):
    name: str
    fields: tuple[Variable, ...]


@dataclass(frozen=True)
class Channel(Node):
    capacity: int  # 0 for a rendezvous
    fields: tuple[Type, ...]


@dataclass(frozen=True)
class Variable(Node):
    name: str
    type: Type
    initial: tuple[Expression, ...] = ()  # one for each item of an array, or one for all, or none for the lowest value


# Expressions


@dataclass(frozen=True)
class Number(Node):
    value: int


@dataclass(frozen=True)
class Truth(Node):
    value: bool


@dataclass(frozen=True)
class Member(Node):
    name: str


@dataclass(frozen=True)
class Place(Node):
    name: str
    path: tuple[Expression | str, ...] = ()  # indexes and field names


@dataclass(frozen=True)
class Operation(Node):
    """`evidence/operators.py` has the symbols."""

    symbol: str
    operands: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class LinkTo(Node):
    family: str
    index: Expression


@dataclass(frozen=True)
class Match(Node):
    """In a pattern, a field that must have this value. With none, any will do."""

    value: Expression | None = None


@dataclass(frozen=True)
class Poll(Node):
    """Whether a `Receive` with this pattern could run."""

    channel: Place
    pattern: tuple[Place | Match, ...]  # nothing is stored
    anywhere: bool = False


@dataclass(frozen=True)
class At(Node):
    process: str
    copy: int
    label: str


@dataclass(frozen=True)
class Apply(Node):
    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Quantified(Node):
    is_all: bool
    variable: Variable
    body: Expression


# Statements that are one step


@dataclass(frozen=True)
class Assign(Node):
    target: Place
    value: Expression


@dataclass(frozen=True)
class Await(Node):
    condition: Expression


@dataclass(frozen=True)
class Else(Node):
    """Can run only if nothing else at its place can."""


@dataclass(frozen=True)
class Timeout(Node):
    """Can run only if nothing else in the whole program can."""


@dataclass(frozen=True)
class Join(Node):
    """Waits until no other process is running."""


@dataclass(frozen=True)
class Assert(Node):
    condition: Expression


@dataclass(frozen=True)
class Print(Node):
    values: tuple[Expression, ...]


@dataclass(frozen=True)
class Send(Node):
    channel: Place
    values: tuple[Expression, ...]
    is_sorted: bool = False  # then it goes before the first message that is greater


@dataclass(frozen=True)
class Receive(Node):
    channel: Place
    pattern: tuple[Place | Match, ...]  # the places are filled from left to right
    anywhere: bool = False  # then it takes the first message that matches, and not only the oldest
    keeps: bool = False  # then the message stays


@dataclass(frozen=True)
class Choose(Node):
    target: Place
    low: int
    high: int


@dataclass(frozen=True)
class Start(Node):
    process: str
    copy: int
    arguments: tuple[Expression, ...] = ()
    result: Place | None = None  # gets the copy's number among all the program's processes


@dataclass(frozen=True)
class Block(Node):
    """Only its first statement may wait, and an `If` in it takes the first option that can run."""

    body: Body


# Statements that hold or order steps


@dataclass(frozen=True)
class If(Node):
    options: tuple[Body, ...]


@dataclass(frozen=True)
class Loop(Node):
    options: tuple[Body, ...]


@dataclass(frozen=True)
class While(Node):
    condition: Expression
    body: Body


@dataclass(frozen=True)
class For(Node):
    counter: Place
    low: int
    high: Expression  # which is worked out before each round
    body: Body


@dataclass(frozen=True)
class Each(Node):
    """Receives each message of a channel in turn, and sends it again before the body runs."""

    counter: Place  # of the rounds. Nothing else may use it
    channel: Place
    item: Place
    body: Body


@dataclass(frozen=True)
class CountUp(Node):
    """Counts from `low`, one step at a time, and stops at any value up to `high`."""

    counter: Place
    low: int
    high: Expression


@dataclass(frozen=True)
class Break(Node):
    pass


@dataclass(frozen=True)
class Goto(Node):
    label: str


@dataclass(frozen=True)
class Labelled(Node):
    """A process may wait for ever at a label that starts with "end", and that is no deadlock."""

    label: str
    body: Body


@dataclass(frozen=True)
class Atomic(Node):
    """After its first step, no other process moves for as long as this one can."""

    body: Body


@dataclass(frozen=True)
class Unless(Node):
    """Before each step of the body, the escape is taken if its first step can run."""

    body: Body
    escape: Body


@dataclass(frozen=True)
class Scoped(Node):
    variable: Variable  # which gets its initial value in a step of its own
    body: Body


@dataclass(frozen=True)
class Call(Node):
    """Stands for the procedure's body, with the arguments in place of the parameters."""

    name: str
    arguments: tuple[Expression, ...]


# The whole


@dataclass(frozen=True)
class Function(Node):
    name: str
    parameters: tuple[Variable, ...]
    result: Expression


@dataclass(frozen=True)
class Procedure(Node):
    name: str
    parameters: tuple[Variable, ...]
    body: Body


@dataclass(frozen=True)
class Process(Node):
    """It runs from the start, unless a `Start` names it."""

    name: str
    body: Body
    variables: tuple[Variable, ...] = ()
    copies: int = 1
    parameters: tuple[Variable, ...] = ()
    provided: Expression | None = None  # it moves only while this holds


@dataclass(frozen=True)
class Claim(Node):
    """From each state where `after` holds, or else from the first, `holds` must hold until `until` does.

    A state in which an atomic block can go on is not looked at.
    """

    holds: Expression
    after: Expression | None = None
    until: Expression | None = None


@dataclass(frozen=True)
class Program(Node):
    processes: tuple[Process, ...]
    variables: tuple[Variable, ...] = ()
    functions: tuple[Function, ...] = ()
    procedures: tuple[Procedure, ...] = ()
    claim: Claim | None = None
    forbids_deadlock: bool = False
    spellings: tuple[str, ...] = ()  # how it is written, which never changes what it means


Scalar = Boolean | Integer | Enumeration | Link
Type = Scalar | Array | Record | Channel
Expression = Number | Truth | Member | Place | Operation | LinkTo | Poll | At | Apply | Quantified
Action = Assign | Await | Else | Timeout | Join | Assert | Print | Send | Receive | Choose | Start | Block
Statement = (
    Action | If | Loop | While | For | Each | CountUp | Break | Goto | Labelled | Atomic | Unless | Scoped | Call
)  # fmt: skip
Body = tuple[Statement, ...]

STARTER = "init"
PRIORITY = "priority"  # a local. A process moves only if none with a higher one can, and without it has 1
TRUE, FALSE = Truth(True), Truth(False)
SKIP, SELF = Await(TRUE), Operation("self")


def operation(symbol: str, *operands: Expression) -> Operation:
    return Operation(symbol, operands)


def joined(symbol: str, operands: Iterator[Expression] | list[Expression]) -> Expression:
    """For "and" and "or", of any number of operands."""
    neutral = Truth(symbol == "and")
    kept = tuple(each for each in operands if each != neutral)
    return Operation(symbol, kept) if len(kept) > 1 else next(iter(kept), neutral)


def parts(tree: Any) -> tuple[Any, ...]:
    """Of a node or a tuple. Anything else has none."""
    if isinstance(tree, Node):
        return tuple(vars(tree).values())
    return tree if isinstance(tree, tuple) else ()


def with_parts(tree: T, new: list[Any]) -> T:
    return type(tree)(*new) if isinstance(tree, Node) else tuple(new)  # type: ignore[return-value]


def walk(tree: Any) -> list[Any]:
    """Every node in it, outermost first."""
    nodes, waiting = [], [tree]
    for each in waiting:
        if type(each) is tuple:
            waiting += each
        elif isinstance(each, Node):
            nodes.append(each)
            waiting += each.__dict__.values()
    return nodes


def every(kind: type[T], tree: Any) -> list[T]:
    return [each for each in walk(tree) if isinstance(each, kind)]


def rewritten(tree: T, change: Callable[[Any], Any]) -> T:
    """With `change` applied to each node, innermost first."""
    if not isinstance(tree, Node | tuple):
        return tree
    new = with_parts(tree, [rewritten(each, change) for each in parts(tree)])
    return change(new) if isinstance(new, Node) else new


def substituted(tree: T, values: Mapping[str, Expression]) -> T:
    def change(node: Node) -> Node:
        if not isinstance(node, Place) or node.name not in values:
            return node
        value = values[node.name]
        return Place(value.name, value.path + node.path) if isinstance(value, Place) else value

    return rewritten(tree, change) if values else tree


def names_in(tree: Any) -> set[str]:
    return {place.name for place in every(Place, tree)}


def written_by(tree: Any) -> set[str]:
    """The variables that its own statements store into. Calls must have been expanded."""
    names = set()
    for node in walk(tree):
        match node:
            case Assign(target) | Choose(target) | For(target) | CountUp(target):
                names.add(target.name)
            case Each(counter, _, item):
                names |= {counter.name, item.name}
            case Start(result=Place(name)):
                names.add(name)
            case Receive(pattern=pattern):
                names |= {each.name for each in pattern if isinstance(each, Place)}
    return names


def bodies_of(statement: Statement) -> tuple[Body, ...]:
    match statement:
        case If(options) | Loop(options):
            return options
        case Unless(body, escape):
            return body, escape
        case Block() | While() | For() | Each() | Labelled() | Atomic() | Scoped():
            return (statement.body,)
    return ()


def started(program: Program) -> set[str]:
    return {start.process for start in every(Start, program.processes)}


def computed_at_start(process: Process) -> tuple[Assign, ...]:
    """The locals whose first values depend on other variables."""
    return tuple(Assign(Place(each.name), each.initial[0]) for each in process.variables if names_in(each.initial))


def priority_of(process: Process) -> Variable | None:
    return next((each for each in process.variables if each.name == PRIORITY), None)


def has_priorities(program: Program) -> bool:
    return any(map(priority_of, program.processes))
