"""Which programs are valid. This also leaves out whatever the three languages would read differently."""

import re
from collections import Counter
from collections.abc import Sequence

from .. import model as m
from .flow import Edge, Flow, flow_of
from .operators import BINARY
from .scope import BOOLEAN, LARGEST, Scope, fits, named, need, values_of, width
from .statements import MOST_CHOICES, Context, check_body

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,30}")
_MOST_VALUES, _MOST_COPIES = 300, 8
_CONSTANTS = (m.Number, m.Truth, m.Member)
_IN_A_CLAIM = {*BINARY, "and", "or", "not", "implies", "len"}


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
        need(
            not any(isinstance(node, m.Start | m.Each | m.Join | m.Choose) for node in m.walk(procedure)),
            "a bad procedure",
        )
        _check_labels(procedure)
        check_body(procedure.body, Context(scope.with_variables(procedure.parameters)))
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
    scopes: list[m.Function | m.Procedure | m.Process] = [*program.functions, *program.procedures, *program.processes]
    for owner in scopes:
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
            need(0 <= capacity <= MOST_CHOICES and fields and not m.every(m.Channel, fields), "a bad channel")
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
        is_single = is_local and len(variable.initial) == 1 and not any(map(_reads_a_channel, m.walk(value)))
        is_computed = is_single and (item is variable.type or not m.names_in(value))
        need(is_computed or isinstance(value, _CONSTANTS), f"the first value of {variable.name} must be constant")
        scope.check(value, item)


def _reads_a_channel(node: m.Node) -> bool:
    return isinstance(node, m.Poll | m.Apply) or (isinstance(node, m.Operation) and node.symbol == "len")


def _check_process(process: m.Process, outer: Scope) -> None:
    need(1 <= process.copies <= _MOST_COPIES, "a process has too many copies, or none")
    scope = outer.with_variables([])
    scope.copies = process.copies
    for variable in (*process.parameters, *process.variables):
        _check_variable(variable, scope, is_local=True)
        scope = scope.with_variables([variable])
        need(all(each.capacity for each in m.every(m.Channel, variable)), "a rendezvous channel is local")
    for each in process.parameters:
        need(not each.initial and not m.every(m.Channel, each) and not m.every(m.Array, each), "a bad parameter")
    links = [each.name for each in process.variables if isinstance(each.type, m.Link)]
    first = [each for each in process.body[: len(links)] if isinstance(each, m.Assign)]
    set_first = [each.target.name for each in first if isinstance(each.value, m.LinkTo)]
    need(links == set_first, "a process must start by setting its links")
    if process.provided:
        outer.check(process.provided, BOOLEAN)
    check_body(process.body, Context(scope), may_start_freely=True)
    whole = outer.expanded(process.body)
    scoped = {(each.variable.name, each.variable.type) for each in m.every(m.Scoped, whole)}
    need(len(scoped) == len(dict(scoped)), "scoped variables with one name differ in type")
    _check_labels(process)
    inner = Scope(outer.program).inside(process)
    _check_flow(flow_of(process, inner), inner)
    for counter in (loop.counter for loop in m.every(m.Each, whole)):
        is_own = m.Variable(counter.name, scope.type_of(counter)) in process.variables
        need(is_own and m.every(m.Place, process).count(counter) == 1, "a loop's counter is used elsewhere")
    if priority := m.priority_of(process):
        is_fixed = [type(each) for each in priority.initial] == [m.Number]
        need(is_fixed and fits(priority.type, m.Integer(1, _MOST_COPIES)), "a priority is out of range")
    if m.has_priorities(outer.program):
        is_plain = not any(isinstance(node, m.Atomic | m.Unless | m.Timeout | m.Join) for node in m.walk(whole))
        need(is_plain and not any(map(inner.is_rendezvous, m.walk(whole))), "priorities go only with plain steps")


def _check_labels(owner: m.Process | m.Procedure) -> None:
    labels = {each.label for each in m.every(m.Labelled, owner)}
    need(all(each.label in labels for each in m.every(m.Goto, owner)), "a goto has no label")


def has_fixed_pids(program: m.Program) -> bool:
    """Whether each copy's number in SPIN is its place in the program, though a process that ends frees its own."""
    started, names = m.started(program), [each.name for each in program.processes]
    if not started:
        return True
    order = list(dict.fromkeys(each.process for each in m.every(m.Start, program)))
    if names[-len(order) - 1 :] != [m.STARTER, *order]:
        return False
    starter = named(program.processes, m.STARTER)
    starts = tuple(m.every(m.Start, starter))
    is_sorted = list(starts) == sorted(
        m.every(m.Start, program), key=lambda each: (order.index(each.process), each.copy)
    )
    return is_sorted and (len(starts) == 1 or m.Atomic(starts) in m.every(m.Atomic, starter))


def _check_starts(program: m.Program) -> None:
    started, joins = m.started(program), m.every(m.Join, program)
    for name in started:
        named(program.processes, name)
    knows_pids = any(each.result for each in m.every(m.Start, program))
    for process in program.processes:
        if process.name == m.STARTER:
            need(process.copies == 1 and not process.provided and process.name not in started, "init is not plain")
        need(process.name in started or not process.parameters, f"{process.name} has parameters, but is never started")
        need(process.name not in {each.process for each in m.every(m.Start, process)}, "a process starts itself")
        need(not (process.provided and joins), "a process that may not end is waited for")
        knows_pids |= process.name in started and m.SELF in m.walk(process)
    knows_pids |= bool(m.every(m.At, program.claim))
    need(not knows_pids or has_fixed_pids(program), "a started process's number is used, but may vary")
    need(started.isdisjoint(each.process for each in m.every(m.At, program.claim)), "a started process's label is read")
    need(not (joins and program.claim), "init would wait for the claim too")
    first = program.processes[0]
    need(not joins or (first.name == m.STARTER and m.every(m.Join, first) == joins), "only a first init can wait")


def _check_flow(flow: Flow, scope: Scope) -> None:
    by_source: dict[int, list[Edge]] = {}
    for edge in flow.edges:
        by_source.setdefault(edge.source, []).append(edge)
    for location, edges in by_source.items():
        firsts = [edge.action for edge in edges]
        if any(edge.rank for edge in edges):
            offers = [edge for edge in edges if scope.is_rendezvous(edge.action)]
            only_escapes = all(
                edge.rank < 0 and isinstance(edge.action, m.Send) and not edge.keeps_turn for edge in offers
            )
            need(only_escapes, "a rendezvous is beside an else or an escape")
        if m.Else() in firsts:
            peers = scope.expanded(tuple(edge.action for edge in edges if not edge.rank))
            is_plain = not any(isinstance(node, m.Send | m.Receive | m.Poll | m.Timeout) for node in m.walk(peers))
            is_plain &= not any(isinstance(each, m.Block) and m.Else() in m.walk(each) for each in peers)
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
