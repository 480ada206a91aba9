"""Scores several saved runs, or every committed version of one, for `compare`."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..baseline.base_files import BaseFiles
from ..baseline.commit import LeavesRepository, read
from ..baseline.git_commit import LocalCommit
from ..baseline.history import Revision, history_of
from ..basics.errors import InputError, Notice
from ..basics.text import count, listing, shorten
from ..leaderboard.sections import gaps_of
from ..leaderboard.standings import Run, standings
from ..leaderboard.trend import Version, trend
from ..scoring.assess import ScoringPolicy, mean_attempts, score_submission
from ..scoring.labels import label_notices, settled
from ..scoring.server_losses import lost_to_the_server
from ..scoring.shortcuts import shortcut_notices
from ..settings.definitions import SUITES_OWN_NAMES, TASK_FILE_NAMES, TASK_SET_NAMES, Settings
from ..settings.option import Typed
from ..settings.resolve import conflict_in
from ..settings.task_paths import extra_patterns
from ..submission.reader import Submission, read_submission, spelling
from ..suites import VIEWS
from ..system.console import progress
from ..system.files import expand, read_bytes
from ..task import TaskSet
from ..taskfiles.reading import read_tasks
from .select_tasks import TaskFiles, select_tasks

Compared = tuple[dict[str, Any], list[Notice]]


def _as_answered(settings: Settings, submission: Submission, fixed: Collection[str]) -> Settings:
    """The settings with the task set that the file's `_meta` names, except for the `fixed` ones."""
    file, meta = next(((file, meta) for file, meta in submission.metas if isinstance(meta, dict)), ("", {}))
    if not meta.get("suite") or "tasks" in fixed:
        if conflict := conflict_in(settings, "compare"):
            raise InputError(conflict)
        return settings
    named = meta | ({"n": meta["generated"]} if "generated" in meta else {})  # `n` counts extra tasks too
    named = {key.replace("_", "-"): value for key, value in named.items()}
    values = {
        name: Typed(spelling(named[name]), file)
        for name in TASK_SET_NAMES
        if named.get(name) is not None and name not in fixed
    }
    chosen = settings.replace(values, without=["tasks", *(name for name in SUITES_OWN_NAMES if name not in fixed)])
    if "seed" not in meta and "digest" in meta:
        if not chosen.gave("seed"):
            raise InputError("its seed is hidden. Give it with --seed.", file)
        chosen = chosen.replace({"hide-seed": Typed("true")})
    if conflict := conflict_in(chosen, "compare"):
        raise InputError(f"with the task set that its _meta names, {conflict}", file)
    return chosen


def _view_named_by(submission: Submission) -> str:
    views = (meta.get("view") for _, meta in submission.metas if isinstance(meta, dict))
    return next((str(view) for view in views if view in VIEWS), "")


def _in_any_view(meta: Any) -> Any:
    return meta | {"view": None} if isinstance(meta, dict) else meta


def _scored(submission: Submission, task_set: TaskSet, settings: Settings, notices: list[Notice]) -> Run:
    view = task_set.identity().get("view", "")
    if view and (named := _view_named_by(submission)):
        view = named  # the same answers are right in every view
        submission = submission._replace(metas=[(file, _in_any_view(meta)) for file, meta in submission.metas])
    assessment = score_submission(submission, task_set, settings.part(ScoringPolicy), progress=progress)
    if other := assessment.match.other_set:
        raise InputError(f"it answers another task set, probably {other}.", submission.name)
    files = [file.document.name for file in submission.files]
    notices += [
        notice if submission.name in notice.message else notice._replace(message=f"{submission.name}: {notice.message}")
        for notice in assessment.match.notices
    ]
    name, lost = submission.author.title or submission.name, lost_to_the_server(assessment.score, submission.answers)
    used = mean_attempts(task_set.tasks, submission.answers)
    return Run(name, files, submission.author, assessment.score, view, assessment.first_attempt, lost, used)


def _runs(patterns: Sequence[str]) -> Iterator[Submission]:
    """A file is a run, except that a log may hold several, and one solver's shards make one together.

    They come in the order of their content, so that no file's name or position can change a result.
    """
    shards: dict[tuple[str, str], list[dict[str, tuple[str, bytes]]]] = {}
    for content in sorted(((path, read_bytes(path)) for path in expand(patterns)), key=lambda each: each[::-1]):
        path, submission = content[0], read_submission([content], 0)
        metas = [meta for _, meta in submission.metas if isinstance(meta, dict)]
        if len(metas) != 1 or metas[0].get("shard") in (None, "1/1"):
            yield submission
            yield from (read_submission([content], run) for run in range(1, submission.runs))
            continue
        shard, runs = (
            spelling(metas[0]["shard"]),
            shards.setdefault((submission.author.name, _view_named_by(submission)), []),
        )
        if runs and shard in runs[0] and not submission.author.name:
            fix = "Give each solver's files a `solver_name` in their `_meta`"
            raise InputError(
                f"{runs[0][shard][0]} is shard {shorten(shard)} too, and neither names its solver. {fix}.", path
            )
        if all(shard in run for run in runs):
            runs.append({})
        next(run for run in runs if shard not in run)[shard] = content
    yield from (read_submission(run.values()) for runs in shards.values() for run in runs)


def compare_runs(patterns: Sequence[str], settings: Settings) -> Compared:
    submissions = list(_runs(patterns))
    position = {path: at for at, path in enumerate(expand(patterns))}  # it decides only which file an error blames
    leading = min(submissions, key=lambda each: (not _names_a_set(each), position[each.files[0].document.name]))
    task_set, notices, _ = select_tasks(_as_answered(settings, leading, settings.explicit))
    for submission in submissions:  # one run's evidence may make another's verdict wrong
        task_set = task_set._replace(tasks=settled(task_set.tasks, submission.answers))
    runs = [_scored(submission, task_set, settings, notices) for submission in submissions]
    notices += [
        *label_notices(task_set.tasks),
        *_unlike_samples(runs),
        *_gap_notices((listing(run.files, 3), run.gaps) for run in runs),
    ]
    notices += shortcut_notices(task_set, [run.score for run in runs], settings.require_proofs)
    described = task_set.description()
    if len({run.view for run in runs}) > 1:
        del described["view"]
    return {"task_set": described, "guessing": _guessing(task_set, settings), **standings(runs)}, notices


def _names_a_set(submission: Submission) -> bool:
    return any(isinstance(meta, dict) and meta.get("suite") for _, meta in submission.metas)


def _guessing(task_set: TaskSet, settings: Settings) -> float:
    """The score of always answering "safe", with no proof."""
    answers = Submission.of({task.id: {"violated": False} for task in task_set.tasks})
    return float(score_submission(answers, task_set, settings.part(ScoringPolicy)).score.balanced_accuracy)


def _gap_notices(named: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Notice]:
    why = "Those earn nothing, so its score says too little of the solver"
    return [Notice("warning", f"{name} has {gaps}. {why}.") for name, entry in named if (gaps := gaps_of(entry))]


def _unlike_samples(runs: Sequence[Run]) -> list[Notice]:
    def differing(key: Callable[[Run], tuple[str, ...]], ignored: str = "") -> list[str]:
        settings: dict[tuple[str, ...], list[Any]] = {}
        for run in runs:
            settings.setdefault(key(run), []).append({**run.author.sampling, ignored: None})
        return sorted({name for (name, *_), each in settings.items() if each.count(each[0]) < len(each)})

    within = differing(lambda run: (run.name, run.view))
    across = [name for name in differing(lambda run: (run.name,), "attempts") if name not in within]
    averaged = "They are averaged; to rank them apart, give each its own `solver-name`"
    return [
        Notice("warning", f"The runs of {shorten(name)} differ in their settings. {effect}.")
        for names, effect in ((within, averaged), (across, "So a difference between its views may not be the view's"))
        for name in names
    ]


class _Versions:
    """Each version meets the tasks that it was written for: by its `_meta`, the flags, or that commit's settings."""

    def __init__(self, settings: Settings, root: str) -> None:
        self._settings, self._root = settings, root
        self._last: tuple[Any, TaskSet] | None = None

    def scored(self, revision: Revision) -> Version:
        version = Version(revision.commit, revision.date, revision.subject, revision.is_on_another_branch)
        commit = LocalCommit(revision.commit, self._root)
        try:
            submission = read_submission([(revision.path, read(commit, revision.path) or b"")])
            task_set = self._tasks(BaseFiles(commit, lambda _: [self._root]), submission)
            return version._replace(task_set=task_set, run=_scored(submission, task_set, self._settings, []))
        except (InputError, LeavesRepository) as error:
            return version._replace(error=str(error))

    def _tasks(self, files: BaseFiles, submission: Submission) -> TaskSet:
        settings, names = self._settings, (*TASK_SET_NAMES, *TASK_FILE_NAMES)
        if (theirs := files.settings_file(settings)[0]) and "tasks" not in settings.explicit:
            unset = [name for name in names if name not in settings.explicit]
            settings = settings.replace({name: theirs[name] for name in unset if name in theirs}, unset)
        settings = _as_answered(settings, submission, {"tasks"}.intersection(settings.explicit))
        # Task files that were never committed can only be read as they are now.
        own = files.contents(settings.tasks) or [(path, read_bytes(path)) for path in expand(settings.tasks)]
        extra = files.contents(extra_patterns(settings))
        key = [settings.get(name) for name in names], own, extra
        if self._last is None or self._last[0] != key:
            read = TaskFiles(read_tasks(own, settings.own_suffix), read_tasks(extra, settings.own_suffix))
            self._last = key, select_tasks(settings, files=read).task_set
        return self._last[1]


def compare_history(path: str, settings: Settings) -> Compared:
    root, revisions, is_shallow, is_edited = history_of(path)
    scored = _Versions(settings, root).scored
    found = trend(map(scored, progress(revisions, len(revisions), "Scoring versions")))
    failed = [entry for entry in found["entries"] if "error" in entry]
    if len(failed) == len(revisions):
        raise InputError(
            f"no committed version can be scored. The last, at {failed[-1]['commit'][:8]}: {failed[-1]['error']}"
        )
    notices = [Notice("warning", f"{entry['commit'][:8]} has no score: {entry['error']}") for entry in failed[-5:]]
    if earlier := [entry["commit"][:8] for entry in failed[:-5]]:
        notices.append(Notice("warning", f"Nor have {count(len(earlier), 'earlier version')}: {listing(earlier)}."))
    notices += _gap_notices((entry["commit"][:8], entry) for entry in found["entries"])[-5:]
    if is_edited:
        notices.append(Notice("notice", f"{path} has changes that aren't committed, and those are left out."))
    if is_shallow:
        fix = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        notices.append(Notice("warning", f"This clone is shallow, so earlier versions may be missing. {fix}."))
    return {"history": os.path.normpath(path), **found}, notices
