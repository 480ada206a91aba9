"""How to talk to each checker. An adapter is one file here and one row below; it is loaded when used."""

from typing import TYPE_CHECKING, NamedTuple

from ...basics.lazy import load

if TYPE_CHECKING:
    from .protocol import Adapter


class AdapterRow(NamedTuple):
    location: str
    is_format: bool = False  # for a user's own command; the others drive a known program, and `run` can name them

    def adapter(self) -> "Adapter":
        adapter: Adapter = load(self.location, __name__)()
        return adapter


ADAPTERS = {
    "json": AdapterRow("json_command:JsonCommand", is_format=True),
    "aiger": AdapterRow("aiger_command:AigerCommand", is_format=True),
    "abc": AdapterRow("abc:Abc"),
    "spin": AdapterRow("spin:Spin"),
    "tlc": AdapterRow("tlc:Tlc"),
}
