"""Tasks into files. A format is a function that takes a `Job`, and one row here; it is loaded when used."""

from collections.abc import Sequence
from typing import NamedTuple

from ..basics.lazy import load
from ..kinds.uses import Use
from ..task import Task, TaskSet

Skipped = dict[str, str]  # the ids of the tasks that a format can't hold, each with the reason


class Job(NamedTuple):
    output: str
    task_set: TaskSet
    tasks: Sequence[Task]  # the part to write
    blind: bool = False
    require_proofs: bool = False
    inputs: Sequence[str] = ()  # files that must not be overwritten


class Format(NamedTuple):
    writer: str
    use: Use  # that a task must have
    has_key: bool = False  # unless blind
    states_proofs: bool = False  # whether `require-proofs` changes it

    def write(self, job: Job) -> Skipped:
        return load(self.writer, __name__)(job) or {}


FORMATS = {
    "jsonl": Format("rows:write_rows", Use.ROW, has_key=True),
    "aiger": Format("models:write_aiger", Use.AIGER),
    "promela": Format("models:write_promela", Use.PROMELA),
    "murphi": Format("models:write_murphi", Use.MURPHI),
    "tla": Format("models:write_tla", Use.TLA),
    "prompts": Format("rows:write_prompts", Use.PROMPT, states_proofs=True),
    "pack": Format("pack:write_pack", Use.PACK, has_key=True, states_proofs=True),
}
