"""Imports run one way, and only the kinds' own folders know which kinds exist."""

import ast
import graphlib
import re

import pytest

import specforge_action as api
from specforge_action.kinds import KINDS
from specforge_action.kinds.uses import Use
from specforge_action.taskfiles.reading import read_tasks

from .designs.support import DOOR, task_of
from .support import ROOT

PACKAGE = ROOT / "specforge_action"
FILES = sorted(PACKAGE.rglob("*.py"))


def name_of(path):
    return path.relative_to(PACKAGE).as_posix().removesuffix(".py")


def import_nodes(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    return [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]


def imports_of(path):
    """The modules of ours that a file imports, at any depth."""
    package = path.relative_to(PACKAGE).parts[:-1]
    for node in import_nodes(path):
        if getattr(node, "level", 0):
            base = PACKAGE.joinpath(*package[: len(package) - node.level + 1], *(node.module or "").split("."))
            for alias in node.names:
                modules = (base / f"{alias.name}.py", base / alias.name / "__init__.py")
                options = (*modules, base.with_suffix(".py"), base / "__init__.py")
                yield name_of(next(option for option in options if option.exists()))


def libraries_of(path):
    for node in import_nodes(path):
        if not getattr(node, "level", 0):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else (alias.name for alias in node.names)


GRAPH = {name_of(path): set(imports_of(path)) for path in FILES}


def top(name):
    return name.partition("/")[0]


def kind_of(name):
    parts = name.split("/")
    return parts[1] if parts[0] == "kinds" and len(parts) > 2 else None


def test_imports_run_one_way():
    layers = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?`) \|", layers, re.MULTILINE)
    depth = {name: index for index, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}
    assert set(map(top, GRAPH)) == set(depth)
    pairs = {(top(user), top(used)) for user, targets in GRAPH.items() for used in targets}
    assert [(user, used) for user, used in pairs if user != used and depth[used] <= depth[user]] == []
    graphlib.TopologicalSorter(GRAPH).prepare()


def test_every_folder_of_a_kind_has_a_row():
    assert set(filter(None, map(kind_of, GRAPH))) == set(KINDS)


def test_only_kinds_suites_and_the_python_api_import_a_particular_kind():
    outsiders = [name for name in GRAPH if not kind_of(name) and top(name) not in ("suites", "api")]
    assert [(name, used) for name in outsiders for used in GRAPH[name] if kind_of(used)] == []


def test_a_kind_builds_only_on_those_after_it():
    order = list(KINDS)
    pairs = {(kind_of(user), kind_of(used)) for user, targets in GRAPH.items() for used in targets}
    assert [pair for pair in pairs if all(pair) and order.index(pair[1]) < order.index(pair[0])] == []


@pytest.mark.parametrize("folder", ["scoring", "report", "shrink", "sides", "pipeline", "solvers"])
def test_no_code_asks_what_kind_a_task_is(folder):
    asks = re.compile(r"KINDS\[|\.kind (?:is|==|in)\b|isinstance\([\w.]*(?:model|kind)\b|\.model\.\w|PublicTask")
    assert [path.name for path in (PACKAGE / folder).rglob("*.py") if asks.search(path.read_text("utf-8"))] == []


def test_the_shrinker_knows_no_suite():
    assert [name for name in GRAPH if top(name) == "shrink" and "suites" in map(top, GRAPH[name])] == []


@pytest.mark.parametrize("kind", KINDS)
def test_the_trusted_core_does_no_input_or_output_and_sees_no_label_or_search(kind):
    core = {name for name in GRAPH if name.startswith((f"kinds/{kind}/evidence/", f"kinds/{kind}/model"))}
    while more := {used for name in core for used in GRAPH[name]} - core:
        core |= more
    assert [name for name in core if top(name) not in ("kinds", "basics", "documents")] == []
    assert [name for name in core if re.search(r"/(key|search|kind|rows|reduce)\b", name)] == []
    libraries = {top(each) for name in core - {"kinds/z3_library"} for each in libraries_of(PACKAGE / f"{name}.py")}
    assert libraries.isdisjoint({"os", "io", "pathlib", "subprocess", "socket", "sys"})


def test_an_adapter_starts_nothing():
    for path in (PACKAGE / "solvers/adapters").glob("*.py"):
        assert "subprocess" not in set(libraries_of(path))
        assert GRAPH[name_of(path)].isdisjoint({"solvers/programs/launcher", "system/processes", "solvers/execute"})


@pytest.mark.parametrize("suite", ["classic", *(path.name for path in sorted(PACKAGE.glob("suites/*_v1")))])
def test_a_frozen_suite_uses_no_search_but_its_own(suite):
    own = [name for name in GRAPH if name.startswith(f"suites/{suite}")]
    used = {each for name in own for each in GRAPH[name] if top(each) not in ("suites", "basics", "documents", "task")}
    assert [
        name for name in used if not re.fullmatch(r"kinds/(\w+/)?(model|evidence/\w+|builder|writer|key|posed)", name)
    ] == []
    assert any("FROZEN" in (PACKAGE / f"{name}.py").read_text() for name in own)


def test_the_table_of_uses_is_true():
    stories = [api.generate(1, suite="stories-v1", difficulty="easy", view=view)[0] for view in ("table", "prose")]
    machine, table, prose = (task.frozen() for task in (*api.generate(1), *stories))
    (circuit,), _ = read_tasks([("c.aag", b"aag 1 1 0 1 0\n2\n2\n")])
    (file,), _ = read_tasks([("m.pml", b"init { skip }")], ".pml")
    program = api.generate(1, suite="programs-v1", difficulty="easy")[0].frozen()
    policy = api.generate(1, suite="stories-v1", difficulty="easy", ask="refine")[0].frozen()
    design = task_of(ask="model", text="A door.", spec=DOOR).frozen()
    rows = {"Machine": [machine, table], "Another story": [prose, design], "Policy": [policy], "Circuit": [circuit]}
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for title, tasks in (rows | {"Program": [program], "A user's": [file]}).items():
        listed = re.search(rf"^\| {title}[^|]*\| (.*) \|$", page, re.MULTILINE)[1]
        for task in tasks:
            assert set(listed.split(", ")) == {use.name for use in Use if task.allows(use)}
