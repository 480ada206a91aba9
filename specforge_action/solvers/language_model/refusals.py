"""Tells from a server's error whether to try again, give up on one task, or stop the run."""

import re
from enum import Enum, auto

_NO_CREDIT = re.compile(
    r"billing|credit|insufficient.(?:balance|funds)|spend(?:ing)?.limit"
    r"|(?:exceeded|out of|exhausted|reached)[\w ]{0,20}quota|(?:quota|budget)[\w ]{0,10}(?:exceeded|exhausted)",
    re.I,
)
_PASSES_SOON = re.compile(r"per.?(?:min|sec)|rate.?limit|(?:retry|try again) (?:after|in) [0-9.]+ ?m?s", re.I)
_FILTERED = re.compile(r"content.?(?:filter|policy|management)|usage polic", re.I)
_RAN_OUT = re.compile(r"could not finish|output limit (?:was )?reached|higher max.?(?:\w+.)?tokens", re.I)
_TOO_LONG = re.compile(r"context|too long|too many tokens|too large", re.I)
_NAMES_THE_LIMIT = re.compile(r"max.?(?:completion.|output.|new.)?tokens", re.I)
_CONTEXT_SIZE = re.compile(r"(?:context (?:length|size|window|limit)|max_model_len)\D{0,20}([0-9]{1,9})", re.I)
_NOT_ABOUT_ITS_SIZE = re.compile(r"input|prompt|messages|unsupported|not supported", re.I)


class Trouble(Enum):
    PASSING = auto()
    FILTERED = auto()
    RAN_OUT_OF_TOKENS = auto()
    THIS_TASK = auto()
    KEY = auto()
    QUOTA = auto()
    TOKEN_LIMIT = auto()
    SETUP = auto()


def trouble_of(status: int, said: str, asks_to_wait: bool, token_limit: int | None, has_answered: bool) -> Trouble:
    """`said` is the error's code and message."""
    if status == 429 and asks_to_wait and "insufficient" not in said:
        return Trouble.PASSING
    is_out_of_credit = "insufficient_quota" in said or (_NO_CREDIT.search(said) and not _PASSES_SOON.search(said))
    if status == 402 or (status in (200, 400, 403, 429) and is_out_of_credit):
        return Trouble.QUOTA
    if status in (400, 403) and _FILTERED.search(said):
        return Trouble.FILTERED
    if status == 400 and _RAN_OUT.search(said):
        return Trouble.RAN_OUT_OF_TOKENS
    if status in (408, 409, 429) or status >= 500 or (status == 200 and has_answered):
        return Trouble.PASSING
    if status in (401, 403):
        return Trouble.KEY
    if status in (200, 404):
        return Trouble.SETUP
    if token_limit and _is_above_the_models(token_limit, said):
        return Trouble.TOKEN_LIMIT
    return Trouble.THIS_TASK if has_answered or _TOO_LONG.search(said) else Trouble.SETUP


def _is_above_the_models(token_limit: int, said: str) -> bool:
    """As opposed to one long prompt leaving too little room."""
    if size := _CONTEXT_SIZE.search(said):
        return token_limit >= int(size[1])
    return bool(_NAMES_THE_LIMIT.search(said)) and not _NOT_ABOUT_ITS_SIZE.search(said)
