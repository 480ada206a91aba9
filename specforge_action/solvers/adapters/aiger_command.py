"""Any checker that reads AIGER."""

import os
import re
from collections.abc import Sequence

from ...basics.causes import Cause
from ...basics.errors import InputError
from ...basics.limits import MIB, SOLVER_OUTPUT_BYTES
from ...basics.text import show
from ...documents.aiger_results import (
    SAFE,
    UNKNOWN,
    VIOLATED,
    Witness,
    bare_witness,
    blocks_in,
    deciding_block,
    read_invariant,
)
from ...kinds.answer import Entry, unanswered
from ...kinds.translation import Language, ToolResult, Translation
from ...kinds.uses import Use
from ..programs.finished import SAT_EXIT_CODES, Finished, LeftFile
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .abc_output import END_OF_WITNESS, abc_frames, abc_status, abc_witness
from .protocol import Adapter, Command, Job, Steps

_WITNESS, _CERTIFICATE = "answer.wit", "certificate.aag"
_RESULT_SUFFIXES = (".txt", ".pla", ".cex", ".wit", ".witness", ".aiw", ".out")  # written by the checker, not read
_PLACEHOLDER = re.compile(r"\{(?:witness|certificate|)\}")
_WORDS = {"unsat": SAFE, "sat": VIOLATED, "unknown": UNKNOWN}
_SHOWN_CHARACTERS = 200


class AigerCommand(Adapter):
    name, reads = "aiger", Language(Use.AIGER)

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        if not any("{}" in word for word in words):
            raise InputError("with adapter aiger, the command needs {} where the model's path goes.")
        return find.command(words, _RESULT_SUFFIXES)

    def steps(self, tool: Tool, job: Job) -> Steps:
        names = {"{}": job.model, "{witness}": _WITNESS, "{certificate}": _CERTIFICATE}
        words = [_PLACEHOLDER.sub(lambda found: os.path.join(job.folder, names[found[0]]), word) for word in tool.words]
        finished = yield Command(words, is_users=True, collects=True)
        return Solved(job.id, read_entry(finished, job.translation))


def read_entry(finished: Finished, translation: Translation) -> Entry:
    stdout = finished.stdout.replace("\r\n", "\n")
    whole = [file.data for file in finished.files.values() if file.is_whole]
    texts = [data.decode("latin-1").replace("\r\n", "\n") for data in whole]
    status, blocks = _status(stdout, texts)
    if failure := finished.failure(SAT_EXIT_CODES, has_verdict=status in (SAFE, VIOLATED)):
        return failure.entry()
    if status == UNKNOWN:
        return unanswered(Cause.ANSWERED_UNKNOWN, "the checker could not decide")
    if both := _properties(blocks, SAFE) & _properties(blocks, VIOLATED):
        return finished.failed(Cause.UNREADABLE_OUTPUT, f"it says that b{min(both)} holds, and that it fails").entry()
    if status == SAFE:
        invariants = [cubes for cubes in map(read_invariant, (stdout, *texts)) if cubes is not None]
        certificate = next((data for data in whole if data.startswith((b"aag ", b"aig "))), None)
        proved = _properties(blocks, SAFE) if blocks else None
        result = ToolResult(False, proved=proved, invariants=invariants, certificate=certificate)
    else:
        witnesses = [block for block in blocks if block.status == VIOLATED] or _bare_witnesses(
            [*texts, abc_witness(stdout)]
        )
        result = ToolResult(True if status == VIOLATED else None, witnesses=witnesses, frames=abc_frames(stdout))
    entry = translation.lift(result)
    if not entry:
        last_line = show(stdout.strip().rpartition("\n")[2])
        reason = f"no AIGER witness, sat or unsat in {last_line}"
        if len(_in_words(stdout)) > 1:
            reason = "it gives more than one of the verdicts sat, unsat and unknown"
        return finished.failed(Cause.UNREADABLE_OUTPUT, reason).entry()
    if list(entry) == ["violated"]:
        entry |= _unusable(finished.files.get(_WITNESS if entry["violated"] else _CERTIFICATE), entry["violated"])
    return entry


def _properties(blocks: Sequence[Witness], status: str) -> set[int]:
    return {index for block in blocks if block.status == status for index in block.properties}


def _plain_lines(stdout: str) -> set[str]:
    return {line.strip().lower().removeprefix("s ").removesuffix("isfiable") for line in stdout.split("\n")}


def _in_words(stdout: str) -> set[str]:
    return {_WORDS[line] for line in _plain_lines(stdout) & _WORDS.keys()}


def _status(stdout: str, files: Sequence[str]) -> tuple[str | None, list[Witness]]:
    """With the standard blocks that give it, unless it is "safe" in so many words."""
    lines, in_words = _plain_lines(stdout), _in_words(stdout)
    blocks = [block for text in (stdout, *files) for block in blocks_in(text)]
    block = deciding_block(blocks)
    if block and block.status == UNKNOWN and in_words == {SAFE}:
        return UNKNOWN, []
    if block and (not in_words or block.status in in_words):  # what it tells its users is what counts
        return block.status, [] if in_words == {SAFE} else blocks
    if status := abc_status(stdout):
        return status, []
    # Lines that disagree are data, such as a witness's bits. A result for a justice property is no verdict on safety.
    is_other = END_OF_WITNESS in stdout or any(re.fullmatch("j[0-9]+", line) for line in lines)
    digits = set() if is_other else lines & {SAFE, VIOLATED, UNKNOWN}
    said = in_words or digits
    return (said.pop() if len(said) == 1 else None), []


def _bare_witnesses(texts: Sequence[str]) -> list[Witness]:
    """Those with no status, as ABC writes them."""
    found = map(bare_witness, texts)
    return [each for each in found if any(each.lines) and not any(line.strip("01x") for line in each.lines)]


def _unusable(file: LeftFile | None, is_witness: bool) -> Entry:
    """What the checker wrote but we couldn't read must not be reported as missing."""
    if not file or not file.data:
        return {}
    if not file.is_whole:
        return unanswered(Cause.TOO_MUCH_OUTPUT, f"its evidence has more than {SOLVER_OUTPUT_BYTES // MIB} MiB")
    start = file.data[:_SHOWN_CHARACTERS].decode("latin-1")
    return {"witness_error": f"{show(start)} is not an AIGER witness"} if is_witness else {"certificate": start}
