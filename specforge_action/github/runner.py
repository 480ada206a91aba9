"""What the runner tells a step, read once, and what a step tells it back."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..basics.errors import InputError
from ..basics.text import printable
from ..system.files import append, read_bytes
from ..system.workspace import Workspace


class Runner:
    """On a laptop too, where `in_actions` is false and most of the rest is empty."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        def variable(name: str) -> str:
            return environment.get(f"GITHUB_{name}", "")

        self.in_actions = variable("ACTIONS") == "true"
        self.event_name, self.repository, self.sha = variable("EVENT_NAME"), variable("REPOSITORY"), variable("SHA")
        self.api_url = variable("API_URL") or "https://api.github.com"
        self._site_url = variable("SERVER_URL") or "https://github.com"
        # The token goes here too, so it is never a server that the API's address doesn't imply.
        self.server_url = variable("SERVER_URL") or self.api_url.replace("//api.", "//").removesuffix("/api/v3")
        self.token = environment.get("INPUT_GITHUB-TOKEN", "").strip() or variable("TOKEN").strip()
        self.step = [variable("WORKFLOW"), variable("JOB"), variable("ACTION")]
        self.workflow_path = variable("WORKFLOW_REF").partition("@")[0].removeprefix(f"{self.repository}/")
        self.run_id = variable("RUN_ID")
        self.workspace = Workspace(variable("WORKSPACE"), environment.get("RUNNER_TEMP", ""))
        self._event_path, self._outputs_path = variable("EVENT_PATH"), variable("OUTPUT")
        self._summary_path = variable("STEP_SUMMARY")

    @cached_property
    def _event(self) -> Any:
        try:
            return json.loads(read_bytes(self._event_path)) if self._event_path else None
        except (json.JSONDecodeError, UnicodeError):
            raise InputError("the event's payload is not JSON. Check GITHUB_EVENT_PATH.", self._event_path) from None

    def event_value(self, *keys: str) -> Any:
        """A value from the event's payload, or None."""
        value = self._event
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def basic_credential(self) -> str:
        """The token as git and its LFS store take it."""
        from base64 import b64encode

        return b64encode(f"x-access-token:{self.token}".encode(errors="replace")).decode() if self.token else ""

    @property
    def blob_url(self) -> str:
        """What goes before a repository path to link to it; empty outside Actions."""
        known = self.in_actions and self.repository and self.sha
        return f"{self._site_url}/{self.repository}/blob/{self.sha}/" if known else ""

    def write_outputs(self, outputs: Mapping[str, str]) -> None:
        if self._outputs_path:
            append(self._outputs_path, "".join(f"{name}={printable(value)}\n" for name, value in outputs.items()))

    def write_summary(self, markdown: str) -> None:
        if self._summary_path:
            append(self._summary_path, markdown)
