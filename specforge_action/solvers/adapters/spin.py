"""SPIN: it writes a verifier in C, which is compiled and run, and then replays that verifier's trail."""

import os
import re
from collections.abc import Generator, Sequence
from typing import NamedTuple

from ...basics.causes import Cause, Failure
from ...basics.errors import InputError
from ...basics.text import show
from ...kinds.translation import Language, ToolResult, Trail
from ...kinds.uses import Use
from ..programs.finished import Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Placing, Steps, VersionQuery

_OWN_STATE_BYTES, _USERS_STATE_BYTES = 1024, 4096
# pan's stack costs time to clear, so a small one is tried first.
_DEPTHS = ("-m20000", "-m2000000")
_HASH_TABLE = "-w20"
_SEARCH_MARKS = ("-run", "-search")
# What `spin -run` takes as a name for a macro, and which of those the verifier needs as well.
_MACROS = {
    "-bfs": "-DBFS", "-bcs": "-DBCS", "-bit": "-DBITSTATE", "-bitstate": "-DBITSTATE", "-hc": "-DHC4",
    "-collapse": "-DCOLLAPSE", "-noclaim": "-DNOCLAIM", "-noreduce": "-DNOREDUCE", "-safety": "-DSAFETY",
    "-bfspar": "-DBFS_PAR", "-dfspar": "-DNCORE=4", "-np": "-DNP", "-i": "-DREACH", "-l": "-DNP",
}  # fmt: skip
_ALSO_FOR_THE_VERIFIER = ("-i", "-l")
_PERMUTING = ("-p_permute", "-p_rotate", "-p_reverse", "-rhash")
_WITHOUT_CYCLES = {"-DSAFETY", "-DBFS", "-DBFS_PAR", "-DNP"}
_LIMITS = "too small|out of memory|MEMLIM|aborting|depth limit|too many (?:processes|queues)"
# A failed assertion is quoted, and may hold any words.
_LIMIT = re.compile(rf"^(?:pan|error)[:0-9]* (?!assertion violated).*(?:{_LIMITS}).*", re.MULTILINE)
_EVERYTHING = ("-p", "-g", "-l", "-s", "-r")  # steps, globals, locals, sends and receives
_TOO_DEEP = "max search depth too small"


class _Options(NamedTuple):
    compiler: list[str]
    verifier: list[str]

    def has(self, *starts: str) -> bool:
        return any(word.startswith(starts) for word in (*self.compiler, *self.verifier))


def _sorted_out(words: Sequence[str]) -> _Options:
    """The options after `-run`, as SPIN itself divides them."""
    options = _Options([], [])
    for word in words:
        if word.startswith(("-swarm", "-biterate")):
            raise InputError(f"adapter spin runs one search, so it can't take {show(word)}. Use `adapter: text`.")
        if word in _MACROS or word.startswith(_PERMUTING):
            options.compiler.append(_MACROS.get(word, "-DPERMUTED"))
        if word.startswith(("-D", "-O", "-U")):
            options.compiler.append(word)
        elif word not in _MACROS or word in _ALSO_FOR_THE_VERIFIER:
            options.verifier.append("-N" if word == "-ltl" else word)
    return options


class Spin(Adapter):
    name, reads = "SPIN", Language(Use.PROMELA)
    version_query = VersionQuery(["-V"], r"Version (\S+)")
    ignored_settings = ("show-stderr",)  # it says everything on stdout

    def place_for_own_file(self, tool: Tool) -> Placing:
        return Placing.AT_A_PLAIN_PATH  # it starts its preprocessor through a shell

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        found = find.known_program(words, ["spin"], package="spin")
        spin = found.words
        mark = next((at for at, word in enumerate(spin) if word in _SEARCH_MARKS), len(spin))
        _sorted_out(spin[mark + 1 :])  # so that a bad one is refused at once
        return found._replace(words=spin[:mark], options=spin[mark + 1 :], compiler=find.c_compiler())

    def steps(self, tool: Tool, job: Job) -> Steps:
        options = _with_defaults(_sorted_out(tool.options), tool, job)
        translated = yield Command([*tool.words, "-a", job.model])
        if failure := translated.with_errors_on_stdout().failure(of="spin -a"):
            return job.failed(failure)
        compiled = yield Command([*tool.compiler, "-w", *options.compiler, "-o", "pan", "pan.c"], builds="pan")
        if failure := compiled.failure(of="the C compiler"):
            return job.failed(failure)
        states = 0
        for claim in _claims(translated.stdout, options):
            searched = yield from _search(job, options, claim)
            if failure := _why_no_verdict(searched, options):
                return job.failed(failure)
            stored = re.search(r"^ *([0-9]+) states, stored", searched.stdout, re.MULTILINE)
            states += int(stored[1]) if stored else 0
            if _errors(searched.stdout):
                return (yield from _replay(tool, job, states, searched.stdout))
        return job.solved(ToolResult(False), states)


def _with_defaults(options: _Options, tool: Tool, job: Job) -> _Options:
    """None of these turns a reduction off."""
    compiler, verifier = list(options.compiler), [*options.verifier, "-n"]
    if not options.has("-DVECTORSZ"):
        size = _USERS_STATE_BYTES if job.is_own_file else _OWN_STATE_BYTES + job.translation.state_bytes
        compiler.append(f"-DVECTORSZ={size}")
    if not options.has("-w", "-DBITSTATE", "-DMA"):
        verifier.append(_HASH_TABLE)
    if job.is_own_file:
        compiler.append(f"-I{os.path.dirname(job.model) or os.curdir}")  # for embedded C
        if _WITHOUT_CYCLES.isdisjoint(compiler):
            verifier.append("-a")
        return _Options(compiler, verifier)
    # A submission is kept, and a machine's depth-first trail can be very long.
    if tool.is_installed and not job.translation.is_concurrent:
        compiler.append("-DBFS")
    if {"-a", "-l"}.isdisjoint(verifier):
        compiler.append("-DSAFETY")
    return _Options(compiler, verifier if job.translation.forbids_deadlock else [*verifier, "-E"])


def _claims(stdout: str, options: _Options) -> list[list[str]]:
    """The options for each search. A run checks only one of a model's claims, and "safe" must cover them all."""
    found = re.search(r"the model contains [0-9]+ never claims: (.*)", stdout)
    if not found or options.has("-N", "-DNOCLAIM", "-DNP"):
        return [[]]
    return [["-N", name.strip()] for name in found[1].split(",")]


def _search(job: Job, options: _Options, claim: Sequence[str]) -> Generator[Command, Finished, Finished]:
    words = [os.path.join(job.folder, "pan"), *options.verifier, *claim]
    if options.has("-m"):
        return (yield Command(words))
    shallow, deep = _DEPTHS
    finished = yield Command([*words, shallow, "-b"])  # -b stops it at that depth
    return (yield Command([*words, deep])) if _TOO_DEEP in finished.stdout else finished


def _errors(stdout: str) -> int | None:
    found = re.findall(r"^State-vector .*errors: ([0-9]+)", stdout, re.MULTILINE)
    return int(found[-1]) if found else None


def _why_no_verdict(searched: Finished, options: _Options) -> Failure | None:
    stdout = searched.stdout
    first_error = re.search(r"^pan:[0-9]+: .*", stdout, re.MULTILINE)
    has_violation = first_error and not _LIMIT.match(first_error[0])
    if searched.code >= 0 and not has_violation and (limit := _LIMIT.search(stdout)):
        return Failure(Cause.GAVE_UP, f"SPIN's search was incomplete ({limit[0].strip()})")
    if failure := searched.with_errors_on_stdout().failure(has_verdict=_errors(stdout) is not None, of="pan"):
        return failure
    if _errors(stdout) is None:
        return searched.with_errors_on_stdout().failed(Cause.UNREADABLE_OUTPUT, "pan gave no verdict")
    if not _errors(stdout) and (partial := re.search("Search not completed|Bit statespace search", stdout)):
        return Failure(Cause.GAVE_UP, f"SPIN's search was incomplete ({partial[0]})")
    if not _errors(stdout) and options.has("-DBCS"):
        return Failure(Cause.GAVE_UP, "SPIN found no error within its bound on context switches")
    return None


def _replay(tool: Tool, job: Job, states: int, searched: str) -> Generator[Command, Finished, Solved]:
    trail = f"{os.path.basename(job.model)}.trail"
    shown = _EVERYTHING if job.translation.is_concurrent else ()
    replayed = yield Command([*tool.words, "-T", "-t", *shown, "-k", trail, job.model])
    # It ends with 1 if it meets the model's error, such as an index out of range.
    if failure := replayed.with_errors_on_stdout().failure((0, 1), of="spin -t"):
        return job.failed(failure)
    values = dict(re.findall(r"^\t\t(\S+) = (.*?)\r?$", replayed.stdout, re.MULTILINE))
    complaint = re.search(r"^pan:[0-9]+: (.*?)(?: \(at depth [0-9]+\))?\r?$", searched, re.MULTILINE)
    printed = Trail(replayed.stdout.splitlines(), last_state=values, complaint=complaint[1] if complaint else "")
    return job.solved(ToolResult(True, printed), states)
