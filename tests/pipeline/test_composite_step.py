"""The composite action's own script, with the real pip and a package of one file in place of the locked ones."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from ..sides.backend import build_editable
from ..support import ROOT, posix_only

pytestmark = posix_only
MANIFEST = yaml.safe_load((ROOT / "check/action.yml").read_text())
GATE = """import os, sys
def check():
    print("ran", "mysolver.pth" in os.listdir(sys.argv[1]), os.environ.get("LD_LIBRARY_PATH"))
    return 1
"""


@pytest.fixture
def step(workspace):
    for folder in ("check", "specforge_action", "temp", "wheels"):
        Path(folder).mkdir()
    shutil.copy(ROOT / "check/entrypoint.py", "check")
    Path("specforge_action/__init__.py").touch()
    Path("specforge_action/action.py").write_text(GATE)
    wheel = Path("wheels", build_editable("wheels")).read_bytes()
    Path("requirements.lock").write_text(f"mysolver==1 --hash=sha256:{hashlib.sha256(wheel).hexdigest()}\n")

    def run(**variables):
        job = {
            "RUNNER_TEMP": f"{workspace}/temp",
            "GITHUB_ACTION_PATH": f"{workspace}/check",
            "GITHUB_OUTPUT": "output",
        }
        job |= {"SPECFORGE_PYTHON": sys._base_executable, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{workspace}/wheels"}
        script = MANIFEST["runs"]["steps"][-1]["run"]
        environment = {"PATH": os.environ["PATH"], **job, **variables}
        ran = subprocess.run([shutil.which("bash"), "-ec", script], env=environment, capture_output=True, text=True)
        assert os.listdir("temp") == []
        return ran.returncode, ran.stdout.splitlines()[-1] if ran.stdout else ran.stderr

    return run


def test_every_action_inside_is_pinned_to_a_commit():
    versions = [each["uses"].partition("@")[2] for each in MANIFEST["runs"]["steps"] if "uses" in each]
    assert [len(version) for version in versions] == [40]


@pytest.mark.parametrize("where", ["variables", "file"])
def test_the_jobs_pip_settings_do_not_stop_the_install(where, step, workspace):
    Path("constraints.txt").write_text("mysolver==2\n")
    options = {"user": "1", "require-virtualenv": "true", "constraint": "constraints.txt", "no-binary": ":all:"}
    options |= {
        "prefix": f"{workspace}/elsewhere",
        "root": f"{workspace}/elsewhere",
        "target": f"{workspace}/elsewhere",
    }
    Path("pip.conf").write_text("[global]\n" + "".join(f"{name} = {value}\n" for name, value in options.items()))
    variables = {f"PIP_{name.upper().replace('-', '_')}": value for name, value in options.items()}
    assert step(**variables if where == "variables" else {"PIP_CONFIG_FILE": "pip.conf"}) == (1, "ran True None")


@pytest.mark.parametrize("jobs_own", [None, "/job/lib"])
def test_an_interpreter_that_needs_its_library_gets_it_and_the_job_keeps_its_own(jobs_own, step, workspace):
    Path("moved/bin").mkdir(parents=True)
    python = workspace / "moved/bin/python"
    python.write_text(
        f'#!/bin/sh\ncase $LD_LIBRARY_PATH in */moved/*) exec {sys._base_executable} "$@";; esac; exit 127'
    )
    python.chmod(0o755)
    variables = {"LD_LIBRARY_PATH": jobs_own} if jobs_own else {}
    assert step(SPECFORGE_PYTHON=str(python), **variables) == (1, f"ran True {jobs_own}")


def test_the_jobs_python_serves_where_none_could_be_set_up(step):
    assert step(SPECFORGE_PYTHON="", PATH=f"{Path(sys._base_executable).parent}:/usr/bin:/bin") == (1, "ran True None")


def test_with_no_python_the_step_says_what_to_install(step):
    code, said = step(SPECFORGE_PYTHON="", PATH="/nowhere")
    assert (code, "Install Python 3.10" in said) == (3, True)


def test_a_system_with_no_build_of_z3_still_runs_the_gate(step):
    with open("requirements.lock", "a") as lock:
        lock.write(f"z3-solver==1 \\\n    --hash=sha256:{'0' * 64}\n")
    assert step() == (1, "ran True None")
