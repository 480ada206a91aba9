"""The Action: inputs from the environment, into the same pipeline as the command line."""

import json
import os
from collections.abc import Mapping

from .basics.errors import EXIT_PASSED, InputError, Notice
from .basics.text import count, did_you_mean, for_log, shorten, show
from .github.runner import Runner
from .kinds.uses import Use, require
from .pipeline.exit_codes import guarded
from .pipeline.output_paths import check_output
from .pipeline.publish import announce
from .pipeline.run import run_gate
from .pipeline.select_tasks import chosen_part, select_tasks
from .pipeline.source import Files
from .settings.definitions import OPTIONS, Settings
from .settings.resolve import resolve
from .system import console
from .system.files import remove


def main() -> int:
    runner = Runner({**os.environ, "GITHUB_ACTIONS": "true"})
    return guarded(runner, lambda: _run(runner))


def check() -> int:
    """The composite action, whose inputs come as one JSON object."""
    inputs = json.loads(os.environ.pop("SPECFORGE_INPUTS", "{}"))
    given = {name: str(value).strip() for name, value in inputs.items() if value is not None and str(value).strip()}
    runner = Runner({**os.environ, "GITHUB_ACTIONS": "true", "INPUT_GITHUB-TOKEN": given.get("github-token", "")})
    return guarded(runner, lambda: _check(runner, given))


def _check(runner: Runner, given: dict[str, str]) -> int:
    from .pipeline.check_source import CheckSource

    inputs = [name for name, each in OPTIONS.items() if "input" in each.spellings and "check" in each.commands]
    unknown = (
        InputError(f"unknown input {show(name)}{did_you_mean(name, inputs)}.") for name in given if name not in inputs
    )
    refused = next(unknown, None) or _enter(given.get("working-directory"))
    known = {name: value for name, value in given.items() if name in inputs}
    return run_gate(CheckSource(resolve(known, "check", in_action=True, refused=refused), runner))


def _run(runner: Runner) -> int:
    given = {
        key.removeprefix("INPUT_").lower(): value.strip()
        for key, value in os.environ.items()
        if key.startswith("INPUT_") and value.strip()
    }
    mode = "tasks" if given.get("mode", "").lower() == "tasks" else "score"
    inputs = [
        name for name, each in OPTIONS.items() if "input" in each.spellings and {"score", "tasks"} & {*each.commands}
    ]
    known = {name: _in_container(name, value, runner) for name, value in given.items() if name in inputs}
    unknown = [name for name in given if name not in inputs]
    refused = _misspelt(unknown, inputs) or _misplaced(known, mode) or _enter(known.get("working-directory"))
    notices = [_ignored(name, inputs) for name in unknown]
    settings = resolve(known, mode, in_action=True, refused=refused, notices=notices)
    return _write_tasks(settings, runner) if mode == "tasks" else run_gate(Files(settings, runner))


def _in_container(name: str, value: str, runner: Runner) -> str:
    if not OPTIONS[name].is_list:
        return value
    return "\n".join(runner.workspace.from_host(line.strip(), runner.repository) for line in value.split("\n"))


def _misspelt(unknown: list[str], inputs: list[str]) -> InputError | None:
    """A job's own variables arrive just as inputs do. Only a name with a hyphen can hardly be one of those."""
    for name in unknown:
        if "-" in name and (hint := did_you_mean(name, inputs)):
            return InputError(f"unknown input {show(name)}{hint}.")
    return None


def _ignored(name: str, inputs: list[str]) -> Notice:
    hint = did_you_mean(name, inputs)
    message = (
        f"Ignored {shorten('INPUT_' + name.upper())}: a variable of the job, or the unknown input {show(name)}{hint}."
    )
    return Notice("warning", message.replace("?).", "?)"))


def _misplaced(given: Mapping[str, str], mode: str) -> InputError | None:
    for name in given:
        if mode not in OPTIONS[name].commands and given.get("mode", mode).lower() == mode:
            other = "score" if mode == "tasks" else "tasks"
            return InputError(
                f"the input {name} has no effect with `mode: {mode}`. Move it to the `mode: {other}` step."
            )
    return None


def _enter(folder: str | None) -> InputError | None:
    try:
        os.chdir(folder or ".")
    except (OSError, ValueError):
        return InputError(f"working-directory is {show(folder)}, but there is no such folder. Did checkout run first?")
    return None


def _write_tasks(settings: Settings, runner: Runner) -> int:
    from .export import Job
    from .export.rows import write_rows

    settings.require_valid()
    check_output(settings.tasks_file, settings)
    remove(settings.tasks_file)
    task_set, notices, _ = select_tasks(settings)
    tasks = chosen_part(task_set, settings)
    require(tasks, Use.ROW)
    write_rows(Job(settings.tasks_file, task_set, tasks, blind=True))
    announce(runner, [*settings.notices, *notices])
    console.out(for_log(f"Wrote {count(len(tasks), 'blind task')} to {settings.tasks_file} ({task_set.describe()})."))
    runner.write_outputs(
        {"tasks-file": runner.workspace.relative(settings.tasks_file), "task-set-digest": task_set.digest}
    )
    return EXIT_PASSED
