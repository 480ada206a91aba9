"""Which programs are valid. Besides types and names, this leaves out what the three languages would read differently."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .. import model as m
from .flow import Edge, Flow, flow_of
from .operators import BINARY
from .scope import BOOLEAN, LARGEST, Scope, is_like, named, need, values_of, width

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,30}")
_MOST_VALUES, _MOST_COPIES, _MOST_CHOICES = 300, 8, 32
_CONSTANTS = (m.Number, m.Truth, m.Member)
_IN_A_BLOCK = (m.Assign, m.Await, m.Else, m.Assert, m.Print, m.Send, m.Receive, m.If, m.While, m.For, m.Scoped, m.Call)
_NEVER_FIRST = (m.Labelled, m.Unless)
_IN_A_CLAIM = {*BINARY, "and", "or", "not", "implies", "len"}


class _Context(NamedTuple):
    scope: Scope
    in_block: bool = False
    in_atomic: bool = False
    labels_behind: frozenset[str] = frozenset()


def check_program(program: m.Program) -> None:
    """Raises IllFormed. A store out of range is left for the search to find."""
    need(program.processes, "it has no process")
    _check_names(program)
    scope = Scope(program, checks_ranges=True)
    for position, function in enumerate(program.functions):
        need(_uses_only(m.every(m.Apply, function), program.functions[:position]), "a function is used too early")
        need(all(isinstance(each.type, m.Scalar) for each in function.parameters), "a function takes a record")
        need(isinstance(scope.with_variables(function.parameters).type_of(function.result), m.Scalar), "no result")
    for position, procedure in enumerate(program.procedures):
        need(_uses_only(m.every(m.Call, procedure), program.procedures[:position]), "a procedure is used too early")
        need(not any(isinstance(node, m.Labelled | m.Goto | m.Start) for node in m.walk(procedure)), "a bad procedure")
        _check_body(procedure.body, _Context(scope.with_variables(procedure.parameters)))
    for variable in program.variables:
        _check_variable(variable, scope, is_local=False)
        need(not isinstance(variable.type, m.Link), "a link is global")
    for process in program.processes:
        _check_process(process, scope)
    _check_starts(program)
    if program.claim:
        need(not program.forbids_deadlock, "it has a claim and forbids deadlock")
        for condition in filter(None, m.parts(program.claim)):
            scope.check(condition, BOOLEAN)
            need(_IN_A_CLAIM.issuperset(each.symbol for each in m.every(m.Operation, condition)), "a bad claim")
    need(not m.every(m.At, (program.processes, program.procedures, program.functions)), "only a claim reads labels")


def _uses_only(uses: Sequence[m.Apply | m.Call], earlier: Sequence[m.Function | m.Procedure]) -> bool:
    return {use.name for use in uses} <= {each.name for each in earlier}


def _check_names(program: m.Program) -> None:
    nodes = m.walk(program)
    types = {node for node in nodes if isinstance(node, m.Enumeration | m.Record)}
    owners = (*program.variables, *program.functions, *program.procedures, *program.processes, *types)
    shared = [each.name for each in owners]
    shared += [member for each in types if isinstance(each, m.Enumeration) for member in each.members]
    shared += {field.name for each in types if isinstance(each, m.Record) for field in each.fields}
    inner = {node.variable.name for node in nodes if isinstance(node, m.Scoped | m.Quantified)}
    for owner in (*program.functions, *program.procedures, *program.processes):
        own = [each.name for each in (*owner.parameters, *getattr(owner, "variables", ()))]
        own += [each.label for each in m.every(m.Labelled, owner)]
        for name, times in Counter([*shared, *inner, *own]).items():
            need(_NAME.fullmatch(name), "a name must be letters and digits")
            need(times == 1, f"{name} is declared twice")


def _check_type(of_type: m.Type, scope: Scope) -> None:
    match of_type:
        case m.Integer(low, high):
            need(-LARGEST <= low <= high <= LARGEST, "an integer has no values, or is too large")
        case m.Enumeration(_, members):
            need(members, "an enumeration has no members")
        case m.Link(family):
            need(scope.type_of(m.LinkTo(family, m.Number(0))) == of_type, "a link has the wrong size")
        case m.Array(index, item):
            need(values_of(index)[:1] == range(1) and not isinstance(index, m.Link), "an array must start at 0")
            need(not isinstance(item, m.Array | m.Link), "an array holds arrays or links")
            _check_type(item, scope)
        case m.Record(_, fields):
            need(fields and len({field.name for field in fields}) == len(fields), "a record's fields are wrong")
            for field in fields:
                _check_variable(field, scope, is_local=False)
            need(all(each.capacity for each in m.every(m.Channel, fields)), "a record holds a rendezvous")
            need(not m.every(m.Link, fields), "a record holds a link")
        case m.Channel(capacity, fields):
            need(0 <= capacity <= _MOST_CHOICES and fields and not m.every(m.Channel, fields), "a bad channel")
            for each in fields:
                has_records = any(isinstance(array.item, m.Record) for array in m.every(m.Array, each))
                need(not isinstance(each, m.Array) and not has_records, "a message holds an array that it can't")
                _check_type(each, scope)
    need(width(of_type) <= _MOST_VALUES, "a variable is too large")


def _check_variable(variable: m.Variable, scope: Scope, is_local: bool) -> None:
    _check_type(variable.type, scope)
    item = variable.type.item if isinstance(variable.type, m.Array) else variable.type
    need(len(variable.initial) in (0, 1, width(variable.type)), f"{variable.name} has too many or too few values")
    for value in variable.initial:
        need(isinstance(item, m.Boolean | m.Integer | m.Enumeration), f"{variable.name} can't have a first value")
        is_computed = is_local and len(variable.initial) == 1 and not m.every(m.Place | m.Apply, value)  # type: ignore[arg-type]
        need(is_computed or isinstance(value, _CONSTANTS), f"the first value of {variable.name} must be constant")
        scope.check(value, item)


def _check_process(process: m.Process, outer: Scope) -> None:
    need(1 <= process.copies <= _MOST_COPIES and 1 <= process.priority <= _MOST_COPIES, "too many or too few copies")
    scope = outer.with_variables([*process.parameters, *process.variables])
    scope.copies = process.copies
    for variable in (*process.parameters, *process.variables):
        _check_variable(variable, scope, is_local=True)
        need(all(each.capacity for each in m.every(m.Channel, variable)), "a rendezvous channel is local")
    for each in process.parameters:
        need(not each.initial and not m.every(m.Channel, each) and not m.every(m.Array, each), "a bad parameter")
    links = [each.name for each in process.variables if isinstance(each.type, m.Link)]
    set_first = [each.target.name for each in process.body[: len(links)] if _sets_a_link(each)]
    need(links == set_first, "a process must start by setting its links")
    if process.provided:
        outer.check(process.provided, BOOLEAN)
    _check_body(process.body, _Context(scope), may_start_freely=True)
    whole = outer.expanded(process.body)
    scoped = {(each.variable.name, each.variable.type) for each in m.every(m.Scoped, whole)}
    need(len(scoped) == len(dict(scoped)), "scoped variables with one name differ in type")
    labels = {each.label for each in m.every(m.Labelled, process)}
    need(all(each.label in labels for each in m.every(m.Goto, process)), "a goto has no label")
    inner = Scope(outer.program).inside(process)
    _check_flow(flow_of(process, inner), inner)
    if any(each.priority > 1 for each in outer.program.processes):
        is_plain = not any(isinstance(node, m.Atomic | m.Unless | m.Timeout | m.Join) for node in m.walk(whole))
        need(is_plain and not any(map(inner.is_rendezvous, m.walk(whole))), "priorities go only with plain steps")


def _sets_a_link(statement: m.Statement) -> bool:
    return isinstance(statement, m.Assign) and isinstance(statement.value, m.LinkTo)


def _check_starts(program: m.Program) -> None:
    """Each copy is started once and in order, so that a trace's process numbers can be told apart."""
    starter = next((each for each in program.processes if each.name == m.STARTER), m.Process(m.STARTER, ()))
    need(starter.copies == 1 and not starter.provided and not m.every(m.Goto, starter), "init is no plain process")
    straight = [inner for each in starter.body for inner in (each.body if isinstance(each, m.Atomic) else [each])]
    starts = [each for each in straight if isinstance(each, m.Start)]
    need(len(starts) == len(m.every(m.Start, program)), "only init starts processes, outside any branch or loop")
    need(len(m.every(m.Join, starter)) == len(m.every(m.Join, program)), "only init waits for the others")
    need(starter is program.processes[0] or not m.every(m.Join, starter), "init must come first to wait for the others")
    for process in program.processes:
        copies = [each.copy for each in starts if each.process == process.name]
        if copies or process.parameters:
            need(copies == list(range(process.copies)) and process is not starter, f"{process.name} is started wrongly")
            need(m.SELF not in m.walk(process), "a process that is started doesn't know its number")
            need(all(each.process != process.name for each in m.every(m.At, program.claim)), "a label can't be read")
        need(not (process.provided and m.every(m.Join, starter)), "a process that can't end is waited for")


def _check_body(body: m.Body, context: _Context, may_start_freely: bool = False) -> None:
    need(body, "a body is empty")
    need(may_start_freely or not isinstance(body[0], _NEVER_FIRST), "a label or an escape starts a branch or a block")
    need(not any(isinstance(each, m.Break | m.Goto) for each in body[:-1]), "a statement follows a jump")
    for statement in body:
        need(not context.in_block or isinstance(statement, _IN_A_BLOCK), "a block holds a statement that it can't")
        need(not isinstance(statement, m.Else), "else must start an option")
        _check_statement(statement, context)
        context = context._replace(labels_behind=context.labels_behind | _labels_in(statement))


def _labels_in(statement: m.Statement) -> set[str]:
    return {each.label for each in m.every(m.Labelled, statement)} if m.bodies_of(statement) else set()


def _check_statement(statement: m.Statement, context: _Context) -> None:
    scope, inner = context.scope, m.bodies_of(statement)
    if not inner:
        for place in m.every(m.Place, statement):
            need(place.name not in m.names_in(place.path), f"{place.name} is in its own index")
    match statement:
        case m.Assign(target, value):
            found = scope.type_of(target)
            need(is_like(scope.type_of(value), found) and not m.every(m.Channel, found), "an assignment mixes types")
            is_copy = context.in_block and target.name not in m.names_in(getattr(value, "path", ()))
            need(isinstance(found, m.Scalar) or is_copy, "only a block copies an array or a record")
        case m.Await(condition) | m.Assert(condition):
            scope.check(condition, BOOLEAN)
        case m.Print(values):
            need(
                all(isinstance(scope.type_of(each), m.Boolean | m.Integer | m.Enumeration) for each in values), "print"
            )
        case m.Send() | m.Receive():
            _check_message(statement, context)
        case m.Choose(target, low, high):
            need(not target.path and 0 <= low < high <= low + _MOST_CHOICES, "a choice has a bad range")
            _check_counter(target, low, high, scope)
        case m.CountUp(counter, low, high):
            _check_counter(counter, low, values_of(scope.type_of(high))[-1], scope)
            need(isinstance(scope.type_of(high), m.Integer), "a count must end at a number")
        case m.Start(name, _, arguments):
            scope.check_arguments(named(scope.program.processes, name).parameters, arguments)
        case m.Timeout() | m.Join():
            need(not context.in_atomic, "an atomic block waits for the other processes")
        case m.Goto(label):
            need(not context.in_atomic or label not in context.labels_behind, "an atomic block jumps back")
        case m.Call(name, arguments):
            procedure = named(scope.program.procedures, name)
            scope.check_arguments(procedure.parameters, arguments)
            stored = m.written_by(scope.expanded(procedure.body))
            for parameter, argument in zip(procedure.parameters, arguments, strict=True):
                need(isinstance(argument, m.Place) or parameter.name not in stored, "a value is stored into")
            _check_body(scope.called(statement), context)
        case m.If(options) | m.Loop(options):
            _check_options(options, context)
            need(isinstance(statement, m.If) or not context.in_atomic, "an atomic block may loop for ever")
        case _ if inner:
            _check_holder(statement, context)


def _check_counter(counter: m.Place, low: int, high: int, scope: Scope) -> None:
    need(not counter.path and low <= high, "a counter has a bad range")
    for value in (low, high):
        scope.check(m.Number(value), scope.type_of(counter))


def _check_message(statement: m.Send | m.Receive, context: _Context) -> None:
    scope, channel = context.scope, statement.channel
    if isinstance(statement, m.Send):
        scope.check_message(channel, statement.values)
        is_plain = not statement.is_sorted
        need(is_plain or all(isinstance(each, m.Integer) for each in scope.channel(channel).fields), "a bad sort")
    else:
        scope.check_message(channel, statement.pattern, stores=True)
        is_plain = not (statement.anywhere or statement.keeps)
        stores = [each.name for each in statement.pattern if isinstance(each, m.Place)]
        need(len(set(stores)) == len(stores), "a receive stores into one variable twice")
        need(m.written_by(statement).isdisjoint(m.names_in(channel)), "a receive changes its own channel")
    need(not scope.is_rendezvous(statement) or (is_plain and not context.in_block), "a rendezvous must be plain")


def _check_options(options: Sequence[m.Body], context: _Context) -> None:
    need(options and all(options), "a body is empty")
    need(not any(isinstance(option[0], m.Else) for option in options[:-1]), "else must be the last option")
    for option in options:
        is_else = isinstance(option[0], m.Else)
        need(not context.in_block or is_else or isinstance(option[0], m.Await), "a branch in a block has no guard")
        _check_body((m.SKIP, *option[1:]) if is_else else option, context)
        first = context.scope.expanded(option[0])
        while (inner := m.bodies_of(first)) and not isinstance(first, m.For | m.Scoped):
            need(not isinstance(first, m.While) and type(inner[-1][0]) is not m.Else, "an option starts with an else")
            first = inner[0][0]
    has_else = isinstance(options[-1][0], m.Else)
    need(has_else or not context.in_block, "a branch in a block has no else")
    need(len(options) > 1 or not has_else, "else is the only option")


def _check_holder(statement: m.Statement, context: _Context) -> None:
    scope, body = context.scope, m.bodies_of(statement)[0]
    whole = scope.expanded(body)
    need(body and not isinstance(body[0], m.Break | m.Goto), "a body is empty, or only a jump")
    need(isinstance(statement, m.Labelled) or not m.every(m.Labelled, statement), "a label is inside a block")
    match statement:
        case m.Labelled(label):
            need(len(body) == 1, "a label must have one statement")
            context = context._replace(labels_behind=context.labels_behind | {label})
        case m.Block():
            need(not any(each.anywhere for each in m.every(m.Receive, whole) if each is not whole[0]), "a late search")
            context = context._replace(in_block=True)
        case m.Atomic():
            ways = {type(node) for node in m.walk(whole) if _is_rendezvous(node, whole, scope)}
            need(len(ways) < 2, "an atomic block could pass its turn on for ever")
            need(not m.every(m.Unless, whole), "an atomic block has an escape")
            context = context._replace(in_atomic=True)
        case m.While(condition):
            scope.check(condition, BOOLEAN)
            need(context.in_block or not context.in_atomic, "an atomic block may loop for ever")
        case m.For(counter, low, high):
            _check_counter(counter, low, high + 1, scope)
            need(low <= high and counter.name not in m.written_by(whole), "a loop changes its own counter")
            context = context._replace(scope=scope.with_variables([m.Variable(counter.name, m.Integer(low, high))]))
        case m.Scoped(variable):
            need(len(variable.initial) == 1 and variable.name not in scope.types, "a scoped variable is wrong")
            need(isinstance(variable.type, m.Boolean | m.Integer | m.Enumeration), "a scoped variable is wrong")
            _check_statement(m.Await(m.operation("==", variable.initial[0], variable.initial[0])), context)
            scope.check(variable.initial[0], variable.type)
            context = context._replace(scope=scope.with_variables([variable]))
        case m.Unless(_, escape):
            need(escape and isinstance(escape[0], m.Await | m.Receive), "an escape must start by waiting")
            _check_body(escape, context)
    _check_body(body, context, may_start_freely=isinstance(statement, m.Unless) and isinstance(body[0], m.Unless))


def _is_rendezvous(node: m.Node, around: m.Body, scope: Scope) -> bool:
    """Without looking at its index, which may use a counter or a variable that is declared further in."""
    if not isinstance(node, m.Send | m.Receive):
        return False
    return any(not each.capacity for each in m.every(m.Channel, scope.types.get(node.channel.name)))


def _check_flow(flow: Flow, scope: Scope) -> None:
    by_source: dict[int, list[Edge]] = {}
    for edge in flow.edges:
        by_source.setdefault(edge.source, []).append(edge)
    for location, edges in by_source.items():
        firsts = [edge.action for edge in edges]
        if any(edge.rank for edge in edges):
            need(not any(map(scope.is_rendezvous, firsts)), "a rendezvous is beside an else or an escape")
        if m.Else() in firsts:
            peers = scope.expanded(tuple(edge.action for edge in edges if not edge.rank))
            is_plain = not any(isinstance(node, m.Send | m.Receive | m.Poll | m.Timeout) for node in m.walk(peers))
            need(is_plain and firsts.count(m.Else()) == 1, "an else is beside a channel or another else")
        need(location not in flow.jump_targets or not isinstance(firsts[0], m.Block), "a jump leads to a block")
    for edge in flow.edges:
        if edge.action == m.SKIP:
            last = edge
            for _ in flow.edges:
                need(last.target != edge.source, "a loop needs no condition")
                if len(by_source.get(last.target, ())) != 1:
                    break
                last = by_source[last.target][0]
