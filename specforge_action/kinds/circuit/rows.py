"""Circuits in task files: an AIGER file itself, a row that names one, or a row that holds one."""

import base64
from typing import Any

from ...basics.errors import Notice
from ...basics.hashing import content_hash
from ...basics.text import show
from ...system.files import read_bytes
from .. import KINDS
from ..key import Key
from ..rows import COMMON_KEYS, Reading, Row, RowReader
from .evidence.certificate import check_certificate
from .evidence.simulation import replay_witness
from .key import LABEL_MARK, Evidence, thoroughly_searched_key, witness_key
from .model import Circuit
from .reader import read_model
from .vacuity import why_vacuous

_PATH, _TEXT, _BASE64 = "circuit", "aag", "aig_base64"
_ROW_KEYS = {*COMMON_KEYS, _PATH, _TEXT, _BASE64, "witness", "certificate", "reachable_states", "counterexample_length"}


def file_in_row(circuit: Circuit) -> dict[str, Any]:
    source = circuit.source
    if source.startswith(b"aag") and source.isascii():
        return {_TEXT: source.decode()}
    return {_BASE64: base64.b64encode(source).decode()}


class CircuitReader(RowReader):
    def takes_file(self, name: str, data: bytes) -> bool:
        return name.lower().endswith(KINDS["circuit"].suffixes) or data[:4] in (b"aig ", b"aag ")

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        return [item] if item.values.keys() & {_PATH, _TEXT, _BASE64} else None

    def read(self, row: Row, stated: bool | None) -> Reading:
        name, data = _file_of(row)
        circuit = read_model(data, name)
        is_ours = row.is_generated or LABEL_MARK in circuit.comments
        key = self._from_evidence(row, circuit) or (thoroughly_searched_key(circuit) if is_ours else None)
        if key and stated is not None and stated != key.violated:
            raise row.wrong_label(key.violated)
        if not is_ours and (why := why_vacuous(circuit)):
            self.warnings.append(Notice("warning", f"{name}: {why}.", name))
        meta = row.notes(_ROW_KEYS)
        return Reading(circuit, key or Key(bool(stated), "none" if stated is None else "stated"), "circuit", meta)

    def content_hash(self, row: Row) -> str:
        return content_hash((row.data or b"").hex(), *(str(row.values.get(key)) for key in (_PATH, _TEXT, _BASE64)))

    def _from_evidence(self, row: Row, circuit: Circuit) -> Key | None:
        for part, checker in (("witness", replay_witness), ("certificate", check_certificate)):
            text = row.values.get(part)
            checked = checker(circuit, text)
            if checked.valid and isinstance(text, str):
                return (
                    witness_key(text, checked) if part == "witness" else Key(False, evidence=Evidence(certificate=text))
                )
            if checked.status != "missing":
                self.warnings.append(row.warning(f"this {part} doesn't check: {checked.reason}", (*row.path, part)))
        return None


def _file_of(row: Row) -> tuple[str, bytes]:
    """A name for messages, and the content."""
    if row.data is not None:
        return row.document.name, row.data
    row.refuse_misspelt_label()
    key, *others = (key for key in (_PATH, _TEXT, _BASE64) if key in row.values)
    if others:
        raise row.error(f'it has both "{key}" and "{others[0]}". Keep one', others[0])
    value = row.values[key]
    if key == _PATH:
        path = row.named_file(_PATH, "an AIGER file")
        return path, read_bytes(path)
    try:
        data = value.encode() if key == _TEXT else base64.b64decode("".join(value.split()), validate=True)
    except (AttributeError, ValueError):
        form = "the text of an ASCII AIGER file" if key == _TEXT else "an AIGER file in Base64"
        raise row.error(f'"{key}" is {show(value)}, but must be {form}', key) from None
    return f"the circuit of {show(row.values['id'])} in {row.document.name}", data
