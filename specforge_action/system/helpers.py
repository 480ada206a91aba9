"""Starts the small programs in `programs/` with our own interpreter, apart from the user's Python settings."""

import os
import sys

# The composite action sets this where its interpreter can't start without that folder on LD_LIBRARY_PATH.
_LIBRARY_FOLDER = "SPECFORGE_LIBRARY_FOLDER"


def helper_command(name: str) -> list[str]:
    script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "programs", f"{name}.py")
    return [sys.executable, "-I", "-S", script]


def helper_environment() -> dict[str, str]:
    folder = os.environ.get(_LIBRARY_FOLDER)
    return {"LD_LIBRARY_PATH": folder or os.environ.get("LD_LIBRARY_PATH", "")}
