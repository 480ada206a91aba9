"""Finds a file's encoding and format from its content, and says plainly when it is something else."""

import json
import re

from ..basics.errors import InputError
from ..basics.text import show
from .document import Document
from .json_text import parse_json

LFS_POINTER = "version https://git-lfs."
_ARCHIVES = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}
_CONFLICT = re.compile(r"^<{7}(?: |$)", re.MULTILINE)
_YAML_FLOW = re.compile(r"[\[\s]*\{\s*(?:'|\w+\s*:)")


def decode(data: bytes, name: str) -> str:
    for magic, kind in _ARCHIVES.items():
        if data.startswith(magic):
            raise InputError(f"this is a {kind} archive, not text. Unpack it first.", name)
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"this is not valid {encoding.removesuffix('-sig').upper()} text. Save the file as UTF-8.", name, line
        ) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    # Joined files keep their byte order marks, and some editors pad the end.
    return text.replace("\n\ufeff", "\n").rstrip("\0\x1a")


def refuse_lfs_pointer(text: str, name: str) -> None:
    if text.startswith(LFS_POINTER):
        raise InputError("this is a Git LFS pointer. Check out with LFS: give actions/checkout `lfs: true`.", name)


def _refuse_look_alikes(text: str, name: str) -> None:
    refuse_lfs_pointer(text, name)
    if "<<<<<<<" in text and (marker := _CONFLICT.search(text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise InputError("this is an unresolved merge conflict. Resolve it, or write the file again.", name, line)


def read_settings_document(data: bytes, name: str) -> Document:
    """YAML in which every scalar stays the text that was typed."""
    from .yaml_text import parse_yaml

    text = decode(data, name)
    _refuse_look_alikes(text, name)
    return parse_yaml(text, name, as_typed=True)


def read_document(data: bytes, name: str) -> Document:
    """JSON, JSON Lines or YAML."""
    text = decode(data, name)
    first = re.search(r"\S", text)
    if first is None:
        raise InputError("the file is empty. Check that the step which writes it ran to the end.", name)
    _refuse_look_alikes(text, name)
    if first[0] in "{[":
        try:
            return parse_json(text, name)
        except InputError:
            if not _YAML_FLOW.match(text) and not name.endswith((".yml", ".yaml")):
                raise
    return _read_yaml(text, name, first.start())


def _read_yaml(text: str, name: str, start: int) -> Document:
    from .yaml_text import parse_yaml

    try:
        document = parse_yaml(text, name)
    except InputError:
        _refuse_preamble(text, name, start)
        raise
    if not any(isinstance(value, dict | list) for value in document.values):
        _refuse_preamble(text, name, start)
    return document


def _refuse_preamble(text: str, name: str, start: int) -> None:
    if text[start] not in "{[" and re.search(r'^(?:\{\s*"|\[\s*\{)', text, re.MULTILINE):
        first_line = show(text[start : start + 200].partition("\n")[0])
        message = f"{first_line} comes before the JSON. Remove it; a solver's logs belong on stderr."
        raise InputError(message, name, text.count("\n", 0, start) + 1)
