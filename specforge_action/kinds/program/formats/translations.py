"""A program in each checker's language."""

from collections.abc import Callable
from functools import partial

from ...answer import Entry
from ...translation import ToolResult, Trail, Translation
from ...uses import Use
from .. import model as m
from ..evidence.interpreter import Interpreter
from .murphi import to_murphi
from .promela import to_promela
from .rule_trail import lift_rumur_trail, lift_tlc_trail
from .rules.system import System
from .spin_trail import lift_spin_trail
from .tla import to_tla

_BYTES_PER_VALUE = 4


def translate(program: m.Program, use: Use, name: str) -> Translation:
    """The first of its files is the model."""
    interpreter = Interpreter(program)
    if use is Use.PROMELA:
        promela = to_promela(program)
        texts, follow = {".pml": promela.text}, partial(lift_spin_trail, program, promela)
    elif use is Use.MURPHI:
        system = System(interpreter)
        texts, follow = {".m": to_murphi(system)}, partial(lift_rumur_trail, system)
    else:
        system = System(interpreter)
        texts = dict(zip((".tla", ".cfg"), to_tla(system, name), strict=True))
        follow = partial(lift_tlc_trail, system)
    return Translation(
        {suffix: text.encode() for suffix, text in texts.items()},
        partial(_lift, follow),
        state_bytes=_BYTES_PER_VALUE * len(interpreter.initial),
        forbids_deadlock=program.forbids_deadlock,
        is_concurrent=True,
    )


def _lift(follow: Callable[[Trail], Entry], result: ToolResult) -> Entry:
    return follow(result.trail) if result.violated and result.trail else {"violated": bool(result.violated)}
