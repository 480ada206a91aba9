"""Parts of `explain` for any task that comes with a text or a reference."""

from collections.abc import Iterator

from ..machine.formats.prompt import describe_rule
from ..machine.model import Machine, Spec

_EXPLAINED_LINES = 500


def explain_text(text: str) -> Iterator[str]:
    lines = text.expandtabs(4).rstrip().split("\n")
    yield from ("", *lines[:_EXPLAINED_LINES])
    if len(lines) > _EXPLAINED_LINES:
        yield f"and {len(lines) - _EXPLAINED_LINES:,} more lines"
    yield ""


def explain_reference(noun: str, given: Machine, reference: Spec) -> Iterator[str]:
    """The rules in which it differs from the given machine."""
    right = Machine(reference | {"fields": given.fields})
    yield from (
        "",
        f"One {noun}:",
        *(f"  {describe_rule(right, rule)}" for rule in right.rules if rule not in given.rules),
    )
