"""A comparison for the terminal, and as Markdown."""

from ..basics.text import for_log
from ..report.markup import escape, table
from ..report.terminal import text_table
from .sections import Report, Section, outline

_SOLVERS_IN_A_TABLE = 5


def _narrow(section: Section) -> list[Section]:
    """A column for each solver would not fit, so there are several tables."""
    if section.kind != "shapes":
        return [section]
    parts = [slice(start, start + _SOLVERS_IN_A_TABLE) for start in range(2, len(section.header), _SOLVERS_IN_A_TABLE)]
    return [
        section._replace(
            header=[*section.header[:2], *section.header[part]], rows=[[*row[:2], *row[part]] for row in section.rows]
        )
        for part in parts
    ]


def render_text(report: Report) -> str:
    headline, about, sections = outline(report)
    lines = [f"{headline}.", about]
    for section in sections:
        lines += ["", section.title, *filter(None, [section.note])]
        for part in _narrow(section):
            lines += ["", *text_table(part.header, part.rows, part.text_columns, width=140)]
    return "\n".join(map(for_log, lines))


def render_markdown(report: Report) -> str:
    headline, about, sections = outline(report)
    blocks = [f"## {escape(headline)}", escape(about)]
    blocks += [f"> {escape(notice['message'])}" for notice in report["notices"]]
    for section in sections:
        rows = ([escape(cell) for cell in row] for row in section.rows)
        blocks += [f"### {escape(section.title)}", *filter(None, [escape(section.note)])]
        blocks.append(table([escape(title) for title in section.header], rows))
    return "\n\n".join(blocks).replace("##[", "## [") + "\n"
