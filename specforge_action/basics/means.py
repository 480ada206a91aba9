"""Balanced accuracy, for the gate and for everything that must agree with it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction


def mean_recall(classes: Sequence[tuple[int | Fraction, int]]) -> Fraction:
    """Each class is its credit, and its number of tasks."""
    return sum((Fraction(credit, tasks) for credit, tasks in classes), Fraction()) / max(1, len(classes))


def balanced_mean(credits: Iterable[tuple[Hashable, float]]) -> float:
    """Each task is its class, and its credit from 0 to 1."""
    tasks, earned = Counter[Hashable](), dict[Hashable, Fraction]()
    for name, credit in credits:
        tasks[name] += 1
        earned[name] = earned.get(name, Fraction()) + Fraction(credit)
    return float(mean_recall([(earned[name], total) for name, total in tasks.items()]))
