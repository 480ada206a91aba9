"""Runs Z3 within limits, and from its own library.

Left alone, it tries the current folder first, and a pull request could put a `libz3.so` there.
"""

import builtins
import os
import sys
import threading
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from typing import Any, TypeVar

from ..basics import limits
from ..basics.errors import InputError, OverLimit

_package = find_spec("z3")
_folders = [os.path.join(folder, "lib") for folder in (_package and _package.submodule_search_locations) or ()]
if not hasattr(builtins, "Z3_LIB_DIRS"):
    builtins.Z3_LIB_DIRS = [*_folders, os.path.join(sys.prefix, "lib")]  # type: ignore[attr-defined]

if _package is None:
    raise InputError("checking this proof needs the package z3-solver, which isn't installed. Install it with pip.")
try:
    import z3
except Exception as error:  # its own kind of error can't be named before it has loaded
    raise OSError(f"Z3 can't be loaded, as happens when memory is short ({error})") from None

__all__ = ["solve", "z3"]
T = TypeVar("T")
_WAKE_SECONDS = 0.2


def solve(
    make_solver: Callable[..., Any], options: Mapping[str, int], formula: str, read: Callable[[Any], T], limit: str
) -> T | None:
    """What `read` makes of a solution, or None if there surely is none. `limit` is the options, in words."""
    z3.set_param("memory_max_size", limits.Z3_MEMORY_BYTES // limits.MIB)
    try:
        solver = make_solver(ctx=z3.Context())  # its own: what Z3 spends must not depend on earlier tasks
        for name, value in {**options, "ctrl_c": False}.items():  # or Ctrl-C would read as "unknown"
            solver.set(name, value)
        solver.from_string(formula)
        answer = _check(solver)
        if answer == z3.unknown and "memory" not in solver.reason_unknown():
            raise OverLimit(limit)
        if answer != z3.unknown:
            return read(solver.model()) if answer == z3.sat else None
    except z3.Z3Exception as error:
        if "memory" not in str(error):
            raise
    raise OverLimit(f"memory (at most {limits.Z3_MEMORY_BYTES // limits.MIB:,} MiB)")


def _check(solver: Any) -> Any:
    """In a thread, since Python handles a signal only between its own steps."""
    outcome: list[Any] = []

    def work() -> None:
        try:
            outcome.append(solver.check())
        except BaseException as error:
            outcome.append(error)

    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
    except RuntimeError:  # the system has no more threads
        return solver.check()
    try:
        while not outcome:
            thread.join(_WAKE_SECONDS)
    finally:
        while not outcome:
            solver.ctx.interrupt()
            thread.join(_WAKE_SECONDS)
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]
