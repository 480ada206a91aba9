"""ABC. Its engine is `pdr`, unless the user's options have a script of their own."""

from collections.abc import Sequence

from ...kinds.translation import Language
from ...kinds.uses import Use
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .aiger_command import read_entry
from .protocol import Adapter, Command, Job, Steps, VersionQuery

_ENGINE = "pdr -d -I invariant.pla"
_SCRIPT_FLAGS = ("-c", "-q")


class Abc(Adapter):
    name, reads = "ABC", Language(Use.AIGER, is_plain=True)
    version_query = VersionQuery(["-c", "version"], r"ABC ([0-9].*)")

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        tool = find.known_program(words, ["berkeley-abc", "yosys-abc", "abc"], package="berkeley-abc")
        plain, scripts, remaining = [], [], iter(tool.words)
        for word in remaining:
            if word in _SCRIPT_FLAGS:
                scripts.append(next(remaining, "").strip("; "))
            else:
                plain.append(word)
        return Tool(plain, options=list(filter(None, scripts)))

    def steps(self, tool: Tool, job: Job) -> Steps:
        engine = "; ".join(tool.options).replace("{}", job.model) or _ENGINE
        script = f"read {job.model}; {engine}; write_cex -a witness.txt"
        finished = yield Command([*tool.words, "-c", script], collects=True)
        return Solved(job.id, read_entry(finished, job.translation))
