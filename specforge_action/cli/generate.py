"""The `generate` command."""

from .. import console
from ..errors import EXIT_PASSED
from ..export import write_task_file
from ..files import refuse_overwrite
from ..publish import announce
from ..report_files import input_files
from ..selection import select_tasks
from ..text import count
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, output = invocation.settings, str(invocation.output)
    refuse_overwrite([output], input_files(settings))
    task_set, notices = select_tasks(settings)
    write_task_file(output, task_set.tasks)
    announce(notices)
    console.err(f"Wrote {count(len(task_set.tasks), 'task')} with the answer key to {output} ({task_set.describe()}).")
    return EXIT_PASSED
