"""The `init` command."""

import json
import os
import re
import shlex

from ..basics.about import DOCS, NAME, REPOSITORY
from ..basics.errors import EXIT_PASSED, InputError
from ..basics.text import for_log
from ..kinds import MACHINE_ASKS
from ..settings import values
from ..settings.definitions import CONFIG_FILE, OPTIONS, TASK_SET_NAMES, Settings
from ..settings.profiles import ONLY_NEW_FAULTS
from ..suites import CIRCUITS, FRESH, PROGRAMS, suite_of
from ..system import console
from ..system.files import ancestors, write_atomically
from ..taskfiles.reading import load_tasks
from .arguments import Invocation

_SUGGESTED = {
    "submission": "submission.json",
    "suite": FRESH.name,
    "seed": "0",
    "n": "100",
    "difficulty": "medium",
    "min-balanced-accuracy": "0.9",
    "max-wrong-verdicts": "0",
    "max-newly-wrong": "0",
}
# With no base: the committed answers are "safe", so a leak or a missing answer fails by itself.
_SUGGESTED_FOR_POLICIES = {
    "submission": "submission.json",
    "min-balanced-accuracy": "1",
    "max-wrong-verdicts": "0",
    "baseline": "none",
}
_KEPT_TASKS = "specforge-tasks"
_SUGGESTED_FOR_A_SOLVER = {
    "defaults": "check",
    "extra-tasks": _KEPT_TASKS,
    "max-wrong-verdicts": "0",
    "max-newly-wrong": "0",
}
_KEPT_TASKS_README = "Each task file here is added to every check. Keep shrunk failures here.\n"
_WORKFLOW = """\
name: {name}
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
        uses: {action}@v1 # its settings are in {config}
{inputs}      # A private repository needs Code Security for this step. The annotations and summary show without.
      - if: ${{{{ !cancelled() && steps.specforge.outputs.sarif-file != '' }}}}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{{{ steps.specforge.outputs.sarif-file }}}}
"""


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[\w.][\w./%-]*", text) else json.dumps(text, ensure_ascii=False)


def _own_policies(settings: Settings) -> list[str]:
    """The ids of the tasks, if all are the user's own policies. The task files needn't exist yet."""
    if settings.solver or not settings.tasks:
        return []
    try:
        tasks = load_tasks(settings.tasks)[0]
    except InputError:
        return []
    return [task.id for task in tasks] if all(task.ask == "refine" and not suite_of(task.id) for task in tasks) else []


def _settings_text(settings: Settings, has_policies: bool) -> str:
    without_solver = _SUGGESTED_FOR_POLICIES if has_policies else _SUGGESTED
    suggested = {
        name: text
        for name, text in (_SUGGESTED_FOR_A_SOLVER if settings.solver else without_solver).items()
        if not (settings.tasks and name in TASK_SET_NAMES) and not (settings.ask in MACHINE_ASKS and "wrong" in name)
    }
    if settings.suite in (CIRCUITS.name, PROGRAMS.name) and not settings.tasks:
        suggested["suite"] = settings.suite
    has_old_faults = settings.solver and suggested.get("suite") == PROGRAMS.name
    if has_old_faults:
        suggested |= ONLY_NEW_FAULTS
    command = "check" if settings.solver else "score"
    lines = [f"# Read by the Action and by `{NAME} {command}`. Every setting: {DOCS}/settings.md"]
    for name, text in (suggested | dict(settings.typed)).items():
        several = OPTIONS[name].is_list and "\n" in text
        value = json.dumps(values.lines(text), ensure_ascii=False) if several else _scalar(text)
        lines.append(f"{name}: {value}")
    if not any(map(settings.gave, ("tasks", "difficulty", "solver", "view", "ask"))):
        lines.append("# To catch a checker's bugs, use `suite: corners-v1` with `n: 300`, or gate the solver itself.")
    if suggested.get("suite") == CIRCUITS.name and not settings.skip_features:
        lines.append(f"# If the checker lacks some of AIGER 1.9, name that in `skip-features`: {DOCS}/circuits.md")
    if has_old_faults:
        lines.append(
            f"# Only faults that the base doesn't have fail the check. Old ones are listed: {DOCS}/programs.md"
        )
    return "\n".join(lines) + "\n"


def _workflow(settings: Settings) -> tuple[str, str]:
    """Its path and text. GitHub runs only the workflows at a repository's root."""
    here = os.getcwd()
    root = next((each for each in (here, *ancestors(here)) if os.path.exists(os.path.join(each, ".git"))), here)
    package = os.path.relpath(here, root).replace(os.sep, "/") if root != here else ""
    name = "-".join(["specforge", *re.findall(r"[A-Za-z0-9_]+", package)])
    text = _WORKFLOW.format(
        name=name,
        comment="" if settings.comment == "never" else "  pull-requests: write # for the comment\n",
        action=f"{REPOSITORY}/check" if settings.solver else REPOSITORY,
        config=CONFIG_FILE,
        inputs=f"        with:\n          working-directory: {_scalar(package)}\n" if package else "",
    )
    return os.path.relpath(os.path.join(root, ".github", "workflows", f"{name}.yml")), text


def main(invocation: Invocation) -> int:
    settings = invocation.settings
    if settings.hide_seed:
        raise InputError(
            f"a hidden seed doesn't belong in a committed file. Give it in the workflow: {DOCS}/recipes.md"
        )
    if idle := next(
        (name for name in settings.explicit if ("check" if settings.solver else "score") not in OPTIONS[name].commands),
        None,
    ):
        raise InputError(f"--{idle} has no effect {'with' if settings.solver else 'without'} --solver. Leave it out.")
    policies = _own_policies(settings)
    files = dict([(CONFIG_FILE, _settings_text(settings, bool(policies))), _workflow(settings)])
    if policies:
        files[settings.submission[0]] = json.dumps({name: {"violated": False} for name in policies}, indent=2) + "\n"
    if settings.solver and not settings.extra_tasks:
        files[os.path.join(_KEPT_TASKS, "README.md")] = _KEPT_TASKS_README
    kept = [path for path in files if os.path.lexists(path)]
    if CONFIG_FILE in kept and settings.explicit:
        raise InputError(
            "it already exists, and init overwrites nothing. Edit it instead of passing flags.", CONFIG_FILE
        )
    for path, text in files.items():
        if path not in kept:
            write_atomically(path, text)
        console.out(for_log(f"Kept {path}, which already exists." if path in kept else f"Wrote {path}."))
    if settings.solver:
        console.out(f"\nNext, try it, and commit these files:\n  {NAME} check")
        return EXIT_PASSED
    if policies:
        console.out(
            f'\nEach answer is "safe", so a leak fails the build. Try it, and commit these files:\n  {NAME} score'
        )
        return EXIT_PASSED
    answers = shlex.quote(settings.submission[0])
    is_plain = settings.view in (None, "table") and settings.ask not in MACHINE_ASKS
    other = f"to try it out: {NAME} run bfs" if is_plain else f"for a model: {NAME} run llm --endpoint URL --model NAME"
    steps = (
        "",
        "Next, write the answers, check them, and commit them with these files:",
        f"  {NAME} run -o {answers} -- YOUR_SOLVER    ({other} -o {answers})",
        f"  {NAME} score",
    )
    console.out("\n".join(map(for_log, steps)))
    return EXIT_PASSED
