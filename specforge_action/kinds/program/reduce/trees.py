"""Finding and replacing one part of a program, and clearing away what that leaves unused."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from .. import model as m

T = TypeVar("T")
Path = tuple[int, ...]


def located(tree: Any) -> list[tuple[Path, Any]]:
    """Every part of it, outermost first."""
    found: list[tuple[Path, Any]] = [((), tree)]
    for path, each in found:
        found += [((*path, at), part) for at, part in enumerate(m.parts(each))]
    return found


def bodies(program: m.Program) -> Iterator[tuple[Path, m.Body]]:
    for path, each in located(program):
        if isinstance(each, tuple) and each and isinstance(each[0], m.Statement):
            yield path, each


def replaced(tree: T, path: Path, new: Any) -> T:
    if not path:
        return new  # type: ignore[no-any-return]
    parts = list(m.parts(tree))
    parts[path[0]] = replaced(parts[path[0]], path[1:], new)
    return m.with_parts(tree, parts)


def without_statements(tree: T, is_dropped: Any) -> T:
    """Wherever they are. A statement that is left with an empty body goes too."""

    def cleaned(part: Any) -> Any:
        if not isinstance(part, m.Node | tuple):
            return part
        parts = [cleaned(each) for each in m.parts(part) if not (isinstance(each, m.Statement) and is_dropped(each))]
        if isinstance(part, m.If | m.Loop):
            parts = [tuple(filter(None, parts[0]))]
        if isinstance(part, tuple):
            parts = [each for each in parts if not _is_hollow(each)]
        return m.with_parts(part, parts)

    return cleaned(tree)  # type: ignore[no-any-return]


def _is_hollow(part: Any) -> bool:
    if isinstance(part, m.If | m.Loop):
        return part.options in ((), ((m.Else(),),))
    return isinstance(part, m.Statement) and not all(m.bodies_of(part))


def tidied(program: m.Program) -> m.Program:
    """Without empty processes, or declarations and labels that nothing names."""
    while (neater := _tidied_once(program)) != program:
        program = neater
    return program


def _tidied_once(program: m.Program) -> m.Program:
    owners: list[m.Process | m.Procedure] = [*program.processes, *program.procedures]
    empty = {each.name for each in owners if not each.body}
    if empty:
        program = without_statements(program, lambda it: isinstance(it, m.Start | m.Call) and m.parts(it)[0] in empty)
    nodes = m.walk(program)
    used = {m.parts(each)[0] for each in nodes if isinstance(each, m.Place | m.Apply | m.Call | m.Link | m.LinkTo)}
    labels = {each.label for each in nodes if isinstance(each, m.Goto | m.At)}

    def kept(declarations: tuple[Any, ...], names: Collection[Any] = used) -> tuple[Any, ...]:
        return tuple(each for each in declarations if each.name in names and each.name not in empty)

    def unlabelled(node: m.Node) -> m.Node:
        if not isinstance(node, m.Labelled) or node.label in labels:
            return node
        return node if program.forbids_deadlock and node.label.startswith("end") else node.body[0]

    processes = tuple(
        replace(each, variables=kept(each.variables, {m.PRIORITY, *m.names_in(each)}))
        for each in program.processes
        if each.body
    )
    return replace(
        program,
        processes=m.rewritten(processes, unlabelled),
        variables=kept(program.variables),
        functions=kept(program.functions),
        procedures=kept(program.procedures),
    )
