"""A policy and its intent, with no label."""

from collections.abc import Sequence
from typing import NamedTuple

from ..machine.model import Machine
from ..remarks import Origin, Remark


class Refinement(NamedTuple):
    """The two machines share the names of their events, and nothing else."""

    intent: Machine
    policy: Machine
    view: str = ""  # with `text`, for a story
    text: str = ""
    origins: Sequence[Origin] = ()  # of the policy's rules, if a user wrote them
    vacuity: Remark | None = None
    warnings: Sequence[Remark] = ()

    @property
    def shows_machines(self) -> bool:
        return self.view in ("", "table")
