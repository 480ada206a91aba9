"""Rumur: it writes a verifier in C, which is compiled and run."""

import os
import platform
import re
from collections.abc import Sequence
from xml.etree import ElementTree

from ...basics.causes import Cause, Failure
from ...basics.errors import InputError
from ...kinds.translation import Language, ToolResult, Trail
from ...kinds.uses import Use
from ..programs.finished import Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Steps, VersionQuery

_FOUND_ERRORS = 1  # the verifier's exit code
_SUMMARY = re.compile(r'<summary states="([0-9]+)"[^>]* errors="([0-9]+)"')
# The verifier swaps two words at once.
_WIDE_ATOMICS = {"x86_64": ["-mcx16"], "aarch64": ["-latomic"]}


class Rumur(Adapter):
    name, reads = "Rumur", Language(Use.MURPHI)
    version_query = VersionQuery(["--version"], r"version v?(\S+)")

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        rumur = find.known_program(words, ["rumur"], package="rumur")
        if {"-o", "--output"}.intersection(rumur.words):
            raise InputError("adapter rumur names the verifier's file itself. Leave --output out of `solver`.")
        return rumur._replace(compiler=find.c_compiler())

    def steps(self, tool: Tool, job: Job) -> Steps:
        options = ["--output-format", "machine-readable", "--output", "verifier.c"]
        if not any(word.startswith(("--threads", "-t")) for word in tool.words[1:]):
            options += ["--threads", "1"]
        if not job.is_own_file:
            options += ["--deadlock-detection", "stuck" if job.translation.forbids_deadlock else "off"]
        translated = yield Command([*tool.words, *options, job.model])
        if failure := translated.failure(of="rumur"):
            return job.failed(failure)
        libraries = ["-lpthread", *_WIDE_ATOMICS.get(platform.machine(), ())]
        compiling = [*tool.compiler, "-w", "-std=c11", "-o", "verifier", "verifier.c", *libraries]
        if failure := (yield Command(compiling, builds="verifier")).failure(of="the C compiler"):
            return job.failed(failure)
        is_bounded = bool(re.search(r"--b(?:o|ou|oun|ound)?[ =]0*[1-9]", " ".join(tool.words)))
        return read_rumur((yield Command([os.path.join(job.folder, "verifier")])), job, is_bounded)


def read_rumur(finished: Finished, job: Job, is_bounded: bool = False) -> Solved:
    """A user's model may print any text between the tags, so only our own models' output is parsed as XML."""
    summaries = _SUMMARY.findall(finished.stdout)
    states, errors = map(int, summaries[-1]) if summaries else (None, 0)
    expected = _FOUND_ERRORS if errors else 0
    if failure := finished.failure((0, expected), has_verdict=bool(summaries), of="the verifier"):
        return job.failed(failure)
    if not summaries:
        return job.failed(finished.failed(Cause.UNREADABLE_OUTPUT, "the verifier gave no summary"))
    if not errors and is_bounded:
        return job.failed(Failure(Cause.GAVE_UP, "Rumur found no error within its --bound"))
    if not errors or job.is_own_file:
        return job.solved(ToolResult(bool(errors)), states)
    try:
        error = ElementTree.fromstring(finished.stdout.encode()).find("error")
    except ElementTree.ParseError as problem:
        return job.failed(Failure(Cause.UNREADABLE_OUTPUT, f"the verifier's XML is broken ({problem})"))
    return job.solved(ToolResult(True, None if error is None else _trail(error)), states)


def _trail(error: ElementTree.Element) -> Trail | None:
    """By default a state lists only what has changed."""
    titles = [each.text or "" for each in error.iter("transition")]
    states, values = {}, dict[str, str]()
    for position, state in enumerate(error.iter("state")):
        values = values | {each.get("name", ""): each.get("value", "") for each in state}
        states[position] = values
    parameters = {
        position: {each.get("name", ""): each.text or "" for each in transition.iter("parameter")}
        for position, transition in enumerate(error.iter("transition"), -1)
    }
    names, complaint = [title.removeprefix('Rule "') for title in titles[1:]], error.findtext("message", "")
    return Trail(names, states, parameters=parameters, complaint=complaint) if titles else None
