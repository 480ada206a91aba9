"""Ranks solvers by their runs on one task set. docs/compare.md gives the methods."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from ..scoring.score import Score
from ..scoring.server_losses import never_asked
from ..scoring.statistics import holm, interval, pass_at_k, sign_flip_p_value
from ..submission.author import Author

LEVEL = Fraction(5, 100)
_PLAINNESS = {"table": 0, "code": 1, "prose": 2, "terse": 3}


class Run(NamedTuple):
    name: str
    files: list[str]
    author: Author
    score: Score
    view: str = ""  # of a story
    first_attempt: Score | None = None  # if the checker's feedback gave it more
    lost_to_server: Sequence[str] = ()
    attempts_used: Fraction = Fraction(1)  # for each task, on average

    @property
    def gaps(self) -> dict[str, int]:
        """Tasks that earn nothing through no fault of the solver's, by the report's keys."""
        return {"lost_to_server": len(self.lost_to_server), "no_entry": never_asked(self.score)}

    @property
    def attempts(self) -> object:
        return self.author.sampling.get("attempts", "several" if self.first_attempt else 1)


def _mean(values: Iterable[int | Fraction]) -> Fraction:
    listed = list(values)
    return Fraction(sum(listed)) / len(listed)


class Entry:
    """The runs of one name and view, which are repeated samples."""

    def __init__(self, runs: Sequence[Run], names_view: bool) -> None:
        self.runs, self.solver, self.view = runs, runs[0].name, runs[0].view
        self.name = f"{self.solver} ({self.view})" if names_view else self.solver
        self.scores = [run.score for run in self.runs]
        self.mean = _mean(score.balanced_accuracy for score in self.scores)

    def at_first_attempt(self) -> "Entry":
        return Entry(
            [run._replace(score=run.first_attempt or run.score) for run in self.runs], self.name != self.solver
        )

    def credits(self) -> list[int]:
        """For each task, how many of the runs earn credit on it."""
        by_task = zip(*(score.judgements for score in self.scores), strict=True)
        return [sum(each.credited for each in judgements) for judgements in by_task]

    def pass_at_k(self) -> dict[str, float]:
        """Weighted by class as the score is, so that pass@1 is the mean score."""
        first, runs = self.scores[0], len(self.runs)
        classes: dict[bool, Counter[int]] = {}
        for judgement, credited in zip(first.judgements, self.credits(), strict=True):
            classes.setdefault(first.has_classes and judgement.task.key.violated, Counter())[credited] += 1

        def within(tasks: Counter[int], k: int) -> Fraction:
            total = sum((times * pass_at_k(runs, credited, k) for credited, times in tasks.items()), Fraction())
            return total / tasks.total()

        return {str(k): float(_mean(within(tasks, k) for tasks in classes.values())) for k in range(1, runs + 1)}

    def _per_run(self, measure: Callable[[Score], int]) -> int | float:
        mean = _mean(map(measure, self.scores))
        return int(mean) if mean.denominator == 1 else float(mean)

    def row(self, rank: int) -> dict[str, Any]:
        # More runs don't narrow the interval: it is about other tasks, and these stay the same.
        by_class = zip(*(score.classes for score in self.scores), strict=True)
        classes = [(_mean(credited for credited, _ in counts), counts[0][1]) for counts in by_class]
        has_attempts = any(run.first_attempt for run in self.runs)
        by_shape = [score.by_shape() for score in self.scores]
        return {
            "name": self.name,
            **({"solver": self.solver, "view": self.view} if self.view else {}),
            "rank": rank,
            "runs": len(self.runs),
            "balanced_accuracy": float(self.mean),
            "balanced_accuracy_interval": list(interval(classes)),
            **({"pass_at_k": self.pass_at_k()} if len(self.runs) > 1 else {}),
            **({"first_attempt_balanced_accuracy": float(self.at_first_attempt().mean)} if has_attempts else {}),
            **sum((Counter(run.gaps) for run in self.runs), Counter[str]()),
            "credited": self._per_run(lambda score: score.n - len(score.uncredited)),
            "wrong_verdicts": self._per_run(lambda score: len(score.wrong)),
            "bad_evidence": self._per_run(lambda score: len(score.uncredited) - len(score.wrong) - score.unanswered),
            "unanswered": self._per_run(lambda score: score.unanswered),
            "by_shape": {
                shape: {"n": row["n"], "correct": float(_mean(each[shape]["correct"] for each in by_shape))}
                for shape, row in sorted(by_shape[0].items())
            },
            "samples": [
                {
                    "files": list(run.files),
                    "balanced_accuracy": float(run.score.balanced_accuracy),
                    "answered_by": run.author.as_meta(),
                }
                for run in self.runs
            ],
        }


class _Paired(NamedTuple):
    won: int
    lost: int
    is_ahead: bool  # over all tasks, each with the same weight
    p_value: Fraction


def _paired(one: Entry, other: Entry) -> _Paired:
    """By each task's credited share of all the runs, so that no run counts for more than another.

    A task that was lost to a server is no evidence for either side.
    """
    unserved = {task_id for run in (*one.runs, *other.runs) for task_id in run.lost_to_server}
    rows = zip(one.scores[0].tasks, one.credits(), other.credits(), strict=True)
    leads = [ours * len(other.runs) - theirs * len(one.runs) for task, ours, theirs in rows if task.id not in unserved]
    won, lost = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
    return _Paired(won, lost, sum(leads) > 0, sign_flip_p_value(leads))


def _differences(ranked: Sequence[Entry]) -> list[dict[str, Any]]:
    pairs = [(better, worse, _paired(better, worse)) for better, worse in combinations(ranked, 2)]
    return [
        {
            "better": better.name,
            "worse": worse.name,
            "delta": float(better.mean - worse.mean),
            "tasks_won": paired.won,
            "tasks_lost": paired.lost,
            "p_value": float(paired.p_value),
            "adjusted_p_value": float(adjusted),
            "supported": adjusted < LEVEL and paired.is_ahead and better.mean > worse.mean,
        }
        for (better, worse, paired), adjusted in zip(pairs, holm([each.p_value for *_, each in pairs]), strict=True)
    ]


def _views(entries: Sequence[Entry]) -> dict[str, Any]:
    """One solver's views, the plainest first, each beside that one. More attempts are no effect of a view."""
    attempts_differ = len({str(run.attempts) for entry in entries for run in entry.runs}) > 1
    used = {entry.view: float(_mean(run.attempts_used for run in entry.runs)) for entry in entries}
    has_attempts = not attempts_differ and any(run.first_attempt for entry in entries for run in entry.runs)
    if attempts_differ:
        entries = [entry.at_first_attempt() for entry in entries]
    plainest, *others = entries
    tasks = [each.task for each in plainest.scores[0].judgements]
    shares = {entry.view: [credited / len(entry.runs) for credited in entry.credits()] for entry in entries}
    rows = [{view: own[at] for view, own in shares.items()} for at in range(len(tasks))]
    return {
        "solver": plainest.solver,
        **({"first_attempts_only": True} if attempts_differ else {}),
        "scores": {entry.view: float(entry.mean) for entry in entries},
        **({"attempts": used} if has_attempts else {}),
        "costs": [
            {
                "view": entry.view,
                "against": plainest.view,
                "delta": float(entry.mean - plainest.mean),
                "tasks_lost": paired.won,
                "tasks_gained": paired.lost,
                "p_value": float(paired.p_value),
            }
            for entry in others
            for paired in [_paired(plainest, entry)]
        ],
        "per_task": [
            {"id": task.id, "shape": task.shape, "credited": row} for task, row in zip(tasks, rows, strict=True)
        ],
    }


def standings(runs: Sequence[Run]) -> dict[str, Any]:
    alike: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        alike.setdefault((run.name, run.view), []).append(run)
    has_views = len({run.view for run in runs}) > 1
    ranked = sorted((Entry(own, has_views) for own in alike.values()), key=lambda entry: (-entry.mean, entry.name))
    by_solver: dict[str, list[Entry]] = {entry.solver: [] for entry in ranked}
    for entry in sorted(ranked, key=lambda entry: _PLAINNESS.get(entry.view, len(_PLAINNESS))):
        by_solver[entry.solver].append(entry)
    return {
        "has_classes": ranked[0].scores[0].has_classes,
        "entries": [entry.row(1 + sum(other.mean > entry.mean for other in ranked)) for entry in ranked],
        "differences": _differences(ranked),
        "views": [_views(entries) for entries in by_solver.values() if len(entries) > 1],
    }
