"""The `export` command."""

from ..basics.errors import EXIT_PASSED, InputError, Notice
from ..basics.text import count, shorten
from ..export import FORMATS, Job
from ..kinds.uses import require
from ..pipeline.output_paths import check_output, input_files
from ..pipeline.publish import announce
from ..pipeline.select_tasks import chosen_part, select_tasks
from ..scoring.shortcuts import shortcut_notices
from ..system import console
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, output, kind = invocation.settings, str(invocation.output), invocation.export_format or "jsonl"
    chosen, inputs = FORMATS[kind], input_files(settings)
    if "require-proofs" in settings.explicit and not chosen.states_proofs:
        raise InputError(f"--require-proofs has no effect on --format {kind}. Leave it out.")
    blind = "blind" in invocation.switches
    check_output(output, settings)
    task_set, notices, remember = select_tasks(settings, settings.only)
    remember()
    tasks = chosen_part(task_set, settings)
    require(tasks, chosen.use)
    skipped = chosen.write(Job(output, task_set, tasks, blind, settings.require_proofs, inputs))
    reasons = [
        f"task {shorten(task_id)}: {reason}. Export it in another format." for task_id, reason in skipped.items()
    ]
    if len(skipped) == len(tasks):
        raise InputError(reasons[0])
    if kind == "pack":
        notices = [*notices, *shortcut_notices(task_set, None, settings.require_proofs)]
    announce(invocation.runner, [*notices, *(Notice("warning", f"Left out {reason}") for reason in reasons)])
    key = "with" if chosen.has_key and not blind else "without"
    console.err(
        f"Wrote {count(len(tasks) - len(skipped), 'task')} {key} the answer key to {output} ({task_set.describe()})."
    )
    return EXIT_PASSED
