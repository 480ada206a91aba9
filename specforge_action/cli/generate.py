"""The `generate` command."""

from ..basics.errors import EXIT_PASSED
from ..basics.text import count
from ..export.rows import write_task_file
from ..kinds.uses import Use, require
from ..pipeline.output_paths import check_output
from ..pipeline.publish import announce
from ..pipeline.select_tasks import select_tasks
from ..system import console
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, output = invocation.settings, str(invocation.output)
    check_output(output, settings)
    task_set, notices, _ = select_tasks(settings)
    require(task_set.tasks, Use.ROW)
    write_task_file(output, task_set.tasks)
    announce(invocation.runner, notices)
    console.err(f"Wrote {count(len(task_set.tasks), 'task')} with the answer key to {output} ({task_set.describe()}).")
    return EXIT_PASSED
