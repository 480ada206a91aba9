"""Downloads from a repository's Git LFS store, by its batch API."""

from ..system.http import Client, Unreachable
from .api import ApiError
from .runner import Runner

_MEDIA = "application/vnd.git-lfs+json"


def download(runner: Runner, repository: str, oid: str, size: int) -> bytes:
    store = Client(runner.server_url, runner.basic_credential, timeout=60, scheme="Basic")
    asked = {"operation": "download", "transfers": ["basic"], "objects": [{"oid": oid, "size": size}]}
    url = f"{store.base_url}/{repository}.git/info/lfs/objects/batch"
    try:
        reply = store.send("POST", url, {"Accept": _MEDIA, "Content-Type": _MEDIA}, asked)
        if reply.status == 200:
            action = reply.json()["objects"][0]["actions"]["download"]
            reply = Client(action["href"], "", timeout=60).send("GET", action["href"], action.get("header") or {})
    except Unreachable as problem:
        raise ApiError(None, f"no reply from its store: {problem}") from None
    except (AttributeError, LookupError, TypeError):
        raise ApiError(None, "its store doesn't offer it") from None
    if reply.status != 200:
        raise ApiError(reply.status, "its store refused")
    return reply.body
