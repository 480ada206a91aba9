"""Asks a solver about one task at a time, as shrinking and locating do."""

from ..scoring.assess import ScoringPolicy
from ..scoring.outcomes import Judgement
from ..shrink.shrinker import Ask
from ..submission.answer import read_answer
from ..task import Task
from .solver import Solver

_SLACK_FACTOR, _SLACK_SECONDS = 5, 2


def judging_with(solver: Solver, policy: ScoringPolicy) -> Ask:
    def ask(task: Task) -> Judgement:
        answer = read_answer(solver.timed(task.problem).entry, task.wants_machine)
        if task.key.basis == "stated":
            task = task.settled_by(answer)  # evidence outranks a mere word
        return policy.judge(task, answer)

    return ask


def generous_limit(usual_seconds: float) -> float:
    """A like task that takes longer than this has gone astray."""
    return _SLACK_FACTOR * usual_seconds + _SLACK_SECONDS
