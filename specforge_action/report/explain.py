"""One task, the submitted answer step by step, and where it breaks."""

import json
from collections.abc import Iterator

from ..basics.text import count, for_log, json_for_log, shorten
from ..kinds.checked import Checked
from ..scoring.outcomes import Judgement
from ..task import Task
from .possible_bugs import repair_task

_MOST_STEPS, _MOST_NAMES, _WIDEST_ACTION = 300, 100, 32


def render_explanation(task: Task, judgement: Judgement | None, source: str) -> str:
    lines = [for_log(shorten(line, 4000)) for line in _lines(task, judgement, source)]
    for bug in judgement.possible_bugs if judgement else ():
        lines += [
            "",
            "To ask for a repair, save this line as a task file, and add any runs that must stay possible:",
            json_for_log(json.dumps(repair_task(task, bug))),
        ]
    return "\n".join(lines)


def _lines(task: Task, judgement: Judgement | None, source: str) -> Iterator[str]:
    def unless_credited(counterexample: Checked) -> Iterator[str]:
        if not (judgement and judgement.credited):
            yield from _steps(counterexample)

    key = judgement.task.key if judgement else task.key  # the answer's evidence may have settled it
    yield f"Task {shorten(task.id)} ({shorten(task.shape)}, {shorten(task.difficulty)})"
    yield from task.kind.explain(task.model, key, unless_credited)
    yield ""
    if judgement is None:
        yield "To follow an answer too, name its submission after the task id (`run -o FILE` saves one)."
        return
    yield f"Answer in {source}: {_claim(judgement)}"
    # A judgement doesn't keep the steps of a good trace.
    check = task.check(judgement.answer, False) if judgement.answer.violated else judgement.check
    if check:
        yield from _steps(check)
    yield ""
    yield f"{'Credited' if judgement.credited else 'No credit'} ({judgement.outcome.value}): {judgement.reason}"
    if not judgement.credited:
        yield " ".join(filter(None, (judgement.advice, judgement.hint)))
    for name, result in judgement.check.criteria.items() if judgement.check else ():
        yield f"  pass  {shorten(name)}" if result.valid else f"  FAIL  {result.reason}"
    for bug in judgement.possible_bugs:
        yield from ("", f"Possible bug in {bug.origin.path}: {bug.reason}.", *_steps(Checked("valid", steps=bug.run)))


def _claim(judgement: Judgement) -> str:
    answer = judgement.answer
    if answer.violated is not None:
        return "violated" if answer.violated else "safe"
    if answer.is_given:
        return "a machine"
    return "no machine" if judgement.task.wants_machine else "no verdict"


def _steps(check: Checked) -> Iterator[str]:
    if not check.steps:
        return
    rows, unit = check.steps.rows(_MOST_STEPS, _MOST_NAMES), check.steps.columns[0].lower()
    if rows and rows[0].number:
        yield f"  ({count(rows[0].number, 'earlier step')} left out)"
    width = min(_WIDEST_ACTION, max((len(row.action) for row in rows), default=0))
    for row in rows:
        mark = "" if row.ok else "   <-- breaks here"
        yield f"  {unit} {row.number:<3} {row.action:<{width}}  {row.change.replace('→', '->')}{mark}"
