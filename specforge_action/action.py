"""The Action: inputs from the environment, into the same pipeline as the command line."""

import os
from collections.abc import Mapping

from .base.errors import EXIT_PASSED, InputError
from .base.text import count, did_you_mean, for_log, show
from .github.runner import Runner
from .pipeline.exit_codes import guarded
from .pipeline.output_paths import input_files
from .pipeline.publish import announce
from .pipeline.run import run_gate
from .pipeline.select_tasks import chosen_part, select_tasks
from .pipeline.source import Files
from .settings.definitions import OPTIONS, Settings
from .settings.resolve import resolve
from .system import console
from .system.files import refuse_overwrite, remove


def main() -> int:
    runner = Runner({**os.environ, "GITHUB_ACTIONS": "true"})
    return guarded(runner, lambda: _run(runner))


def _run(runner: Runner) -> int:
    given = {
        key.removeprefix("INPUT_").lower(): value.strip()
        for key, value in os.environ.items()
        if key.startswith("INPUT_") and value.strip()
    }
    mode = "tasks" if given.get("mode", "").lower() == "tasks" else "score"
    known = {name: value for name, value in given.items() if name in OPTIONS}
    settings = resolve(known, mode, in_action=True, refused=_misplaced(given, mode))
    return _write_tasks(settings, runner) if mode == "tasks" else run_gate(Files(settings, runner))


def _misplaced(given: Mapping[str, str], mode: str) -> InputError | None:
    inputs = [name for name, option in OPTIONS.items() if "input" in option.spellings]
    for name in given:
        if name not in inputs:
            return InputError(f"unknown input {show(name)}{did_you_mean(name, inputs)}.")
        if mode not in OPTIONS[name].commands and given.get("mode", mode).lower() == mode:
            other = "score" if mode == "tasks" else "tasks"
            return InputError(
                f"the input {name} has no effect with `mode: {mode}`. Move it to the `mode: {other}` step."
            )
    return None


def _write_tasks(settings: Settings, runner: Runner) -> int:
    from .export import Job
    from .export.rows import write_rows

    settings.require_valid()
    refuse_overwrite([settings.tasks_file], input_files(settings))
    remove(settings.tasks_file)
    task_set, notices = select_tasks(settings)
    tasks = chosen_part(task_set, settings)
    write_rows(Job(settings.tasks_file, task_set, tasks, blind=True))
    announce(runner, notices)
    console.out(for_log(f"Wrote {count(len(tasks), 'blind task')} to {settings.tasks_file} ({task_set.describe()})."))
    runner.write_outputs(
        {"tasks-file": runner.workspace.relative(settings.tasks_file), "task-set-digest": task_set.digest}
    )
    return EXIT_PASSED
