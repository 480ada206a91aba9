"""TLC, from the user's own tla2tools.jar, on the TLA+ export."""

import os
import re
import zipfile
from collections.abc import Sequence

from ...basics.causes import Cause
from ...basics.errors import InputError
from ...basics.text import shorten, show
from ...kinds.answer import unanswered
from ...kinds.translation import Language, ToolResult
from ...kinds.uses import Use
from ..programs.finished import Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Steps, VersionQuery

_JAR, _JAR_VARIABLE = "tla2tools.jar", "TLA2TOOLS_JAR"
_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d+) @!@!@\r?\n(.*?)@!@!@ENDMSG", re.DOTALL)
_BROKEN_AT_START, _BROKEN, _STEP, _SUCCESS = "2107", "2110", "2217", "2193"
_ERROR = "1"


class Tlc(Adapter):
    name, reads, stem = "TLC", Language(Use.TLA), "Model"
    version_query = VersionQuery(["tlc2.TLC"], r"Version (\S+)")

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        jar = find.path_of(words[0] if words else os.environ.get(_JAR_VARIABLE) or _JAR)
        if not os.path.isfile(jar):
            fix = f"Put it here, or name it in {_JAR_VARIABLE}"
            raise InputError(f"TLC needs {_JAR}, and there is no file {show(jar)}. {fix}.")
        if not zipfile.is_zipfile(jar):
            raise InputError(f"it is not a jar. Download {_JAR} again.", jar)
        java = find.installed(["java"], package="default-jre-headless")
        return Tool([java, "-XX:+UseSerialGC", "-cp", os.path.abspath(jar)])

    def steps(self, tool: Tool, job: Job) -> Steps:
        # TLC unpacks its standard modules into Java's temporary folder, where two runs would collide.
        options = [f"-Djava.io.tmpdir={job.folder}", "tlc2.TLC", "-workers", "1", "-deadlock", "-tool", "Model.tla"]
        return read_tlc((yield Command([*tool.words, *options])), job)


def read_tlc(finished: Finished, job: Job) -> Solved:
    """From the numbered messages of `-tool`. Each step names its action."""
    messages = _MESSAGE.findall(finished.stdout)
    codes = {code for code, _, _ in messages}
    if codes & {_BROKEN_AT_START, _BROKEN}:
        actions = (re.match(r"\d+: <(\w+)", text) for code, _, text in messages if code == _STEP)
        return job.solved(ToolResult(True, [action[1] for action in actions if action]))
    if error := next((text for _, severity, text in messages if severity == _ERROR), None):
        return Solved(job.id, unanswered(Cause.CRASHED, shorten(" ".join(error.split()), 400)))
    if _SUCCESS in codes:
        return job.solved(ToolResult(False))
    failure = finished.failure() or finished.failed(Cause.UNREADABLE_OUTPUT, "TLC gave no verdict")
    return Solved(job.id, failure.entry())
