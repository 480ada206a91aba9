"""Charts as inline SVG. Their colours are the page's classes, so they follow light and dark."""

from collections.abc import Iterator, Sequence
from html import escape

from ..basics.text import shorten
from .sections import Report, amount, name_of, score_of

_WIDTH, _ROW, _TICKS = 900, 30, (0, 0.25, 0.5, 0.75, 1)
_CHARACTER_WIDTH = 7.4
_PLOT_HEIGHT, _LEFT, _RIGHT, _TOP = 220, 60, 40, 26
_MOST_LABELS = 10
OUTCOMES = {
    "credited": "Credited",
    "wrong_verdicts": "Wrong verdict",
    "bad_evidence": "Bad evidence",
    "unanswered": "Unanswered",
}


def _svg(title: str, height: float, parts: Iterator[str]) -> str:
    return f'<svg viewBox="0 0 {_WIDTH} {height:g}" role="img" aria-label="{escape(title)}">{"".join(parts)}</svg>'


def _text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{style}">{escape(words)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" class="{style}"/>'


def _dot(x: float, y: float, radius: float, style: str, title: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" class="{style}"><title>{escape(title)}</title></circle>'


def _bars_start(entries: Sequence[Report]) -> float:
    return 20 + _CHARACTER_WIDTH * max(len(name_of(entry)[:48]) for entry in entries)


def scores(entries: Sequence[Report], guessing: float) -> str:
    start, bottom = _bars_start(entries), len(entries) * _ROW

    def x(value: float) -> float:
        return start + value * (_WIDTH - 70 - start)

    def parts() -> Iterator[str]:
        for tick in _TICKS:
            yield _line(x(tick), 0, x(tick), bottom, "grid") + _text(x(tick), bottom + 16, f"{tick:g}", style="faint")
        yield _line(x(guessing), 0, x(guessing), bottom, "change")
        yield _text(x(guessing), bottom + 34, "guessing", style="faint")
        for index, entry in enumerate(entries):
            y, (low, high) = (index + 0.5) * _ROW, entry["balanced_accuracy_interval"]
            yield _text(start - 12, y + 4, name_of(entry), "end") + _line(x(low), y, x(high), y, "interval")
            for sample in entry["samples"] if entry["runs"] > 1 else ():
                yield _dot(x(sample["balanced_accuracy"]), y, 3, "sample", f"One run: {score_of(sample)}")
            if (first := entry.get("first_attempt_balanced_accuracy")) is not None:
                yield _dot(x(first), y, 4, "first", f"First attempt: {first:.3f}")
            yield _dot(x(entry["balanced_accuracy"]), y, 5.5, "score", score_of(entry))
            yield _text(_WIDTH - 4, y + 4, score_of(entry), "end")

    samples = " Rings are single runs." if any(entry["runs"] > 1 for entry in entries) else ""
    firsts = (
        " Amber dots are first attempts." if any("first_attempt_balanced_accuracy" in each for each in entries) else ""
    )
    caption = f'Each score, with its 95% interval. The dashed line is always answering "safe".{samples}{firsts}'
    return f"<figure>{_svg('Scores', bottom + 40, parts())}<figcaption>{caption}</figcaption></figure>"


def outcomes(entries: Sequence[Report], tasks: int) -> str:
    start = _bars_start(entries)

    def parts() -> Iterator[str]:
        for index, entry in enumerate(entries):
            x, y = start, index * _ROW + 4
            yield _text(start - 12, y + 15, name_of(entry), "end")
            for key, title in OUTCOMES.items():
                if width := entry[key] / tasks * (_WIDTH - 70 - start):
                    tip = f"<title>{title}: {amount(entry[key])}</title>"
                    yield f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="22" class="{key}">{tip}</rect>'
                    yield _text(x + width / 2, y + 15, amount(entry[key]), style="on-bar") if width > 36 else ""
                    x += width

    legend = "".join(f'<span><i class="{key}"></i>{title}</span>' for key, title in OUTCOMES.items())
    return f"<figure>{_svg('Outcomes', len(entries) * _ROW, parts())}<figcaption>{legend}</figcaption></figure>"


def trend(entries: Sequence[Report]) -> str:
    """The line breaks where the tasks changed, since the scores on either side measure different things."""
    step, bottom = (_WIDTH - _LEFT - _RIGHT) / len(entries), _TOP + _PLOT_HEIGHT
    is_dense = len(entries) > 60

    def y(value: float) -> float:
        return bottom - value * _PLOT_HEIGHT

    def parts() -> Iterator[str]:
        for tick in _TICKS:
            yield _line(_LEFT, y(tick), _WIDTH - _RIGHT, y(tick), "grid")
            yield _text(_LEFT - 8, y(tick) + 4, f"{tick:g}", "end", "faint")
        last, labelled = None, -_WIDTH
        for index, entry in enumerate(entries):
            x, score = _LEFT + (index + 0.5) * step, entry["balanced_accuracy"]
            if (len(entries) - 1 - index) % -(-len(entries) // _MOST_LABELS) == 0:
                yield _text(x, bottom + 18, entry["commit"][:8])
                yield _text(x, bottom + 34, entry["date"][:10], style="faint")
            if score is None:
                yield _text(x, bottom - 6, "?" if step < 70 else "not scored", style="faint")
                last = None
                continue
            if entry["task_set_changed"]:
                yield _line(x - step / 2, _TOP - 6, x - step / 2, bottom, "change")
                if x - labelled > 90:
                    labelled = int(x)
                    yield _text(x - step / 2, _TOP - 12, "new task set", style="faint")
            elif last:
                yield _line(*last, x, y(score), "path")
            low, high = entry["balanced_accuracy_interval"]
            yield "" if is_dense else _line(x, y(low), x, y(high), "interval")
            title = f"{score_of(entry)} at {entry['commit'][:8]}: {shorten(entry['subject'])}"
            yield _dot(x, y(score), 2 if is_dense else 5, "score", title)
            last = x, y(score)

    caption = "The score of each version" + ("." if is_dense else ", with its 95% interval.")
    return f"<figure>{_svg('The score over time', bottom + 42, parts())}<figcaption>{caption}</figcaption></figure>"
