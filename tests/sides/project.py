"""A solver's repository with a history, the machine that a job runs on, and the ways to build and clone it."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

from ..support import COMMAND, commit, git, mutex

TASKS = {"bug1": True, "bug2": True, "safe1": False, "safe2": False}
FAULTS = ("wrong", "crash", "unknown")
SOLVER = """#!{python} -IS
import json, os, sys
FAULTS, VERSION = {faults!r}, {version!r}
def main():
    if sys.argv[1:]:
        return print(VERSION)
    task = json.load(sys.stdin)["id"]
    if FAULTS.get(task) == "crash":
        os.abort()
    violated = "unknown" if FAULTS.get(task) == "unknown" else task.startswith("bug") != (FAULTS.get(task) == "wrong")
    print(json.dumps({{"violated": violated, "trace": ["enter0", "enter1"] if violated is True else None}}))
if __name__ == "__main__":
    main()
"""
FILES = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
    "src/mysolver/__main__.py": "from mysolver import main\nmain()\n",
    "wrapper.sh": 'exec "$PREFIX/bin/mc" "$@"\n',
    ".gitignore": "__pycache__\n.venv\nout\nbuild\n",
    "docs/large.txt": "Outside the sparse paths.\n",
    "Makefile": (
        "OUT = out\n$(OUT)/mc: $(OUT)/mc.o\n\tinstall $< $@\n"
        "$(OUT)/mc.o: src/mysolver/__init__.py\n\tmkdir -p $(OUT) && cp $< $@\n"
        "install: $(OUT)/mc\n\tinstall $< $(PREFIX)/bin/mc\n"
    ),
    "CMakeLists.txt": (
        "cmake_minimum_required(VERSION 3.13)\nproject(mc NONE)\nconfigure_file(src/mysolver/__init__.py mc COPYONLY)\n"
    ),
}
PIP = f"{sys.executable} -m pip --python %s/bin/python install -q --no-index --no-build-isolation --no-compile"
ACTIVE = PIP % "$VIRTUAL_ENV"


class SetUp(NamedTuple):
    build: str
    solver: str
    earlier_step: str = ""
    installed: str = ""  # how to start what the build installs, if that isn't the solver


SET_UPS = {
    "make": SetUp("make", "out/mc"),
    "make install": SetUp("make install", "mc"),
    "make install behind a script": SetUp("make install", "sh wrapper.sh"),
    "make install, unused": SetUp("make install", "out/mc", installed="mc"),
    "a shared output folder": SetUp("make OUT=$PREFIX/out", "$PREFIX/out/mc"),
    "a link": SetUp('ln -sf "$PWD/src/mysolver/__init__.py" $PREFIX/bin/mc', "sh wrapper.sh"),
    "a build that runs only once": SetUp("mkdir build && make install", "mc"),
    "the checkout on PATH": SetUp("make", "PATH=$LINK/out:$PATH mc"),
    "a link on PATH": SetUp("make", "mc", 'ln -sf "$PWD/out/mc" $PREFIX/bin/mc'),
    "pip": SetUp(f"{ACTIVE} .", "mysolver"),
    "pip -e": SetUp(f"{ACTIVE} -e .", "python -m mysolver"),
    "pip, in an earlier step": SetUp("", "mysolver", f"{ACTIVE} ."),
    "pip -e, in an earlier step": SetUp("", "python -m mysolver", f"{ACTIVE} -e ."),
    "pip, into .venv": SetUp(
        f"test -x .venv/bin/python && {PIP % '.venv'} -e . || exit 1",
        ".venv/bin/python -m mysolver",
        "python -m venv --without-pip .venv",
    ),
    "cmake, in a shared folder": SetUp('cmake -S . -B "$PREFIX/cmake"', "$PREFIX/cmake/mc", 'rm -rf "$PREFIX/cmake"'),
}
CLONES = {
    "whole": [],
    "shallow": ["--depth=1"],
    "without blobs": ["--filter=blob:none"],
    "without trees": ["--filter=tree:0"],
    "sparse": ["--filter=blob:none", "--depth=1", "--sparse"],
}


class Checked(NamedTuple):
    code: int
    report: dict
    log: str


class Project:
    def __init__(self, folder):
        self.folder, self.origin, self.job, self.versions = folder, folder / "origin", folder / "job", 0
        (folder / "prefix/bin").mkdir(parents=True)
        (folder / "link").symlink_to(self.job)
        venv.create(folder / "venv", symlinks=True)
        self.environment = os.environ | {
            "PREFIX": str(folder / "prefix"),
            "LINK": str(folder / "link"),
            "VIRTUAL_ENV": str(folder / "venv"),
            "PATH": f"{folder}/prefix/bin:{folder}/venv/bin:{os.environ['PATH']}",
        }
        rows = [{"id": name, "spec": mutex(not violated).spec, "property": "p"} for name, violated in TASKS.items()]
        files = FILES | {
            "tasks.json": json.dumps(rows),
            "backend.py": Path(__file__).with_name("backend.py").read_text(),
        }
        for name, text in files.items():
            (self.origin / name).parent.mkdir(parents=True, exist_ok=True)
            (self.origin / name).write_text(text)
        self.merge({})
        git("config", "uploadpack.allowFilter", "true", folder=self.origin)
        git("config", "uploadpack.allowAnySHA1InWant", "true", folder=self.origin)

    def _commit(self, faults):
        self.versions += 1
        path = self.origin / "src/mysolver/__init__.py"
        path.write_text(SOLVER.format(python=sys.executable, faults=faults, version=self.versions))
        path.chmod(0o755)
        return commit(self.origin)

    def merge(self, faults):
        self.base = self._commit(faults)

    def propose(self, faults, clone="whole"):
        git("checkout", "-qB", "change", folder=self.origin)
        self.head = self._commit(faults)
        git("checkout", "-q", "main", folder=self.origin)
        self.clone(*CLONES[clone])
        if clone == "sparse":
            git("sparse-checkout", "set", "src", folder=self.job)

    def clone(self, *options):
        shutil.rmtree(self.job, ignore_errors=True)
        git("clone", "-q", "--branch=change", *options, self.origin.as_uri(), self.job)

    def shell(self, script):
        done = subprocess.run(script, shell=True, cwd=self.job, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def start(self, set_up, *flags):
        self.shell(set_up.earlier_step)
        event = {"pull_request": {"base": {"sha": self.base}, "head": {"sha": self.head}}}
        (self.folder / "event.json").write_text(json.dumps(event))
        job = {"ACTIONS": "true", "EVENT_NAME": "pull_request", "SHA": self.head, "WORKSPACE": self.job}
        job |= {"EVENT_PATH": self.folder / "event.json", "SERVER_URL": "unset:"}
        options = ["--tasks", "tasks.json", "--build", set_up.build, "--solver", set_up.solver, "--shrink", 0]
        options += ["--max-wrong-verdicts", "none", "--max-unreplayed-claims", "none", "--json", *flags]
        return subprocess.Popen(
            [*COMMAND, "check", *map(str, options)],
            cwd=self.job,
            env=self.environment | {f"GITHUB_{name}": str(value) for name, value in job.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def check(self, set_up, *flags):
        process = self.start(set_up, *flags)
        out, err = process.communicate()
        return Checked(process.returncode, json.loads(out or "{}"), err)

    def installed_version(self, set_up):
        return int(self.shell(f"{set_up.installed or set_up.solver} --version"))

    def state(self):
        """The tracked files, and all that git keeps but the objects, which a partial clone may fetch."""
        tracked = [self.job / name for name in git("ls-files", folder=self.job).splitlines()]
        kept = [path for path in (self.job / ".git").rglob("*") if path.is_file() and "objects" not in path.parts]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in (*tracked, *kept) if path.exists()}
