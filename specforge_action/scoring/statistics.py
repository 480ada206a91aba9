"""How sure a score is, and how sure a change is. docs/scoring.md gives the methods."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, comb, erfc, exp, floor, gcd, lgamma, log, log1p, sqrt
from operator import add

from ..basics.means import mean_recall

_TAIL = 0.025
_EXACT_FLIPS, _EXACT_STEPS = 2000, 1_000_000


def _lower_tail(successes: int, trials: int, chance: float) -> float:
    """P[X <= successes], for `successes` at or below the mean, where the terms only shrink."""
    ways = lgamma(trials + 1) - lgamma(successes + 1) - lgamma(trials - successes + 1)
    total = term = exp(ways + successes * log(chance) + (trials - successes) * log1p(-chance))
    for k in range(successes, 0, -1):
        term *= k * (1 - chance) / ((trials - k + 1) * chance)
        total += term
        if term <= total * 1e-16:
            break
    return total


def _upper_limit(successes: int, trials: int) -> float:
    """Clopper and Pearson's exact limit, by bisection."""
    low, high = successes / trials, 1.0
    while high - low > 1e-12:
        middle = (low + high) / 2
        low, high = (middle, high) if _lower_tail(successes, trials, middle) > _TAIL else (low, middle)
    return high


def interval(classes: Sequence[tuple[int | Fraction, int]]) -> tuple[float, float]:
    """95% limits for the mean of the recalls. The classes pool into one count, each as large as the smallest."""
    if not classes:
        return 0.0, 1.0
    trials = len(classes) * min(total for _, total in classes)
    successes = trials * mean_recall(classes)
    return 1 - _upper_limit(trials - floor(successes), trials), _upper_limit(ceil(successes), trials)


def paired_p_value(newly_failing: int, newly_passing: int) -> Fraction:
    """McNemar's exact test, two-sided."""
    flips, fewer = newly_failing + newly_passing, min(newly_failing, newly_passing)
    if flips > _EXACT_FLIPS:
        tail = Fraction(_lower_tail(fewer, flips, 0.5))
    else:
        tail = Fraction(sum(comb(flips, k) for k in range(fewer + 1)), 2**flips)
    return min(Fraction(1), 2 * tail)


def sign_flip_p_value(differences: Sequence[int]) -> Fraction:
    """The chance of a sum as far from 0, if each difference could as well have had the other sign.

    Where all are of one size, this is McNemar's test. For very many, the normal curve stands in for the exact sum.
    """
    sizes = [abs(each) for each in differences if each]
    if len(set(sizes)) <= 1:
        return paired_p_value(sum(each > 0 for each in differences), sum(each < 0 for each in differences))
    unit = gcd(*sizes)
    sizes, distance = sorted(size // unit for size in sizes), abs(sum(differences)) // unit
    smaller_side = (sum(sizes) - distance) // 2
    if len(sizes) * smaller_side > _EXACT_STEPS:
        return Fraction(erfc(distance / sqrt(2 * sum(size * size for size in sizes))))
    ways = [1] + [0] * smaller_side  # to give the other sign to sizes with each sum
    for size in sizes:
        ways[size:] = list(map(add, ways[size:], ways))
    return min(Fraction(1), Fraction(2 * sum(ways), 2 ** len(sizes)))


def pass_at_k(runs: int, credited: int, k: int) -> Fraction:
    """The chance that k of the runs, drawn without replacement, hold a credited one: the unbiased estimate."""
    return 1 - Fraction(comb(runs - credited, k), comb(runs, k))


def holm(p_values: Sequence[Fraction]) -> list[Fraction]:
    """Adjusted so that the chance of any false finding among all the tests stays below the level."""
    adjusted, highest = list(p_values), Fraction()
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = max(highest, min(Fraction(1), (len(p_values) - done) * p_values[index]))
    return adjusted
