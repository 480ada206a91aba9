"""JSON and JSON Lines.

The standard parser does the reading. Around it, this module adds three things:

- Limits, checked first on the raw bytes. Escapes are removed, then every byte but brackets, quotes and newlines, then
  what lies between quotes. The brackets that remain become +1 and -1, whose running sum is the depth. Each step is one
  call into C, so this costs far less than parsing.
- Recovery in JSON Lines: a broken line that shows its id, among other records, costs only that task.
- Positions. They are found only when a report asks, by parsing the members of just the objects along one path.
"""

import json
import re
from itertools import accumulate
from typing import Any

from ..basics.errors import InputError
from ..basics.limits import CONTAINERS, DIGITS, NESTING
from ..basics.text import show
from ..basics.unreadable import Repeated, Unreadable, make_integer, make_object
from .document import TOO_DEEP, Document, Member

_SPACE = re.compile(r"[ \t\n\r]*")
_SEPARATOR = re.compile(r"[ \t\n\r]*[,:]?[ \t\n\r]*")
_RECORD = re.compile(r'\{[^\n]*?"id": ?"([^"\\\n]{1,200})"[^\n]*')
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}"\n')
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")
_DEPTH_CHANGE = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def decoder_within_limits(text: str, name: str | None = None, strict: bool = False) -> json.JSONDecoder:
    """Checks the limits on the raw bytes, before a parser can spend memory or stack on them.

    A `strict` decoder raises ValueError for a repeated key or an overlong number, instead of marking its place.
    """
    data = text.encode("utf-8", "replace")
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data
    brackets = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    if b'"' in brackets:
        brackets = re.sub(rb'"[^"\n]*"?', b"", brackets)
    changes = brackets.translate(_DEPTH_CHANGE, b"\n")
    if changes.count(1) > CONTAINERS:
        raise InputError(f"it has more than the limit of {CONTAINERS:,} objects and lists. Split it up.", name)
    # Closing brackets past the limit belong to a syntax error, which the parser meets first.
    if max(accumulate(memoryview(changes[: 2 * CONTAINERS]).cast("b")), default=0) > NESTING:
        raise InputError(TOO_DEEP, name)
    has_long_number = b"0" * (DIGITS + 1) in data.translate(_DIGITS_AS_ZERO)
    if strict:
        return json.JSONDecoder(object_pairs_hook=_plain_object, parse_int=_plain_integer if has_long_number else None)
    return json.JSONDecoder(object_pairs_hook=make_object, parse_int=make_integer if has_long_number else None)


def _plain_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"it gives {show(Repeated(pairs).repeated_key)} twice")
    return found


def _plain_integer(digits: str) -> int:
    if isinstance(found := make_integer(digits), Unreadable):
        raise ValueError(f"it holds {show(found)}")
    return found


def load_json(text: str) -> Any:
    """One value, within the limits. Raises ValueError."""
    return decoder_within_limits(text).decode(text)


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


def parse_json(text: str, name: str) -> Document:
    decoder = decoder_within_limits(text, name)
    values: list[Any] = []
    places: list[Member] = []
    offset = _skip(_SPACE, text, 0)
    while offset < len(text):
        try:
            value, end = _next_value(decoder, text, offset, is_first=not values)
        except json.JSONDecodeError as error:
            raise _explain(error, name) from None
        except RecursionError:  # stray closing brackets in a broken line hid the depth
            raise InputError(TOO_DEEP, name) from None
        if not isinstance(value, dict | list | Unreadable):
            raise _explain(json.JSONDecodeError("Expecting an object", text, offset), name)
        places.append(Member(len(values), offset, offset if not isinstance(value, Unreadable) else len(text), end))
        values.append(value)
        offset = _skip(_SPACE, text, end)
    return Document(name, text, values, lambda start: places if start < 0 else _members(decoder, text, start))


def _next_value(decoder: json.JSONDecoder, text: str, offset: int, is_first: bool) -> tuple[Any, int]:
    """In JSON Lines, a broken line costs only the task that it names, unless the file is cut off there."""
    record = _RECORD.match(text, offset) if is_first or text[offset - 1] == "\n" else None
    if record:
        following = _skip(_SPACE, text, record.end())
        is_whole_last_line = following == len(text) and not is_first and record[0].rstrip().endswith("}")
        if is_whole_last_line or _RECORD.match(text, following):
            try:
                return decoder.decode(record[0]), record.end()
            except json.JSONDecodeError as error:
                if error.msg != "Extra data" or record[0][error.pos] not in ",{":
                    problem = f"not valid JSON (column {error.colno}: {error.msg.removesuffix(' at')})"
                    return Unreadable(problem, record[1]), record.end()
    return decoder.raw_decode(text, offset)


def _members(decoder: json.JSONDecoder, text: str, start: int) -> list[Member]:
    opener = text[start : start + 1]
    if opener not in ("{", "["):
        return []
    members: list[Member] = []
    offset = _skip(_SPACE, text, start + 1)
    while text[offset] not in "}]":
        key: str | int = len(members)
        value_start = offset
        if opener == "{":
            key, after_key = decoder.raw_decode(text, offset)
            value_start = _skip(_SEPARATOR, text, after_key)
        _, end = decoder.raw_decode(text, value_start)
        members.append(Member(key, offset, value_start, end))
        offset = _skip(_SEPARATOR, text, end)
    return members


def _explain(error: json.JSONDecodeError, name: str) -> InputError:
    text, offset = error.doc, error.pos
    previous = len(text[:offset].rstrip()) - 1
    rest = text[offset : offset + 200]
    if rest[:1] in ("}", "]") and previous >= 0 and text[previous] == ",":
        offset, problem = previous, "a trailing comma, which JSON doesn't allow. Remove it"
    elif re.match(r",\s*[}\]]", rest):
        problem = "a trailing comma, which JSON doesn't allow. Remove it"
    elif error.msg.startswith("Unterminated") or re.fullmatch(r'\s*(?:"[^"\n]*|[\w.+-]{0,5})\s*', text[offset:][:201]):
        problem = "the JSON ends early, as if it was cut off while being written. Write the file again"
    else:
        found = show(rest.partition("\n")[0])
        problem = f"not valid JSON: {error.msg.removesuffix(' at').lower()} at {found}. The file may hold only JSON"
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return InputError(f"{problem}.", name, line, column)
