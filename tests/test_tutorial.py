"""The tutorial's commands run, and print what it shows."""

import os
import re
import shutil
import subprocess
import sys

from .support import ROOT, needs, posix_only
from .test_project import blocks

_IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "t"), ("EMAIL", "t@example.com"))
}
_END = "--- exit code"


@needs("git")
@needs("make")
@posix_only
def test_each_command_prints_what_the_tutorial_shows():
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("docs/tutorial.md", "console")), re.MULTILINE)
    shutil.copytree(ROOT / "examples", "clone/examples")
    script = [f'specforge-action() {{ "{sys.executable}" -m specforge_action "$@"; }}']
    script += [f'{command}\necho "{_END} $?"' for command, _ in steps]
    ran = subprocess.run(
        ["bash", "-c", "\n".join(script)], cwd="clone", env=os.environ | _IDENTITY, capture_output=True, text=True
    )
    results = re.findall(rf"(.*?){_END} (\d+)\n", ran.stdout, re.DOTALL)
    for (command, shown), (printed, code) in zip(steps, results, strict=True):
        pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
        assert re.fullmatch(pattern, printed.strip("\n"), re.DOTALL), f"{command}\n{printed}\n{ran.stderr}"
        assert int(code) == shown.startswith("FAILED"), command
