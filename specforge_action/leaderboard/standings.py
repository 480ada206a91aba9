"""Ranks solvers by their runs on one task set. docs/compare.md gives the methods."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from ..scoring.score import Score
from ..scoring.statistics import holm, interval, paired_p_value, pass_at_k
from ..submission.author import Author

LEVEL = Fraction(5, 100)
_PLAINNESS = {"table": 0, "code": 1, "prose": 2}


class Run(NamedTuple):
    name: str
    files: list[str]
    author: Author
    score: Score
    view: str = ""  # of a story


def _mean(values: Iterable[int | Fraction]) -> Fraction:
    listed = list(values)
    return Fraction(sum(listed)) / len(listed)


class Entry:
    """The runs of one name and view, which are repeated samples."""

    def __init__(self, runs: Sequence[Run], names_view: bool) -> None:
        self.runs, self.solver, self.view = sorted(runs, key=lambda run: run.files), runs[0].name, runs[0].view
        self.name = f"{self.solver} ({self.view})" if names_view else self.solver
        self.scores = [run.score for run in self.runs]
        self.mean = _mean(score.balanced_accuracy for score in self.scores)

    def credits(self, runs: int | None = None) -> list[int]:
        """For each task, how many of the first few runs earn credit on it."""
        by_task = zip(*(score.judgements for score in self.scores[:runs]), strict=True)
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
        by_shape = [score.by_shape() for score in self.scores]
        return {
            "name": self.name,
            **({"solver": self.solver, "view": self.view} if self.view else {}),
            "rank": rank,
            "runs": len(self.runs),
            "balanced_accuracy": float(self.mean),
            "balanced_accuracy_interval": list(interval(classes)),
            **({"pass_at_k": self.pass_at_k()} if len(self.runs) > 1 else {}),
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


def wins(one: Entry, other: Entry) -> tuple[int, int]:
    """The tasks on which each does better. Both get as many runs, or the one with more would win more often."""
    runs = min(len(one.runs), len(other.runs))
    pairs = list(zip(one.credits(runs), other.credits(runs), strict=True))
    return sum(ours > theirs for ours, theirs in pairs), sum(ours < theirs for ours, theirs in pairs)


def _differences(ranked: Sequence[Entry]) -> list[dict[str, Any]]:
    pairs = [(better, worse, *wins(better, worse)) for better, worse in combinations(ranked, 2)]
    p_values = [paired_p_value(won, lost) for *_, won, lost in pairs]
    return [
        {
            "better": better.name,
            "worse": worse.name,
            "delta": float(better.mean - worse.mean),
            "tasks_won": won,
            "tasks_lost": lost,
            "p_value": float(p_value),
            "adjusted_p_value": float(adjusted),
            "supported": adjusted < LEVEL and won > lost and better.mean > worse.mean,
        }
        for (better, worse, won, lost), p_value, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
    ]


def _views(entries: Sequence[Entry]) -> dict[str, Any]:
    """One solver's views, the plainest first, each beside that one."""
    plainest, *others = entries
    tasks = [each.task for each in plainest.scores[0].judgements]
    shares = {entry.view: [credited / len(entry.runs) for credited in entry.credits()] for entry in entries}
    rows = [{view: own[at] for view, own in shares.items()} for at in range(len(tasks))]
    return {
        "solver": plainest.solver,
        "scores": {entry.view: float(entry.mean) for entry in entries},
        "costs": [
            {
                "view": entry.view,
                "against": plainest.view,
                "delta": float(entry.mean - plainest.mean),
                "tasks_lost": lost,
                "tasks_gained": gained,
                "p_value": float(paired_p_value(lost, gained)),
            }
            for entry in others
            for lost, gained in [wins(plainest, entry)]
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
