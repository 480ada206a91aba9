"""Checks a proof of safety, in either of its forms."""

from typing import Any

from ....basics.limits import PROOF_CUBES, PROOF_STATES
from ....basics.text import did_you_mean, show
from ....basics.unreadable import Repeated
from ..model import Machine
from .check import MachineCheck
from .closed_set import check_closed_set

NO_PROOF = MachineCheck("missing", "no proof was given", "claims safety but gives no proof, and proofs are required")
_FORMS = {"states": ("states", PROOF_STATES), "forbid": ("cubes", PROOF_CUBES)}


def _unreadable(reason: str, *where: str) -> MachineCheck:
    return MachineCheck("wrong", "the proof can't be read", reason, where)


def check_proof(machine: Machine, proof: Any) -> MachineCheck:
    if proof is None:
        return NO_PROOF
    if not isinstance(proof, dict):
        return _unreadable(f'the proof is {show(proof)}, not an object with "states" or "forbid"')
    if isinstance(proof, Repeated):
        return _unreadable(f"the proof gives {show(proof.repeated_key)} twice")
    forms = [form for form in _FORMS if proof.get(form) is not None]
    if len(forms) != 1:
        hint = "" if forms else did_you_mean(next(iter(proof), None), _FORMS)
        return _unreadable(f'the proof needs exactly one of "states" and "forbid"{hint}')
    form = forms[0]
    parts, (noun, limit) = proof[form], _FORMS[form]
    if not isinstance(parts, list | tuple):
        return _unreadable(f'"{form}" is {show(parts)}, not a list of {noun}', form)
    if len(parts) > limit:
        reason = f"the proof has {len(parts):,} {noun}; the limit is {limit:,}"
        return MachineCheck("over_limit", "the proof is too large", reason, (form,))
    if form == "states":
        return check_closed_set(machine, parts)
    from .induction import check_cubes  # loads Z3

    return check_cubes(machine, parts)
