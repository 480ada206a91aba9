"""What the runner tells a step, and what a step tells it back."""

import json
import os
from collections.abc import Mapping
from typing import Any

from ..base.errors import InputError
from ..base.text import printable
from ..system.files import append, read_bytes


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def event_name() -> str:
    return os.environ.get("GITHUB_EVENT_NAME", "")


def event_value(*keys: str) -> Any:
    """A value from the event's payload, or None."""
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        value = json.loads(read_bytes(path)) if path else None
    except (json.JSONDecodeError, UnicodeError):
        raise InputError("the event's payload is not JSON. Check GITHUB_EVENT_PATH.", path) from None
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def blob_url() -> str:
    """What goes before a repository path to link to it; empty outside Actions."""
    repository, commit = os.environ.get("GITHUB_REPOSITORY"), os.environ.get("GITHUB_SHA")
    server = os.environ.get("GITHUB_SERVER_URL") or "https://github.com"
    return f"{server}/{repository}/blob/{commit}/" if in_actions() and repository and commit else ""


def write_outputs(outputs: Mapping[str, str]) -> None:
    if path := os.environ.get("GITHUB_OUTPUT"):
        append(path, "".join(f"{name}={printable(value)}\n" for name, value in outputs.items()))


def write_summary(markdown: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        append(path, markdown)
