"""Parsers for settings. Each takes trimmed text, and raises ValueError with what it expected."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from ..basics.text import did_you_mean
from ..task import Shard

T = TypeVar("T")
_DECIMAL = r"(?:[0-9]{1,20}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(?:[eE]-[0-9]{1,2})?"


def text(raw: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", raw) or len(raw) > 4096:
        raise ValueError("one line of text, of at most 4,096 characters")
    return raw


def path(raw: str) -> str:
    return text(raw)


def output_path(raw: str) -> str:
    if raw.lower() in ("true", "false", "yes", "no", "on", "off", "null", "-"):
        raise ValueError("the path of a file")
    return path(raw)


def lines(raw: str) -> tuple[str, ...]:
    return tuple(text(line.strip()) for line in raw.split("\n") if line.strip())


def names(raw: str) -> tuple[str, ...]:
    """In a fixed order, since they are part of a task set's identity."""
    return tuple(sorted(set(re.split(r"[,\s]+", text(raw.replace("\n", ",")).lower())) - {"", "none"}))


def paths(raw: str) -> tuple[str, ...]:
    return tuple(path(line.strip()) for line in raw.split("\n") if line.strip())


def paragraphs(raw: str) -> str:
    if "\0" in raw:
        raise ValueError("text")
    return raw


def headers(raw: str) -> tuple[str, ...]:
    if not all(re.fullmatch(r"[A-Za-z0-9_.-]+ *: *\S.*", line) for line in lines(raw)):
        raise ValueError("a name, a colon and a value, such as 'api-key: $AZURE_KEY'")
    return lines(raw)


def assignments(raw: str) -> tuple[str, ...]:
    if not all(re.fullmatch(r"\w+ *= *\S.*", line) for line in lines(raw)):
        raise ValueError("NAME=VALUE, such as reasoning_effort=high")
    return lines(raw)


def exit_codes(raw: str) -> tuple[str, ...]:
    codes = names(raw)
    if not all(re.fullmatch("[0-9]{1,3}", code) and int(code) < 256 for code in codes):
        raise ValueError("numbers from 0 to 255, separated by commas")
    return codes


def pattern(raw: str) -> re.Pattern[str]:
    try:
        return re.compile(text(raw))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"a regular expression ({error})") from None


LISTS = (lines, names, paths, headers, assignments, exit_codes)


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(raw: str) -> str:
        if raw.lower() not in choices:
            raise ValueError(f"{', '.join(choices[:-1])} or {choices[-1]}{did_you_mean(raw, choices)}")
        return raw.lower()

    return parse


def exactly(word: str) -> Callable[[str], str]:
    def parse(raw: str) -> str:
        if raw.lower() != word:
            raise ValueError(f"{word}, or be left out")
        return word

    return parse


def boolean(raw: str) -> bool:
    return one_of("true", "false")(raw) == "true"


def whole(low: int, high: int = 1_000_000) -> Callable[[str], int]:
    def parse(raw: str) -> int:
        if not re.fullmatch(r"\+?[0-9]{1,12}(?:_[0-9]{3})*", raw[:40]) or not low <= int(raw) <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return int(raw)

    return parse


def share(raw: str) -> Fraction:
    match = re.fullmatch(rf"({_DECIMAL})\s*(%?)", raw)
    value = Fraction(match[1]) / (100 if match[2] else 1) if match else None
    if value is None or value > 1:
        meant = f"{raw}%" if match and not match[2] and Fraction(match[1]) <= 100 else ""
        meant = meant or (raw.replace(",", ".") if re.fullmatch("0,[0-9]{1,9}", raw) else "")
        hint = f" (did you mean {meant}?)" if meant else ""
        raise ValueError(f"a number from 0 to 1, such as 0.9, or a percentage, such as 90%{hint}")
    return value


def significance_level(raw: str) -> Fraction:
    if not (value := share(raw)):
        raise ValueError("above 0, or no drop could ever fail")
    return value


def number(raw: str) -> float:
    if not re.fullmatch(_DECIMAL, raw):
        raise ValueError("a number, 0 or more")
    return float(raw)


def seconds(raw: str) -> float:
    digits = raw.removesuffix("s")
    if not re.fullmatch(_DECIMAL, digits) or not 0 < float(digits) <= 1_000_000:
        raise ValueError("a number of seconds, above 0 and at most 1000000")
    return float(digits)


def seconds_or_zero(raw: str) -> float:
    try:
        return 0.0 if re.fullmatch(r"0+(?:\.0*)?", raw) else seconds(raw)
    except ValueError as error:
        raise ValueError(f"0, or {error}") from None


def factor(raw: str) -> float:
    digits = raw.rstrip("xX\u00d7 ")
    if not re.fullmatch(_DECIMAL, digits) or float(digits) < 1:
        raise ValueError("a factor of 1 or more, such as 1.5 or 2x")
    return float(digits)


def command(raw: str) -> str:
    import shlex

    try:
        shlex.split(text(raw))
    except ValueError as error:
        raise ValueError(f"one line that a shell could read ({str(error).lower()})") from None
    return path(raw)


def script(raw: str) -> str:
    return "\n".join(path(line.replace("\t", " ")) for line in raw.splitlines())


def mebibytes(raw: str) -> int:
    match = re.fullmatch(r"([0-9]{1,7}(?:\.[0-9]{1,3})?)\s*(?:([MG])(?:i?B)?)?", raw, re.IGNORECASE)
    size = int(float(match[1]) * (1024 if match[2] in ("G", "g") else 1)) if match else 0
    if size < 1:
        raise ValueError("a size in MiB, such as 512, or with a unit, such as 2G")
    return size


def shard(raw: str) -> Shard:
    match = re.fullmatch(r"([0-9]{1,6})\s*/\s*([0-9]{1,6})", raw)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ValueError("I/K with I from 1 to K, such as 2/4")
    return Shard(int(match[1]), int(match[2]))


def or_none(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    def parse_or_none(raw: str) -> T | None:
        try:
            return None if raw.lower() == "none" else parse(raw)
        except ValueError as error:
            raise ValueError(f"none, or {error}") from None

    return parse_or_none
