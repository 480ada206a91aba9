"""A comparison as one HTML page that runs no script and loads nothing."""

from collections.abc import Iterator
from html import escape

from ..basics.about import NAME, VERSION
from ..basics.text import printable
from . import charts
from .sections import Report, Section, outline

_STYLE = """
:root { color-scheme: light dark; --page: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0;
  --good: #0969da; --wrong: #cf222e; --bad: #9a6700; --none: #6e7781 }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --ink: #e6edf3; --faint: #9198a1; --rule: #30363d;
  --good: #58a6ff; --wrong: #ff7b72; --bad: #d29922; --none: #8b949e } }
body { max-width: 960px; margin: 2rem auto; padding: 0 1rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif }
h1 { font-size: 1.5rem; line-height: 1.3; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin: 2.2rem 0 .4rem }
p, figcaption, footer { color: var(--faint) } footer { margin-top: 2.5rem; font-size: 13px }
.notice { border-left: 3px solid var(--bad); padding-left: .8rem; color: var(--ink) }
figure { margin: 1.2rem 0 } figure, .scrolls { overflow-x: auto } svg { min-width: 640px }
figcaption { font-size: 13px; text-align: center } figcaption span { margin: 0 .6rem; white-space: nowrap }
i { display: inline-block; width: .75em; height: .75em; margin-right: .4em }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: left }
th { color: var(--faint); font-size: 13px; vertical-align: bottom } .figure { text-align: right }
td.figure, .history td:nth-child(2) { white-space: nowrap }
text { fill: var(--ink); font-size: 13px } .faint { fill: var(--faint) } .on-bar { fill: var(--page) }
.grid { stroke: var(--rule) } .change { stroke: var(--bad); stroke-dasharray: 5 4; stroke-width: 1.5 }
.interval { stroke: var(--good); stroke-width: 7; stroke-linecap: round; opacity: .3 }
.score { fill: var(--good) } .sample { fill: none; stroke: var(--ink) } .path { stroke: var(--good); stroke-width: 2 }
.first { fill: var(--bad) }
rect { stroke: var(--page) } .credited { fill: var(--good); background: var(--good) }
.wrong_verdicts { fill: var(--wrong); background: var(--wrong) }
.bad_evidence { fill: var(--bad); background: var(--bad) } .unanswered { fill: var(--none); background: var(--none) }
"""


def _html(text: str) -> str:
    return escape(printable(text))


def _table(section: Section, report: Report) -> str:
    def cell(tag: str, text: str, row: int, column: int) -> str:
        attributes = ' class="figure"' if column >= section.text_columns else ""
        if section.kind == "shapes" and tag == "td" and column > 1:
            counts = list(report["entries"][column - 2]["by_shape"].values())[row]
            shade = f"var(--good) {45 * counts['correct'] / counts['n']:.0f}%"
            attributes += f' style="background: color-mix(in srgb, {shade}, transparent)"'
        return f"<{tag}{attributes}>{_html(text)}</{tag}>"

    head = "".join(cell("th", text, 0, column) for column, text in enumerate(section.header))
    body = "\n".join(
        f"<tr>{''.join(cell('td', text, number, column) for column, text in enumerate(row))}</tr>"
        for number, row in enumerate(section.rows)
    )
    return f'<div class="scrolls"><table class="{section.kind}"><tr>{head}</tr>\n{body}</table></div>'


def _body(report: Report) -> Iterator[str]:
    headline, about, sections = outline(report)
    yield f"<title>{_html(headline)}</title>\n</head>\n<body>\n<h1>{_html(headline)}</h1>\n<p>{_html(about)}</p>"
    yield from (f'<p class="notice">{_html(notice["message"])}</p>' for notice in report["notices"])
    yield (
        charts.trend(report["entries"]) if "history" in report else charts.scores(report["entries"], report["guessing"])
    )
    for section in sections:
        yield f"<h2>{_html(section.title)}</h2>" + (f"<p>{_html(section.note)}</p>" if section.note else "")
        yield _table(section, report)
        if section.kind == "ranking":
            yield charts.outcomes(report["entries"], report["task_set"]["n"])
    yield f"<footer>{NAME} {VERSION} worked out every score here by checking the answers' evidence.</footer>"


def render_page(report: Report) -> str:
    head = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta name="generator" content="{NAME}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<style>{_STYLE}</style>",
    ]
    return "\n".join([*head, *_body(report), "</body>\n</html>\n"])
