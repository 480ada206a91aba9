"""A score as an SVG badge. It holds no text of a user's."""

from fractions import Fraction

from ..scoring.figures import figure
from .result import Result

_COLOURS = {True: "#1a7f37", False: "#cf222e", None: "#0969da"}
_LABEL, _CHARACTER_WIDTH, _PADDING = "specforge", 6.4, 6


def render_result_badge(result: Result) -> str:
    return render_badge(None if result.has_only_unlabelled_files else result.score.balanced_accuracy, result.passed)


def render_badge(score: Fraction | None, passed: bool | None) -> str:
    """`passed` is None where there was no gate."""
    value = ("not scored" if score is None else figure(score)) + (" failed" if passed is False else "")
    left, right = (round(len(text) * _CHARACTER_WIDTH) + 2 * _PADDING for text in (_LABEL, value))
    # A fixed text length keeps the words inside, whichever font the viewer has.
    texts = "".join(
        f'<text x="{start + _PADDING}" y="14" textLength="{width - 2 * _PADDING}">{text}</text>'
        for start, width, text in ((0, left, _LABEL), (left, right, value))
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{_LABEL}: {value}"><title>{_LABEL}: {value}</title>'
        f'<rect width="{left + right}" height="20" rx="3" fill="{_COLOURS[passed]}"/>'
        f'<path d="M{left} 0H3a3 3 0 0 0-3 3v14a3 3 0 0 0 3 3H{left}z" fill="#444d56"/>'
        f'<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">{texts}</g></svg>\n'
    )
