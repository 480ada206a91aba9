"""The `init` command."""

import json
import os
import re
import shlex

from ..base.about import DOCS, NAME, REPOSITORY
from ..base.errors import EXIT_PASSED, InputError
from ..base.text import for_log
from ..settings import values
from ..settings.definitions import CONFIG_FILE, OPTIONS, TASK_SET_NAMES, Settings
from ..suites import FRESH
from ..system import console
from ..system.files import write_atomically
from .arguments import Invocation

WORKFLOW_FILE = ".github/workflows/specforge.yml"
_SUGGESTED = {
    "submission": "submission.json",
    "suite": FRESH.name,
    "seed": "0",
    "n": "100",
    "difficulty": "medium",
    "min-balanced-accuracy": "0.9",
}
_WORKFLOW = """\
name: specforge
on:
  pull_request:
  merge_group:
  push:
    branches: [main, master]
permissions:
  contents: read
  security-events: write # for the SARIF upload
  actions: read # for the SARIF upload, in a private repository
{comment}jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: specforge
        uses: {repository}@v1 # its settings are in {config}
      # A private repository needs Code Security for this step. Without it, the annotations and summary still show.
      - if: ${{{{ !cancelled() && steps.specforge.outputs.sarif-file != '' }}}}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{{{ steps.specforge.outputs.sarif-file }}}}
"""


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w./%-]*", text) else json.dumps(text, ensure_ascii=False)


def _settings_text(settings: Settings) -> str:
    suggested = {name: text for name, text in _SUGGESTED.items() if not (settings.tasks and name in TASK_SET_NAMES)}
    lines = [f"# Read by the Action and by `{NAME} score`. Every setting: {DOCS}/settings.md"]
    for name, text in (suggested | settings.typed).items():
        several = OPTIONS[name].parse is values.lines and "\n" in text
        value = json.dumps(values.lines(text), ensure_ascii=False) if several else _scalar(text)
        lines.append(f"{name}: {value}")
    if not settings.tasks and not settings.gave("difficulty"):
        lines.append("# `difficulty: hard` catches more kinds of bug, and takes some seconds longer.")
    return "\n".join(lines) + "\n"


def main(invocation: Invocation) -> int:
    settings = invocation.settings
    if settings.hide_seed:
        raise InputError(
            f"a hidden seed doesn't belong in a committed file. Give it in the workflow: {DOCS}/recipes.md"
        )
    comment = "" if settings.comment == "never" else "  pull-requests: write # for the comment\n"
    files = {
        CONFIG_FILE: _settings_text(settings),
        WORKFLOW_FILE: _WORKFLOW.format(comment=comment, repository=REPOSITORY, config=CONFIG_FILE),
    }
    kept = [path for path in files if os.path.lexists(path)]
    if CONFIG_FILE in kept and settings.explicit:
        raise InputError(
            "it already exists, and init overwrites nothing. Edit it instead of passing flags.", CONFIG_FILE
        )
    for path, text in files.items():
        if path not in kept:
            write_atomically(path, text)
        console.out(f"Kept {path}, which already exists." if path in kept else f"Wrote {path}.")
    answers = shlex.quote(settings.submission[0])
    steps = (
        "",
        "Next, write the answers, check them, and commit them with these files:",
        f"  {NAME} run -o {answers} -- YOUR_SOLVER    (to try it out: {NAME} run bfs -o {answers})",
        f"  {NAME} score",
    )
    console.out("\n".join(map(for_log, steps)))
    return EXIT_PASSED
