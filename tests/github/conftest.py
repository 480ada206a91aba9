import pytest

from .stand_in import HEAD, LAGGING, TOKEN, GitHub


@pytest.fixture
def github(job, serve, monkeypatch):
    """A pull request on a GitHub Enterprise server, whose payload names a base that lags."""
    stand_in = GitHub()
    stand_in.server = serve(stand_in)
    monkeypatch.setenv("GITHUB_API_URL", f"{stand_in.server.url}/api/v3")
    monkeypatch.setenv("INPUT_GITHUB-TOKEN", TOKEN)
    monkeypatch.setenv("INPUT_SEED", "42")
    job.event("pull_request", {"pull_request": {"number": 7, "base": {"sha": LAGGING}, "head": {"sha": HEAD}}})
    return stand_in
