"""Which commit an event builds on, where there is no git to ask."""

from urllib.parse import quote

from ..basics.errors import InputError
from .api import Api, ApiError
from .base_commit import may_be_merge, pull_request_head, stated_base
from .runner import Runner


def unfetchable(error: ApiError) -> InputError:
    if error.rate_limited:
        problem, fix = f"the API's rate limit was reached ({error})", "Run the job again later"
    elif error.status in (401, 403, 404, 422):
        problem = f"there is no access to it, or it no longer exists ({error})"
        fix = "Give the job `permissions: contents: read` (and the command line GITHUB_TOKEN)"
    else:
        problem, fix = str(error), error.fix or "Run the job again"
    return InputError(
        f"the base commit can't be fetched: {problem}. {fix}, or set `baseline: none` to skip the comparison."
    )


def base_of_event(runner: Runner, api: Api) -> str | None:
    sha, head = stated_base(runner), pull_request_head(runner)
    try:
        if sha and head and head == runner.workspace.checked_out():  # unmerged, so it lacks what the base has gained
            compared = api.get(f"{api.repository}/compare/{quote(sha)}...{quote(head)}?per_page=1")
            return str(compared.get("merge_base_commit", {}).get("sha", sha))
        if sha is None or not may_be_merge(runner):
            return sha
        parents = api.get(f"{api.repository}/git/commits/{quote(runner.sha)}").get("parents", ())
    except ApiError as error:
        raise unfetchable(error) from None
    return str(parents[0]["sha"]) if len(parents) == 2 else sha
