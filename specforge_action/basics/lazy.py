"""Tables name their entries as text, so that a run imports only what it uses."""

from importlib import import_module
from typing import Any


def load(name: str, package: str) -> Any:
    """`name` is `module:attribute`, within `package`."""
    module, _, attribute = name.partition(":")
    return getattr(import_module(f".{module}", package), attribute)
