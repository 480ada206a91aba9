"""A program as a task's model."""

from typing import TYPE_CHECKING, NamedTuple

from ..uses import Use

if TYPE_CHECKING:
    from .model import Program

SUFFIXES = {Use.PROMELA: ".pml", Use.MURPHI: ".m", Use.TLA: ".tla"}
LANGUAGES = {suffix: language for language, suffix in SUFFIXES.items()}


class Posed(NamedTuple):
    program: "Program"
    language: Use = Use.PROMELA  # in which people are shown it. It is no part of the task
