"""A shrunk failure: the task, the right answer, the solver's, and a picture."""

import re
from collections.abc import Iterator

from ..basics.text import for_log, listing, shorten
from ..kinds.protocol import Description
from ..kinds.uses import Use
from ..scoring.outcomes import UNCREDITED, Judgement
from .markup import code, escape, fenced, folded, state_diagram
from .result import Context, Shrunk

_MOST_PASTED = 6000
_FLAKY = "The solver is flaky: it didn't fail in this way every time, so a smaller task may exist."


def _given_answer(small: Judgement) -> str:
    if small.answer.violated is None:
        return small.reason.removeprefix("the solver ")
    verdict = small.answer.verdict
    if small.check and small.check.status != "missing":
        return f"{verdict}, but {small.check.reason}"
    return verdict if small.is_wrong or small.is_changed else small.reason


def _origin(shrunk: Shrunk) -> str:
    task = shrunk.original.task
    return f"{shorten(task.id)} ({shorten(task.shape, 40)}, {task.size.brief})"


def _suggestion(shrunk: Shrunk, described: Description, is_located: bool) -> str:
    """Only a guess, so whatever was found by running the solver takes its place."""
    task = shrunk.small.task
    if is_located or shrunk.needs:
        return ""
    if described.suspect:
        return f"If the {task.kind.parts} don't show the cause: check how the solver treats {described.suspect}"
    if hint := shrunk.small.hint:
        return f"If the {task.kind.parts} don't show the cause: {hint[:1].lower()}{hint[1:]}"
    return "" if shrunk.small.is_wrong or shrunk.small.is_changed else shrunk.small.advice


def _is_text(data: bytes) -> bool:
    """So that it can be pasted. Binary AIGER may look like text, but even then no editor should touch it."""
    return data.isascii() and not data.startswith(b"aig ") and re.sub(r"\r?\n|\t", "", data.decode()).isprintable()


def render_small(shrunk: Shrunk, is_located: bool = False) -> str:
    small, task = shrunk.small, shrunk.small.task
    described = task.kind.describe(task.model, task.key)
    looks_like_a_command = any(line.lstrip().startswith("::") for line in described.lines)  # as Promela's options do
    margin = "  | " if task.path or looks_like_a_command else "    "
    notes = (*shrunk.needs, _suggestion(shrunk, described, is_located), _FLAKY if shrunk.is_flaky else "")
    lines = [
        f"{UNCREDITED[small.outcome].title}, shrunk from {_origin(shrunk)}:",
        *(margin + line for line in described.lines),
        f"  Right answer: {described.right_answer}" + (" (the base gets it right)" if shrunk.base_is_right else ""),
        f"  The solver:   {_given_answer(small)}",
        *(f"  {line}" for line in notes if line),
    ]
    return "\n".join(map(for_log, lines))


def small_blocks(shrunk: Shrunk, context: Context, is_located: bool = False) -> Iterator[str]:
    small, task = shrunk.small, shrunk.small.task
    described = task.kind.describe(task.model, task.key)
    yield f"### {UNCREDITED[small.outcome].title}, on {task.size.brief}"
    yield fenced("text", "\n".join(described.lines))
    at_base = " The base gets it right." if shrunk.base_is_right else ""
    facts = [
        f"**Right answer:** {escape(described.right_answer)}.{at_base}",
        f"**Your solver:** {escape(shorten(_given_answer(small), 700))}.",
        *([f"**What matters:** {escape(' '.join(shrunk.needs))}"] if shrunk.needs else []),
        f"Shrunk from {escape(_origin(shrunk))}. {escape(_suggestion(shrunk, described, is_located))}".rstrip(),
    ]
    if shrunk.is_flaky:
        facts.append(f"⚠️ {_FLAKY}")
    yield "\n".join(f"- {fact}" for fact in facts)
    if described.nodes:
        yield state_diagram(described.nodes, described.edges)
    if task is shrunk.original.task and task.path:  # it is one of the user's files already
        return
    name = task.file_name
    if not _is_text(task.file(name)):
        if not task.allows(Use.ROW):  # which can hold any file
            return
        name = f"{name.rpartition('.')[0]}.json"
    path = f"{context.kept_tasks.rstrip('/') or 'FOLDER'}/{name}"
    text = task.file(name).decode()
    if len(text) <= _MOST_PASTED:
        how = "" if context.kept_tasks else ", and name that folder in `extra-tasks`"
        if described.needs:
            how += f". It needs {listing(map(code, described.needs))} in the same place beside it"
        body = f"Save it as {code(path)}{how}.\n\n{fenced('json' if name.endswith('.json') else 'text', text.rstrip())}"
        yield folded("Keep this task, so that the bug stays fixed", body)
