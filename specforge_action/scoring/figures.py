"""Exact fractions as decimals that don't mislead."""

from fractions import Fraction


def _rounded(value: Fraction, places: int) -> str:
    whole, part = divmod(round(abs(value) * 10**places), 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{places}d}"


def figures(*values: Fraction) -> list[str]:
    """Three decimals, or as many as it takes for different values to look different, from each other, 0 and 1."""
    distinct, places = {*values, Fraction(0), Fraction(1)}, 3
    while len({round(value * 10**places) for value in distinct}) < len(distinct):
        places += 1
    return [_rounded(value, places) for value in values]


def exact(value: float) -> Fraction:
    """The fraction that a report's number stands for."""
    return Fraction(value).limit_denominator(10**12)


def figure(value: Fraction) -> str:
    return figures(value)[0]


def signed(value: Fraction) -> str:
    return ("+" if value > 0 else "") + figure(value)


def p_figure(value: Fraction, *beside: Fraction) -> str:
    """A p-value. A tiny one would take thousands of decimals to tell from 0."""
    return f"{max(float(value), 1e-300):.1e}" if value < Fraction(1, 10**6) else figures(value, *beside)[0]
