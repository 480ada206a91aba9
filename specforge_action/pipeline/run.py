"""The whole story: tasks, answers, score, compare, gate, publish."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..base.errors import InputError, Notice
from ..base.text import listing
from ..baseline.compare import compare_with
from ..baseline.fetch import Baseline, fetch_baseline
from ..github import runner
from ..report.result import Context, Result
from ..scoring.gates import evaluate
from ..scoring.score import Score, first_attempts, score_entries
from ..settings.definitions import Settings
from ..submission.matching import match
from ..submission.reader import Submission, load_submission
from ..system.files import repository_path
from ..task import Shard, TaskSet
from .publish import publish, retract_comment
from .reproduce import explain_command, portable, reproduce
from .select_tasks import chosen_part, select_tasks

_TARGET_WARNING = (
    "On pull_request_target the checkout is usually the base branch, so this run may not be scoring the pull "
    "request. Use the pull_request event."
)


class Answers(NamedTuple):
    """A submission, and where it came from."""

    submission: Submission
    patterns: Sequence[str]  # its files; none if a solver's answers weren't saved
    solver_words: Sequence[str] = ()
    solver: Mapping[str, Any] | None = None


def github_token(settings: Settings) -> str:
    return settings.github_token or os.environ.get("GITHUB_TOKEN", "").strip()


def score_files(settings: Settings, as_json: bool = False) -> int:
    token = github_token(settings)
    try:
        answers = Answers(load_submission(settings.submission), settings.submission)
        baseline = fetch_baseline(settings, settings.submission, token)
        task_set, notices = select_tasks(settings)
        return publish(settings, assess(settings, task_set, answers, baseline, notices), token, as_json)
    except InputError as error:
        retract_comment(settings, token, _name(settings, settings.submission), error)
        raise


def assess(
    settings: Settings, task_set: TaskSet, answers: Answers, baseline: Baseline, notices: list[Notice]
) -> Result:
    tasks, submission = chosen_part(task_set, settings), answers.submission
    matched = match(submission, task_set, settings.shard)

    # A record that lost its id is an answer to some task, so then no task's silence is certain.
    silence_is_safe = settings.missing_answers == "safe" and not submission.skipped_records

    def score(entries: Mapping[str, Any], lost: Mapping[str, Shard] | None = None) -> Score:
        return score_entries(tasks, entries, settings.require_proofs, silence_is_safe, lost)

    entries = submission.answers()
    head, first = score(entries, matched.lost), first_attempts(entries)
    comparison, compared = compare_with(
        baseline, head, task_set, lambda base: score(base.answers()), settings.require_baseline
    )
    notices = [*compared, *baseline.notices, *matched.notices, *notices]
    if runner.in_actions() and runner.event_name() == "pull_request_target":
        notices.insert(0, Notice("warning", _TARGET_WARNING))
    names = [file.document.name for file in submission.files] if answers.patterns else []
    context = Context(
        name=_name(settings, answers.patterns, answers.solver_words),
        command=reproduce(settings, answers.patterns, answers.solver_words, baseline.commit),
        explain=partial(explain_command, settings, patterns=answers.patterns),
        require_proofs=settings.require_proofs,
        shard=settings.shard,
        paths={name: repository_path(name) or name for name in names},
        blob_url=runner.blob_url(),
        notices=notices,
        changes=baseline.changes,
        first_attempt=score(first, matched.lost) if first else None,
        solver=answers.solver,
    )
    return Result(task_set, submission, head, comparison, evaluate(settings, head, comparison), context)


def _name(settings: Settings, patterns: Sequence[str], solver_words: Sequence[str] = ()) -> str:
    source = listing(map(portable, patterns), 3) or " ".join(word for word in solver_words if word != "--")[:60]
    tasks = listing(map(portable, settings.tasks), 3) or f"{settings.suite}, {settings.difficulty}"
    return settings.name or f"{source} ({tasks})"
