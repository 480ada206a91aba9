"""Imports Z3 so that it loads its own library.

Left alone, it tries the current folder first, and a pull request could put a `libz3.so` there.
"""

import builtins
import os
import sys
from importlib.util import find_spec

from ..basics.errors import InputError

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

__all__ = ["z3"]
