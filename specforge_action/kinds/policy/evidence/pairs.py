"""The proof of "safe": pairs, each of a state of the policy and some states of the intent.

A pair says that the intent, starting from those states, can follow whatever the policy does from that one. It holds by
induction if the start is a pair, and each step of the policy leads to a pair whose intent states can all be reached by
that event. So one state of the intent in each pair is enough wherever the intent needn't keep its options open.
"""

from collections.abc import Sequence
from typing import Any

from ....basics.errors import OverLimit
from ....basics.limits import INT_BOUND, PROOF_STATES
from ....basics.text import shorten, show
from ....basics.unreadable import Repeated
from ...checked import Refusal
from ...machine.evidence.check import MachineCheck
from ...machine.evidence.event_runs import OUTSIDE, Paths, States, Work
from ...machine.evidence.proof import NO_PROOF
from ...machine.evidence.values import read_state
from ...machine.model import State
from ..model import Refinement

_UNREADABLE, _TOO_LARGE = "the proof can't be read", "the proof is too large"


def check_pairs(model: Refinement, proof: Any) -> MachineCheck:
    if proof is None:
        return NO_PROOF
    listed = proof.get("pairs") if isinstance(proof, dict) and not isinstance(proof, Repeated) else None
    if not isinstance(listed, list | tuple):
        return MachineCheck("wrong", _UNREADABLE, 'the proof must be an object with one list of "pairs"')
    if len(listed) > PROOF_STATES:
        reason = f"the proof has {len(listed):,} pairs; the limit is {PROOF_STATES:,}"
        return MachineCheck("over_limit", _TOO_LARGE, reason, ("pairs",))
    pairs = []
    for index, raw in enumerate(listed):
        try:
            pairs.append(_read_pair(model, raw))
        except Refusal as refusal:
            return MachineCheck("wrong", _UNREADABLE, f"pairs[{index}]: {refusal.reason}", ("pairs", index))
    try:
        return _check_closed(model, pairs)
    except OverLimit as limit:
        return MachineCheck("over_limit", _TOO_LARGE, str(limit), ("pairs",))


def _read_pair(model: Refinement, raw: Any) -> tuple[State, States]:
    if not isinstance(raw, dict) or isinstance(raw, Repeated) or not raw.keys() >= {"policy", "intent"}:
        raise Refusal(_UNREADABLE, f'expected an object with one "policy" and one "intent", but found {show(raw)}')
    listed = [raw["intent"]] if isinstance(raw["intent"], dict) else raw["intent"]
    if not isinstance(listed, list | tuple) or not listed:
        raise Refusal(_UNREADABLE, '"intent" must be a list of at least one state')
    return read_state(model.policy, raw["policy"]), frozenset(read_state(model.intent, each) for each in listed)


def _check_closed(model: Refinement, pairs: Sequence[tuple[State, States]]) -> MachineCheck:
    work = Work()
    policy, intent = Paths(model.policy, work), Paths(model.intent, work)
    partners: dict[State, set[States]] = {}
    for state, theirs in pairs:
        partners.setdefault(state, set()).add(theirs)

    def is_covered(state: State, reached: States) -> bool:
        options = partners.get(state, set())
        if reached in options:
            return True
        work.spend(sum(map(len, options)))
        return any(each <= reached for each in options)

    if not is_covered(model.policy.initial, intent.start):
        cause = "no pair has just the two initial states"
        return MachineCheck("wrong", cause, cause, ("pairs",), [(None, model.policy.initial)])
    for index, (state, theirs) in enumerate(pairs):
        for rule, after in policy.moves(state):
            reached = intent.after(theirs, rule.label) - {OUTSIDE}
            if after == OUTSIDE:
                cause, detail = "a step leaves the integer bound", f"which takes an integer past ±{INT_BOUND}"
            elif not reached:
                cause, detail = "the intent can't follow a step", "but the intent doesn't"
            elif not is_covered(after, reached):
                cause, detail = "the pairs are not closed", "but no pair has the states that this leads to"
            else:
                continue
            reason = f"{cause}: in pairs[{index}] the policy allows {shorten(rule.label)}, {detail}"
            return MachineCheck(
                "wrong", cause, reason, ("pairs", index), [(None, state)], (rule.label, rule.apply(state))
            )
    return MachineCheck("valid")
