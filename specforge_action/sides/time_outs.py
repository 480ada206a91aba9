"""Time-outs that leave no mark on the score: those that passed on a retry, and those that both sides had."""

from ..basics.errors import Notice
from ..basics.text import count, listing, shorten
from ..scoring.gates import Gate
from .side import Side, timed_out

_TOO_MANY = 3


def _named(ids: list[str]) -> str:
    return listing(map(shorten, ids), 3)


def time_out_gates(head: Side, base: Side | None) -> list[Gate]:
    """A busy machine would delay the base too. A hang that only the head has is likely a race."""
    if base is None or base.recovered:
        return []
    only_head = [each for each in head.recovered if not timed_out(base.answers[each])]
    if len(only_head) < _TOO_MANY:
        return []
    found = f"{count(len(only_head), 'task')} timed out and then passed when tried again"
    message = f"{found}, and none did at the base: {_named(only_head)}"
    fix = "Look for a race or a deadlock. `max-new-crashes: none` turns this gate off."
    return [Gate("repeated-time-outs", False, message, brief="the solver sometimes hangs", fix=fix)]


def time_out_notices(head: Side, base: Side | None) -> list[Notice]:
    notices = []
    if head.recovered:
        found = f"{count(len(head.recovered), 'task')} timed out at first, and not when tried again"
        at_base = f" The base had {len(base.recovered):,} like that." if base else ""
        notices.append(Notice("warning", f"{found}: {_named(head.recovered)}.{at_base}"))
    if base and (
        both := [key for key, each in head.answers.items() if timed_out(each) and timed_out(base.answers[key])]
    ):
        found = f"Both sides timed out on {count(len(both), 'task')}, where no change can show"
        notices.append(Notice("warning", f"{found}: {_named(both)}. A larger `timeout` would test them."))
    return notices
