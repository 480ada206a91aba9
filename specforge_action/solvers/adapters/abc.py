"""ABC's `pdr`."""

from collections.abc import Sequence

from ...kinds.translation import Language
from ...kinds.uses import Use
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .aiger_command import read_entry
from .protocol import Adapter, Command, Job, Steps, VersionQuery

_SCRIPT = "read model.aig; pdr -d -I invariant.pla; write_cex -a witness.txt"


class Abc(Adapter):
    name, reads = "ABC", Language(Use.AIGER, is_plain=True)
    version_query = VersionQuery(["-c", "version"], r"ABC ([0-9].*)")

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        return find.known_program(words, ["berkeley-abc", "yosys-abc", "abc"], package="berkeley-abc")

    def steps(self, tool: Tool, job: Job) -> Steps:
        finished = yield Command([*tool.words, "-c", _SCRIPT], collects=True)
        return Solved(job.id, read_entry(finished, job.translation))
