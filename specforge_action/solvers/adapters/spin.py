"""SPIN, on the Promela export."""

import os
import re
from collections.abc import Sequence

from ...basics.causes import Cause
from ...kinds.answer import unanswered
from ...kinds.translation import Language, ToolResult
from ...kinds.uses import Use
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Steps, VersionQuery

_OWN_STATE_BYTES = 1024


class Spin(Adapter):
    name, reads = "SPIN", Language(Use.PROMELA)
    version_query = VersionQuery(["-V"], r"Version (\S+)")
    ignored_settings = ("show-stderr",)  # it says everything on stdout

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        spin = find.known_program(words, ["spin"], package="spin")
        return spin._replace(helpers={"compiler": find.installed(["gcc", "cc"], package="gcc")})

    def steps(self, tool: Tool, job: Job) -> Steps:
        # Breadth-first, since a depth-first trail can run to a million steps. -E allows dead ends.
        size = _OWN_STATE_BYTES + job.translation.state_bytes
        options = ["-w", "-DSAFETY", "-DBFS", "-DNOREDUCE", f"-DVECTORSZ={size}"]
        for words in (
            [*tool.words, "-a", "model.pml"],
            [tool.helpers["compiler"], *options, "-o", "pan", "pan.c"],
            [os.path.join(job.folder, "pan"), "-E", "-m1000000", "-w22"],
        ):
            finished = yield Command(words)
            if failure := finished.failure():
                return Solved(job.id, failure.entry())
        if "assertion violated" in finished.stdout:
            trail = yield Command([*tool.words, "-t", "-T", "model.pml"])
            if trail.stopped_for:
                return Solved(job.id, trail.stopped_for.entry())
            return job.solved(ToolResult(True, trail.stdout.splitlines()))
        cut_short = re.search("too small|not completed|out of memory|MEMLIM", finished.stdout)
        if cut_short or not re.search(r"errors: 0\b", finished.stdout):
            why = cut_short[0] if cut_short else "no result"
            return Solved(job.id, unanswered(Cause.GAVE_UP, f"SPIN's search was incomplete ({why})"))
        return job.solved(ToolResult(False))
