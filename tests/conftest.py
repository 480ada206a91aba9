import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import specforge_action as api
from specforge_action import action
from specforge_action.cli.main import main

from .github.stand_in import HEAD, LAGGING, TOKEN, GitHub
from .support import Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out)

    @property
    def text(self):
        return self.out + self.err


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """An empty folder, and none of the variables of a real Actions job."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "INPUT_", "OPENAI_", "GIT_DIR", "GIT_WORK")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GITHUB_ACTIONS", "false")
    monkeypatch.setenv("GITHUB_API_URL", "unset:")  # no test may reach the real API
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = tmp_path / "workspace"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        return Ran(main(list(map(str, arguments))), *capsys.readouterr())

    return run


class Job:
    """The runner's files and variables."""

    def __init__(self, folder, monkeypatch, capsys):
        self.folder, self.monkeypatch, self.capsys = folder, monkeypatch, capsys
        variables = {"ACTIONS": "true", "WORKSPACE": os.getcwd(), "REPOSITORY": "o/r", "SHA": "e" * 40}
        variables |= {"OUTPUT": folder / "output", "STEP_SUMMARY": folder / "summary", "EVENT_PATH": folder / "event"}
        for name, value in variables.items():
            monkeypatch.setenv(f"GITHUB_{name}", str(value))
        self.event("workflow_dispatch", {})

    def event(self, name, payload):
        self.monkeypatch.setenv("GITHUB_EVENT_NAME", name)
        (self.folder / "event").write_text(json.dumps(payload))

    def __call__(self, **inputs):
        for name in ("output", "summary"):
            (self.folder / name).write_text("")
        with self.monkeypatch.context() as step:
            for name, value in inputs.items():
                step.setenv(f"INPUT_{name.upper().replace('_', '-')}", str(value))
            return Ran(action.main(), *self.capsys.readouterr())

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in (self.folder / "output").read_text().splitlines())

    @property
    def summary(self):
        return (self.folder / "summary").read_text(encoding="utf-8")

    @property
    def report(self):
        return json.loads(Path("specforge-report.json").read_text())

    @property
    def results(self):
        return json.loads(Path("specforge.sarif").read_text())["runs"][0]["results"]


@pytest.fixture
def job(tmp_path, monkeypatch, capsys):
    return Job(tmp_path, monkeypatch, capsys)


@pytest.fixture
def tasks():
    return api.generate(20, seed=42)


@pytest.fixture
def answers(tasks):
    return api.bfs_baseline(tasks)


@pytest.fixture
def serve():
    servers = []

    def start(respond):
        servers.append(Server(respond))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def pauses(monkeypatch):
    """The waits between retries, recorded and skipped."""
    recorded = []
    monkeypatch.setattr("time.sleep", recorded.append)
    return recorded


@pytest.fixture
def github(job, serve, monkeypatch):
    """A pull request on a GitHub Enterprise server, whose payload names a base that lags."""
    stand_in = GitHub()
    stand_in.server = serve(stand_in)
    monkeypatch.setenv("GITHUB_API_URL", f"{stand_in.server.url}/api/v3")
    monkeypatch.setenv("INPUT_GITHUB-TOKEN", TOKEN)
    monkeypatch.setenv("INPUT_SEED", "42")
    job.event("pull_request", {"pull_request": {"number": 7, "base": {"sha": LAGGING}, "head": {"sha": HEAD}}})
    return stand_in
