"""What is sent with every request, from the settings and the environment."""

import os
import re
from typing import Any, NamedTuple

from ...basics.errors import InputError
from ...basics.text import shorten
from ...settings.definitions import Settings

_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_CREDENTIALS = ("authorization", "api-key", "x-api-key")
_SET_BY = {"model": "--model", "messages": "--system-prompt", "stream": "", "n": ""}


class Credentials(NamedTuple):
    key: str  # a bearer token
    headers: dict[str, str]
    secrets: list[str]
    source: str  # where to mend them


def credentials(settings: Settings) -> Credentials:
    key, headers, secrets = os.environ.get(settings.api_key_env, "").strip(), {}, []
    if not key and settings.gave("api-key-env"):
        raise InputError("--api-key-env takes the name of a variable that holds the key, and that one is not set.")

    def from_environment(found: re.Match[str]) -> str:
        variable = found[1] or found[2]
        if not (value := os.environ.get(variable, "").strip()):
            raise InputError(f"--header names the variable {shorten(variable)}, which is not set.")
        secrets.append(value)
        return value

    for line in settings.header:
        name, _, value = line.partition(":")
        headers[name.strip()] = _VARIABLE.sub(from_environment, value.strip())
    own = [name for name in headers if name.lower() in _CREDENTIALS]
    secrets += [headers[name].split()[-1] for name in own]  # without a scheme, such as Bearer
    if own and not settings.gave("api-key-env"):  # another service's key must not go along
        return Credentials("", headers, secrets, f"the {own[0]} header")
    return Credentials(key, headers, [key, *secrets], settings.api_key_env)


def request_fields(settings: Settings) -> dict[str, Any]:
    asked = {"model": settings.model, "max_tokens": settings.max_tokens, "temperature": settings.temperature}
    fields = {name: value for name, value in asked.items() if value is not None}
    for line in settings.request_field:
        name, _, text = (part.strip() for part in line.partition("="))
        if name in _SET_BY or name in fields:
            flag = _SET_BY.get(name, "")
            fix = f"Use {flag}" if flag else "Give it once" if name in fields else "Each request takes one whole reply"
            raise InputError(f"--request-field can't set {shorten(name)}. {fix}.")
        fields[name] = _field_value(name, text)
    return fields


def _field_value(name: str, text: str) -> Any:
    from ...documents.json_text import decoder_within_limits

    try:
        return decoder_within_limits(text, strict=True).decode(text)
    except ValueError:
        if text.startswith(("{", "[", '"')) or text in ("True", "False", "None"):
            raise InputError(
                f"--request-field {shorten(name)} is not valid JSON, which has double quotes, true, false and null."
            ) from None
        return text
