"""How to talk to each checker. `settings/adapters.py` lists the adapters, and each is loaded when it is used."""

from typing import TYPE_CHECKING

from ...basics.lazy import load
from ...settings.adapters import ADAPTERS
from ...settings.definitions import Settings

if TYPE_CHECKING:
    from .protocol import Adapter


def adapter_for(settings: Settings) -> "Adapter":
    adapter: Adapter = load(ADAPTERS[settings.adapter].location, __name__).configured(settings)
    return adapter
