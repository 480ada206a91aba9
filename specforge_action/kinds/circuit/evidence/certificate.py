"""Checks a witness circuit: a second circuit that simulates the model, and whose property is inductive.

Reset and Transition show that every run of the model is a run of the certificate, on the variables that they share.
Base and Step show that no run of the certificate breaks its property, and Safety that this implies the model's.
The first half needs each of the certificate's own latches to have a reset value, so its resets may have no cycle.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from ....basics import limits
from ....basics.errors import Fault, InputError, OverLimit
from ....basics.text import count, show
from ...checked import Checked, Refusal
from ..builder import TRUE, Frame, GateBuilder
from ..model import Circuit
from ..reader import cyclic_reset, read_aiger

_MAPPING = re.compile(r"MAPPING ([0-9]{1,9})")
_PAIR = re.compile(r"([0-9]{1,10})\s+([0-9]{1,10})")
_SHARED_SYMBOL = re.compile(r"(?:^|\s)=\s*([0-9]{1,10})(?:[\s<]|$)")
_UNNAMED = "the certificate"
_BAD_MAPPING = "the certificate's mapping can't be used"
_NO_CERTIFICATE = Checked("missing", "no certificate", "claims safety but gives no certificate")
_USE_THE_MAPPING = ("Reset", "Transition", "Safety")
_GATE_MAPPING = Checked(
    "over_limit",
    "the certificate maps a gate",
    "the certificate needs a mapping of one of its gates, which isn't supported. Map only its inputs and latches",
)

Fact = tuple[int, Circuit, str, int]  # a literal that should be true, and the signal that it is about
Claim = tuple[list[Fact], list[Fact]]  # what is assumed, and what must follow


def check_certificate(model: Circuit, text: Any) -> Checked:
    return _check(model, text)._replace(part="certificate")


def _check(model: Circuit, text: Any) -> Checked:
    if text is None:
        return _NO_CERTIFICATE
    try:
        certificate = _read(text)
        if model.variables + certificate.variables > limits.CERTIFICATE_VARIABLES:
            reason = f"the circuit and its certificate are past the limit of {limits.CERTIFICATE_VARIABLES:,} variables"
            return Checked("over_limit", "the certificate is too large", reason)
        if (latch := cyclic_reset(certificate)) is not None:
            raise Refusal(
                "the certificate is not stratified",
                f"the reset of its {certificate.name('l', latch)} depends on itself",
            )
        shared = _shared(model, certificate)
    except Refusal as refusal:
        return Checked("wrong", refusal.cause, f"{refusal.cause}: {refusal.reason}")
    for name in _OBLIGATIONS:
        if failure := _discharge(name, model, certificate, shared):
            maps_a_gate = any(own and own >> 1 > certificate.leaves for own, _ in _stated_pairs(certificate))
            return _GATE_MAPPING if maps_a_gate and name in _USE_THE_MAPPING else failure
    return Checked("valid")


def _read(text: Any) -> Circuit:
    cause = "the certificate can't be read"
    if not isinstance(text, str) or not text.lstrip("\ufeff").startswith("aag"):
        raise Refusal(cause, f'it is {show(text)}, but ASCII AIGER starts with "aag"')
    try:
        return read_aiger(text.encode(errors="replace"), _UNNAMED)
    except InputError as error:
        raise Refusal(cause, str(error).removesuffix(".").removeprefix(_UNNAMED).lstrip(",: ")) from None


def _stated_pairs(certificate: Circuit) -> Iterator[tuple[int | None, int]]:
    """A literal of the certificate in our numbering, and one of the model in its file's."""
    comments = [line.strip() for line in certificate.comments]
    for at, line in enumerate(comments, 1):
        if found := _MAPPING.fullmatch(line):
            pairs = list(filter(None, map(_PAIR.fullmatch, comments[at : at + int(found[1])])))
            if len(pairs) != int(found[1]):
                raise Refusal(_BAD_MAPPING, f"{line} is followed by {count(len(pairs), 'pair')} of literals")
            yield from ((certificate.own_literal(int(pair[1])), int(pair[2])) for pair in pairs)
            return
    for place, symbol in certificate.symbols.items():
        if place[0] in "il" and (found := _SHARED_SYMBOL.search(symbol)):
            yield 2 * (1 + int(place[1:]) + (certificate.inputs if place[0] == "l" else 0)), int(found[1])


def _shared(model: Circuit, certificate: Circuit) -> dict[int, int]:
    """For some of the certificate's inputs and latches, counted from 0, the model's literal that each stands for."""
    pairs, shared = list(_stated_pairs(certificate)), dict[int, int]()
    if not pairs and not any(_MAPPING.fullmatch(line.strip()) for line in certificate.comments):
        inputs = {index: 2 * (1 + index) for index in range(min(model.inputs, certificate.inputs))}
        latches = range(min(model.latches, certificate.latches))
        return inputs | {certificate.inputs + index: model.latch_literal(index) for index in latches}
    for own, stated in pairs:
        theirs = model.own_literal(stated)
        if own is None or theirs is None:
            raise Refusal(_BAD_MAPPING, f"the pair for model literal {stated} names a literal that is not defined")
        # To assume that one of its gates equals something could contradict the gate, and so prove anything.
        if (
            0 < own >> 1 <= certificate.leaves
            and shared.setdefault((own >> 1) - 1, theirs ^ own & 1) != theirs ^ own & 1
        ):
            raise Refusal(_BAD_MAPPING, f"model literal {stated} goes to a variable that already stands for another")
    return shared


class _Obligations:
    """`free` gives unknowns to make a formula, or constants to simulate one case."""

    def __init__(
        self, model: Circuit, certificate: Circuit, shared: dict[int, int], graph: GateBuilder, free: Iterator[int]
    ) -> None:
        self._model, self._own, self._shared, self._graph, self._free = model, certificate, shared, graph, free
        variables = {(literal >> 1) - 1 - model.inputs for literal in shared.values()}
        self._model_latches = [index for index in range(model.latches) if index in variables]
        self._own_latches = [index for index in range(certificate.latches) if certificate.inputs + index in shared]

    def _frame(self, circuit: Circuit, fixed: dict[int, int]) -> Frame:
        leaves = enumerate(islice(self._free, circuit.leaves))
        return self._graph.copy(circuit, [fixed.get(index, literal) for index, literal in leaves])

    def _after(self, circuit: Circuit, now: Frame, latches: Iterable[int]) -> Frame:
        return self._frame(circuit, {circuit.inputs + index: now[circuit.nexts[index]] for index in latches})

    def _beside(self, model: Frame) -> Frame:
        return self._frame(self._own, {index: model[literal] for index, literal in self._shared.items()})

    def _latches_equal(
        self, circuit: Circuit, frame: Frame, latches: Iterable[int], values: Sequence[int]
    ) -> list[Fact]:
        differ = self._graph.differ
        return [(differ(frame[circuit.latch_literal(at)], values[at]) ^ 1, circuit, "l", at) for at in latches]

    def _at_reset(self, circuit: Circuit, frame: Frame, latches: Iterable[int]) -> list[Fact]:
        return self._latches_equal(circuit, frame, latches, [frame[reset] for reset in circuit.resets])

    def reset(self) -> Claim:
        model = self._frame(self._model, {})
        own = self._beside(model)
        assumed = self._at_reset(self._model, model, self._model_latches) + _allowed(self._model, model)
        return assumed, self._at_reset(self._own, own, self._own_latches) + _allowed(self._own, own)

    def transition(self) -> Claim:
        now = self._frame(self._model, {})
        then = self._after(self._model, now, self._model_latches)
        own_now, own_then = self._beside(now), self._beside(then)
        assumed = _allowed(self._model, now) + _allowed(self._model, then) + _allowed(self._own, own_now)
        nexts = [own_now[literal] for literal in self._own.nexts]
        follows = self._latches_equal(self._own, own_then, self._own_latches, nexts)
        return assumed, follows + _allowed(self._own, own_then)

    def safety(self) -> Claim:
        model = self._frame(self._model, {})
        own = self._beside(model)
        assumed = _allowed(self._model, model) + _allowed(self._own, own) + _good(self._own, own)
        return assumed, _good(self._model, model)

    def base(self) -> Claim:
        own = self._frame(self._own, {})
        assumed = self._at_reset(self._own, own, range(self._own.latches)) + _allowed(self._own, own)
        return assumed, _good(self._own, own)

    def step(self) -> Claim:
        now = self._frame(self._own, {})
        then = self._after(self._own, now, range(self._own.latches))
        return _allowed(self._own, now) + _allowed(self._own, then) + _good(self._own, now), _good(self._own, then)


def _allowed(circuit: Circuit, frame: Frame) -> list[Fact]:
    return [(frame[literal], circuit, "c", index) for index, literal in enumerate(circuit.constraints)]


def _good(circuit: Circuit, frame: Frame) -> list[Fact]:
    return [(frame[literal] ^ 1, circuit, "b", index) for index, literal in enumerate(circuit.bad)]


_OBLIGATIONS: dict[str, tuple[Callable[[_Obligations], Claim], str]] = {
    "Reset": (_Obligations.reset, "when the model is at reset"),
    "Transition": (_Obligations.transition, "after a step of the model"),
    "Safety": (_Obligations.safety, "in a state that the certificate allows"),
    "Base": (_Obligations.base, "at reset"),
    "Step": (_Obligations.step, "one step after a state that it allows, so its property is not inductive"),
}
_FAILURES = {"l": "has another value", "c": "is 0", "b": "is set"}


def _discharge(name: str, model: Circuit, certificate: Circuit, shared: dict[int, int]) -> Checked | None:
    from .sat import satisfy

    claim, when = _OBLIGATIONS[name]
    graph = GateBuilder(2 * (model.leaves + certificate.leaves), 0)
    assumed, shown = claim(_Obligations(model, certificate, shared, graph, iter(graph.inputs)))
    try:
        true = satisfy(graph, graph.both(graph.all(f[0] for f in assumed), graph.all(f[0] for f in shown) ^ 1))
    except OverLimit as limit:
        reason = f"Z3 reached its limit of {limit} on the {name} obligation"
        return Checked("over_limit", "Z3 ran out of resources", reason)
    if true is None:
        return None
    # Z3 only suggests a case. The rejection rests on simulating it.
    values = (int(literal >> 1 in true) for literal in graph.inputs)
    assumed, shown = claim(_Obligations(model, certificate, shared, GateBuilder(0, 0), values))
    broken = next((fact for fact in shown if fact[0] != TRUE), None)
    if broken is None or any(fact[0] != TRUE for fact in assumed):
        raise Fault("Z3 rejected a certificate with a case that doesn't refute it")
    _, circuit, kind, index = broken
    cause, whose = f"the certificate fails the {name} obligation", "the model's" if circuit is model else "its"
    return Checked("wrong", cause, f"{cause}: {whose} {circuit.name(kind, index)} {_FAILURES[kind]} {when}")
