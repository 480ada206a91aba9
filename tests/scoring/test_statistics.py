from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from specforge_action.scoring.figures import figures, p_figure, signed
from specforge_action.scoring.statistics import interval, paired_p_value

COUNTS = st.sampled_from([1, 3, 10, 57, 50_000]).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@given(COUNTS, st.data())
def test_the_interval_against_scipy(counts, data):
    credited, total = counts
    other = data.draw(st.integers(0, total))
    assert interval([counts]) == pytest.approx(stats.binomtest(credited, total).proportion_ci(), abs=1e-7)
    pooled = stats.binomtest(credited + other, 2 * total).proportion_ci()
    assert interval([counts, (other, total)]) == pytest.approx(pooled, abs=1e-7)


@pytest.mark.parametrize(("violated", "safe"), [(10, 10), (10, 11), (4, 16), (1, 19)])
def test_the_interval_covers_the_truth_for_any_pair_of_recalls(violated, safe):
    limits = {(a, b): interval([(a, violated), (b, safe)]) for a in range(violated + 1) for b in range(safe + 1)}
    first, second = ([stats.binom.pmf(range(n + 1), n, p / 50) for p in range(51)] for n in (violated, safe))
    coverage = [
        sum(first[p][a] * second[q][b] for (a, b), (low, high) in limits.items() if low <= (p + q) / 100 <= high)
        for p in range(51)
        for q in range(51)
    ]
    assert min(coverage) >= 0.95


@given(st.integers(0, 30) | st.integers(1000, 1200), st.integers(1, 30) | st.integers(1000, 1200))
def test_the_paired_test_against_scipy(failing, passing):
    assert float(paired_p_value(failing, passing)) == pytest.approx(stats.binomtest(failing, failing + passing).pvalue)


def test_small_paired_tests_are_exact():
    assert [paired_p_value(*flips) for flips in [(0, 0), (5, 0), (6, 0)]] == [1, Fraction(1, 16), Fraction(1, 32)]


@given(st.fractions(0, 1), st.fractions(0, 1))
def test_different_numbers_never_look_equal(first, second):
    shown = figures(first, second)
    assert (shown[0] == shown[1]) == (first == second)


def test_figures():
    assert figures(Fraction(8999, 10000), Fraction(9, 10)) == ["0.8999", "0.9000"]
    assert figures(Fraction(99999, 100000)) == ["0.99999"]
    assert [signed(Fraction(n, 20)) for n in (-1, 0, 1)] == ["-0.050", "0.000", "+0.050"]
    assert [p_figure(Fraction(1, 32)), p_figure(Fraction(1, 10**9))] == ["0.031", "1.0e-09"]
