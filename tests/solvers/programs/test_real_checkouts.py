"""Each real checker, gated from a repository that wraps it. The faulty wrapper misreads one construct."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from ...own_files.repository import write_files, write_program
from ...support import commit, needs, posix_only, spec_of

pytestmark = posix_only

WRAPPER = """#!/bin/sh
for model; do :; done
{fault}
exec {program} "$@"
"""
COUNTER = spec_of({"a": 0, "b": 0}, [("up", {"a": 0}, {"a": {"incr": 1}}), ("idle", {}, {"b": 1})], forbid={"a": 1})
MACHINES = {"tasks/counter.json": json.dumps({"id": "counter", "spec": COUNTER, "property": "p"})}
PROMELA = '#include "limit.h"\nbyte x = 3;\nbyte unused;\ninit {\n  assert(x != 3)\n}\n'
MURPHI = "var x: 0..3;\nvar unused: 0..1;\nstartstate x := 3 end;\ninvariant x != 3\n"
SMT = "(declare-const x Int)\n(declare-const unused Int)\n(assert (>= x 3))\n(assert (<= x 3))\n(check-sat)\n"
Z3 = shutil.which("z3", path=os.path.dirname(sys.executable))


def misreading(old, new):
    """The real program gets an edited copy, in place of its last argument."""
    return f"""if [ -f "$model" ] && grep -q '{old}' "$model"; then
  copy=$(mktemp -d)/$(basename "$model"); cp -r "$(dirname "$model")"/* "$(dirname "$copy")"
  sed 's/{old}/{new}/' "$model" > "$copy"
  for word; do shift; [ "$word" = "$model" ] && word=$copy; set -- "$@" "$word"; done
fi"""


class Case(NamedTuple):
    program: str
    flags: list
    files: dict
    fault: str


CASES = {
    "spin, a machine": Case(
        "spin",
        ["--adapter", "spin", "--solver", "bin/mc -o3 -run -DCOLLAPSE"],
        MACHINES,
        '[ "$2" = -a ] && grep -q " + " "$model" && sed -i "s/assert(/skip; (true || /" "$model"',
    ),
    "spin, a file": Case(
        "spin",
        ["--adapter", "spin", "--solver", "bin/mc"],
        {"tasks/m.pml": PROMELA, "tasks/limit.h": "#define LIMIT 3\n"},
        misreading("!=", "=="),
    ),
    "rumur, a file": Case(
        "rumur",
        ["--adapter", "rumur", "--solver", "bin/mc --deadlock-detection off"],
        {"tasks/m.m": MURPHI},
        misreading("!=", "="),
    ),
    "abc, a machine": Case(
        "berkeley-abc",
        ["--adapter", "abc", "--solver", "bin/mc"],
        MACHINES,
        'set -- -c "$(echo "$2" | sed "s/; pdr/; comb; pdr/")"',
    ),
    "z3, a file": Case(
        Z3 or "z3",
        ["--adapter", "text", "--solver", "bin/mc {}", "--violated-when", "^sat$", "--safe-when", "^unsat$"],
        {"tasks/m.smt2": SMT},
        misreading(">=", ">"),
    ),
}


def gate(cli, flags, files, write):
    """The reports of a sound change and of a faulty one."""
    write_files(files | {".gitignore": "bin\n"})
    write(False)
    commit()
    flags = [*flags, "--tasks", next(iter(files)), "--baseline", "git:HEAD", "--locate", 0, "--json"]
    Path("NEWS").write_text("A sound change.\n")
    sound = cli("check", *flags).report
    write(True)
    return sound, cli("check", *flags).report


@pytest.mark.parametrize(
    "case", [pytest.param(case, marks=needs(case.program), id=name) for name, case in CASES.items()]
)
@pytest.mark.slow
def test_a_sound_change_passes_and_a_faulty_one_fails_with_a_small_task(case, cli, monkeypatch, tmp_path):
    def write(is_faulty):
        write_program("wrapper", WRAPPER.format(program=case.program, fault=case.fault if is_faulty else ""))

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    sound, faulty = gate(cli, [*case.flags, "--build", "mkdir -p bin && cp wrapper bin/mc"], case.files, write)
    assert sound["passed"], sound["reason"]
    assert sound["baseline_status"] == "compared"
    assert "doubt" not in sound["baseline"]
    assert not faulty["passed"]
    small = json.dumps(faulty["shrunk"][0]["task"])
    assert "unused" not in small
    assert "idle" not in small


@pytest.mark.skipif("TLA2TOOLS_JAR" not in os.environ, reason="it takes a jar; see docs/testing.md")
def test_tlc_from_a_jar_that_the_build_makes(cli):
    """The fault is in a standard module, which the jar holds."""
    model = (
        "---- MODULE M ----\nEXTENDS Naturals, Sequences\nVARIABLE x\nunused == 1\nInit == x = 0\nNext == x' = x\n"
        "Safe == x \\in Nat /\\ Known\n====\n"
    ).replace("Sequences", "Library")
    build = (
        "import shutil, zipfile, os; shutil.copy(os.environ['TLA2TOOLS_JAR'], 'bin/tla.jar');"
        "zipfile.ZipFile('bin/tla.jar', 'a').write('lib/Library', 'tla2sany/StandardModules/Library.tla')"
    )

    def write(is_faulty):
        write_files({"lib/Library": f"---- MODULE Library ----\nKnown == {'FALSE' if is_faulty else 'TRUE'}\n====\n"})

    files = {"tasks/M.tla": model, "tasks/M.cfg": "INIT Init\nNEXT Next\nINVARIANT Safe\n", "build.py": build}
    flags = ["--adapter", "tlc", "--solver", "bin/tla.jar", "--build", f"mkdir -p bin && {sys.executable} build.py"]
    sound, faulty = gate(cli, flags, files, write)
    assert sound["passed"], sound["reason"]
    assert faulty["baseline"]["changed_verdicts"] == ["M"]
    assert "unused" not in faulty["shrunk"][0]["task"]["text"]
