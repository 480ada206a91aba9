"""Records what a release does: `python -m tests.released.record COMMIT`.

The folder named after the commit holds `commands.txt`, the files that those commands read, and `recorded.json`.
If it has a folder `at-base`, the commands run in a repository whose one commit has those files in place of the others.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
# Wording, timings and versions may change. Everything else in a report is a promise.
_FREE_KEYS = {"reason", "message", "notices", "versions", "solver", "about", "speed", "shrunk", "compared_by"}
_MAY_IMPROVE = ("shrink", "fuzz")  # which small tasks they write is no promise
_COMMIT = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "t", "EMAIL": "t@example.com", "DATE": "2026-01-01T00:00:00+01:00"}.items()
}
PATH = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])


def commands(folder):
    return [line for line in (folder / "commands.txt").read_text().splitlines() if line and not line.startswith("#")]


def lay_out(folder, workspace):
    shutil.copytree(folder, workspace, dirs_exist_ok=True)
    if (folder / "at-base").exists():
        shutil.copytree(folder / "at-base", workspace, dirs_exist_ok=True)
        script = "git init -qb main && git add . :!recorded.json :!commands.txt && git commit -qm base"
        subprocess.run(script, shell=True, cwd=workspace, env={"PATH": PATH, **_COMMIT}, check=True)
        shutil.copytree(folder, workspace, dirs_exist_ok=True)


def promised(value):
    if isinstance(value, dict):
        return {key: promised(item) for key, item in value.items() if key not in _FREE_KEYS}
    return list(map(promised, value)) if isinstance(value, list) else value


def _content(path):
    """A submission's `_meta` may gain keys."""
    return re.sub(rb', "solver_name": "[^"]*"', b"", path.read_bytes(), count=1)


def observed(command, code, stdout):
    """What a command did, given that it wrote only under `out`."""
    written = sorted(path for path in Path("out").rglob("*") if path.is_file())
    files = {path.as_posix(): hashlib.sha256(_content(path)).hexdigest()[:24] for path in written}
    return {
        "exit": code,
        "report": promised(json.loads(stdout)) if stdout.startswith("{") else None,
        "files": bool(files) if command.startswith(_MAY_IMPROVE) else files,
    }


def main(commit):
    folder, recorded = HERE / commit, {}
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", commit, "specforge_action"], cwd=HERE.parent.parent)
        subprocess.run(["tar", "-xC", scratch], input=archive, check=True)
        lay_out(folder, Path(scratch, "workspace"))
        os.chdir(Path(scratch, "workspace"))
        environment = {"PYTHONPATH": scratch, "PATH": PATH, "XDG_CACHE_HOME": scratch}
        for command in commands(folder):
            shutil.rmtree("out", ignore_errors=True)
            words = [sys.executable, "-m", "specforge_action", *shlex.split(command)]
            ran = subprocess.run(words, capture_output=True, text=True, env=environment)
            recorded[command] = observed(command, ran.returncode, ran.stdout)
        os.chdir(HERE)
    rows = ",\n".join(f"{json.dumps(command)}: {json.dumps(found)}" for command, found in recorded.items())
    (folder / "recorded.json").write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    main(sys.argv[1])
