"""Markdown and Mermaid in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from ..basics.text import printable
from ..kinds.checked import StepRow
from ..kinds.protocol import Edge, Node

# An underscore inside a word starts no emphasis, and ids are full of them.
_ACTIVE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
# A zero-width space keeps GitHub from making a mention, a reference or an emoji.
_AUTOMATIC = re.compile(r"(@|#(?=\d)|:(?=[\w+-]+:))")


def escape(text: str) -> str:
    text = _AUTOMATIC.sub("\\1\u200b", _ACTIVE.sub(r"\\\g<0>", printable(text)))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def code(text: str) -> str:
    return f"`{text}`" if re.fullmatch(r"[\w./+-]+", text) else f"<code>{escape(text)}</code>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def steps_table(columns: Sequence[str], rows: Iterable[StepRow]) -> str:
    return table(
        columns, ((f"{row.number}{'' if row.ok else ' ❌'}", escape(row.action), escape(row.change)) for row in rows)
    )


def fenced(language: str, body: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{body}\n{fence}"


def folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def node_label(text: str) -> str:
    return re.sub(r"[^\w =:,→.()-]", lambda match: f"#{ord(match[0])};", text) or "?"


def diagram(rows: Sequence[StepRow]) -> str:
    lines = ["flowchart LR"]
    for index, row in enumerate(rows):
        parts = row.change.split(", ")
        shown = parts if len(parts) <= 4 else [*parts[:3], "..."]
        lines.append(f'  s{index}["{"<br>".join(node_label(part) for part in shown)}"]')
        if index:
            lines.append(
                f'  s{index - 1} {"-->" if row.ok else "-.->"}|"{node_label(f"{row.number}: {row.action}")}"| s{index}'
            )
    lines.append(f"  style s{len(rows) - 1} stroke:#cf222e,stroke-width:3px")
    return fenced("mermaid", "\n".join(lines))


def state_diagram(nodes: Sequence[Node], edges: Sequence[Edge]) -> str:
    lines = ["flowchart LR"]
    for number, node in enumerate(nodes):
        text = "<br>".join(map(node_label, node.lines))
        lines.append(f'  s{number}(["{text}"])' if node.is_start else f'  s{number}["{text}"]')
        if node.is_bad:
            lines.append(f"  style s{number} stroke:#cf222e,stroke-width:3px")
    for number, edge in enumerate(edges):
        arrow = "==>" if edge.is_marked else "-->"
        lines.append(f'  s{edge.source} {arrow}|"{node_label(edge.label)}"| s{edge.target}')
        if edge.is_marked:
            lines.append(f"  linkStyle {number} stroke:#cf222e")
    return fenced("mermaid", "\n".join(lines))
