"""One comment for each name, updated in place."""

from ..base.errors import Notice
from ..base.hashing import content_hash
from . import runner
from .api import Api, ApiError

_JOB_TOKEN_LOGIN = "github-actions[bot]"


def post_comment(token: str, name: str, markdown: str, only_refresh: bool) -> Notice | None:
    """Never raises: a comment must not change the verdict."""
    number = runner.event_value("pull_request", "number") or runner.event_value("number")
    if not isinstance(number, int):
        return None if only_refresh else Notice("notice", "No comment was written: this run is not for a pull request.")
    api, marker = Api(token), f"<!-- specforge-action {content_hash(name)[:16]} -->"
    thread, body = f"{api.repository}/issues/{number}/comments", {"body": f"{marker}\n{markdown}"}
    try:
        marked = [each for each in api.pages(f"{thread}?per_page=100") if str(each.get("body")).startswith(marker)]
        login = _own_login(api) if marked else None
        ours = next((each for each in marked if (each.get("user") or {}).get("login") == login), None)
        if ours:
            api.request("PATCH", f"{api.repository}/issues/comments/{ours.get('id')}", body)
        elif not only_refresh:
            api.request("POST", thread, body)
    except ApiError as error:
        advice = "It needs `pull-requests: write`, which a fork's token lacks. The job summary has the same report."
        return Notice("warning", f"The comment could not be written ({error}). {advice}")
    return None


def _own_login(api: Api) -> str:
    """Anyone can paste the marker, so the author counts too. The job's token may not ask who it is."""
    try:
        return str(api.get("/user").get("login"))
    except ApiError as error:
        if error.status in (401, 403, 404) and not error.rate_limited:
            return _JOB_TOKEN_LOGIN
        raise
