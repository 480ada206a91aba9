"""The `export` command."""

import os

from ..base.errors import EXIT_PASSED, InputError
from ..base.text import count
from ..export.rows import MODEL_FORMATS, write_models, write_prompts, write_rows
from ..pipeline.output_paths import input_files
from ..pipeline.publish import announce
from ..pipeline.select_tasks import chosen_part, select_tasks
from ..system import console
from ..system.files import refuse_overwrite
from ..training.pack import FILES, write_pack
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, output, kind = invocation.settings, str(invocation.output), invocation.format or "jsonl"
    if "require-proofs" in settings.explicit and kind not in ("prompts", "pack"):
        raise InputError(f"--require-proofs has no effect on --format {kind}. Leave it out.")
    if kind == "pack" and (invocation.blind or settings.shard):
        raise InputError("a pack holds the answers and splits its own tasks. Leave out --blind and --shard.")
    inputs = input_files(settings)
    refuse_overwrite([os.path.join(output, name) for name in FILES] if kind == "pack" else [output], inputs)
    task_set, notices = select_tasks(settings)
    tasks = chosen_part(task_set, settings)
    if kind in MODEL_FORMATS:
        write_models(output, tasks, kind, inputs)
    elif kind == "prompts":
        write_prompts(output, tasks, settings.require_proofs)
    elif kind == "pack":
        write_pack(output, task_set, settings.require_proofs)
    else:
        write_rows(output, tasks, invocation.blind)
    announce(notices)
    key = "with" if kind == "pack" or (kind == "jsonl" and not invocation.blind) else "without"
    console.err(f"Wrote {count(len(tasks), 'task')} {key} the answer key to {output} ({task_set.describe()}).")
    return EXIT_PASSED
