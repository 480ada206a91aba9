"""A machine in each checker's language.

Each has two forms. In the first, leaving the integer bound is an error, so that "safe" is sure. A checker that meets
the bound first is asked again, with such steps left out, since a violation within the bound still counts.
"""

from collections.abc import Callable
from functools import partial

from ...translation import Translation
from ...uses import Use
from ..model import Machine
from .aiger import Encoding, to_aiger
from .aiger_evidence import lift
from .murphi import to_murphi
from .numbering import Numbering
from .promela import IGNORE_BOUND, STEP_MARK, to_promela
from .tla import CONFIGURATION, WITHIN_BOUND_CONFIGURATION, to_tla
from .trails import lift_trail

_BYTES_PER_FIELD = 2


def _names(machine: Machine, numbering: type[Encoding] | type[Numbering]) -> dict[str, object]:
    return {"property": machine.property_name, **numbering(machine).describe()}


def _aiger(machine: Machine, name: str, flag_overflow: bool) -> Translation:
    return Translation(
        {".aig": to_aiger(machine, flag_overflow)},
        partial(lift, Encoding(machine)),
        partial(_names, machine, Encoding),
        fallback=partial(_aiger, machine, name, False),
    )


def _promela(machine: Machine, name: str, flag_overflow: bool) -> Translation:
    text = to_promela(machine) if flag_overflow else f"#define {IGNORE_BOUND}\n{to_promela(machine)}"
    return Translation(
        {".pml": text.encode()},
        partial(lift_trail, machine, rf"{STEP_MARK} ([0-9]+)"),
        partial(_names, machine, Numbering),
        state_bytes=_BYTES_PER_FIELD * len(machine.fields),
        fallback=partial(_promela, machine, name, False),
    )


def _murphi(machine: Machine, name: str, flag_overflow: bool) -> Translation:
    return Translation(
        {".m": to_murphi(machine, flag_overflow).encode()},
        partial(lift_trail, machine, r"^r([0-9]+)_"),
        partial(_names, machine, Numbering),
        fallback=partial(_murphi, machine, name, False),
    )


def _tla(machine: Machine, name: str, flag_overflow: bool) -> Translation:
    configuration = CONFIGURATION if flag_overflow else WITHIN_BOUND_CONFIGURATION
    return Translation(
        {".tla": to_tla(machine, name, flag_overflow).encode(), ".cfg": configuration.encode()},
        partial(lift_trail, machine, r"^r([0-9]+)_"),
        partial(_names, machine, Numbering),
        fallback=partial(_tla, machine, name, False),
    )


TRANSLATORS: dict[Use, Callable[[Machine, str, bool], Translation]] = {
    Use.AIGER: _aiger,
    Use.PROMELA: _promela,
    Use.MURPHI: _murphi,
    Use.TLA: _tla,
}
