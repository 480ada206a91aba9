"""What a user must hear about their own designs, even if the solver is right about them."""

from collections.abc import Iterable, Mapping

from ..basics.errors import Notice
from ..basics.text import listing, shorten
from ..task import Task
from .outcomes import Outcome
from .score import Score

_MOST_LEAKS = 5


def unreported_leaks(score: Score) -> list[Task]:
    """A missed violation already has a finding that shows its leak."""
    tasks = (each.task for each in score.judgements if each.outcome is not Outcome.MISSED_VIOLATION)
    return [task for task in tasks if task.kind.origins(task.model, task.key)]


def leak_notices(score: Score) -> list[Notice]:
    leaks, notices = unreported_leaks(score), []
    for task in leaks[:_MOST_LEAKS]:
        rule, leak = task.kind.origins(task.model, task.key)[-1], task.kind.describe_violation(task.model, task.key)
        notices.append(Notice("warning", f"{rule}: {shorten(task.id)} leaks: {leak}.", rule.path))
    if others := [shorten(task.id) for task in leaks[_MOST_LEAKS:]]:
        notices.append(Notice("warning", f"These policies leak too: {listing(others, 20)}."))
    return notices


def edited_design_notices(tasks: Iterable[Task], changed: Mapping[str, bool] | None) -> list[Notice]:
    """`changed` is true for each id whose row differs from the base's."""
    designs = (task for task in tasks if task.kind.is_users_design and task.wants_machine)
    if not (ids := [shorten(task.id) for task in designs if changed and changed.get(task.id)]):
        return []
    effect = "Both sides are graded by the new version, so check that it is no weaker"
    return [Notice("warning", f"This change edits the criteria or the machine of {listing(ids, 3)}. {effect}.")]
