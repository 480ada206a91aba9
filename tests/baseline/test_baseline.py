import json
import ssl
import subprocess
import time
from pathlib import Path
from urllib.error import URLError

import pytest

import specforge_action as api
from specforge_action.system.http import Unreachable

from ..github.stand_in import BASE, HEAD, LAGGING, TOKEN
from ..support import needs, save, without

SAFE, VIOLATED, OTHER = "resource_pool_medium_45", "mutual_exclusion_medium_46", "handshake_medium_43"


@pytest.fixture
def regressed(github, answers):
    github.files[BASE]["submission.json"] = json.dumps(without(answers, OTHER))
    save(without(answers, SAFE, VIOLATED))


@pytest.mark.usefixtures("regressed")
def test_a_pull_request_is_compared_with_the_merges_first_parent(job):
    ran = job()
    assert (ran.code, BASE in ran.out, TOKEN in ran.text) == (1, True, False)
    assert job.report["baseline"] == {
        "source": f"base commit {BASE}",
        "balanced_accuracy": 0.95,
        "delta": -0.05,
        "newly_failing": [SAFE, VIOLATED],
        "newly_passing": [OTHER],
        "new_crashes": [],
        "changed_verdicts": [],
        "newly_wrong": [],
        "p_value": 1,
    }
    assert [job.outputs[name] for name in ("baseline-balanced-accuracy", "delta", "newly-failing")] == [
        "0.95",
        "-0.05",
        "2",
    ]
    assert [(result["baselineState"], result["level"]) for result in job.results] == [("new", "error")] * 2
    order = [job.summary.index(text) for text in ("0.950 → 0.900 (-0.050)", "### Newly failing", "### Newly passing")]
    assert order == sorted(order)
    assert job(max_regression="5%").code == 0


@pytest.mark.usefixtures("regressed")
@pytest.mark.parametrize(
    ("event", "payload", "status"),
    [
        ("push", {"before": BASE}, "compared"),
        ("merge_group", {"merge_group": {"base_sha": BASE}}, "compared"),
        ("pull_request_target", {"pull_request": {"base": {"sha": BASE}}}, "compared"),
        ("pull_request_review", {"pull_request": {"base": {"sha": LAGGING}}}, "compared"),
        ("pull_request_review_comment", {"pull_request": {"base": {"sha": LAGGING}}}, "compared"),
        ("push", {"before": LAGGING}, "first_run"),
        ("push", {"before": "0" * 40}, "no_base"),
        ("schedule", {}, "no_base"),
    ],
)
def test_each_event(event, payload, status, job):
    job.event(event, payload)
    ran = job()
    assert (job.report["baseline_status"], ran.code) == (status, int(status == "compared"))
    assert ("::notice title=specforge::Nothing was compared" in ran.out) == (status != "compared")
    assert ("On pull_request_target" in ran.out) == (event == "pull_request_target")
    assert job(require_baseline="true", max_regression=1).code == (status != "compared")


@pytest.mark.parametrize(
    "base",
    [
        '{"cut": ',
        '{"_meta": {"seed": 1}, "handshake_medium_43": false}',
        json.dumps(api.bfs_baseline(api.generate(20, seed=45))),
    ],
    ids=["corrupt", "meta", "ids"],
)
def test_a_base_that_is_not_comparable_warns_and_lets_the_repair_merge(base, github, job, answers):
    github.files[BASE]["submission.json"] = base
    save(answers)
    ran = job()
    assert (ran.code, "::warning title=specforge::Nothing was compared" in ran.out) == (0, True)
    assert "not comparable" in "".join(job.summary.splitlines()[:4])
    assert job(require_baseline="true").code == 1


@pytest.mark.usefixtures("regressed")
@pytest.mark.parametrize(
    ("faults", "fix", "waits"),
    [
        ([(500, {})] * 9, "Run the job again", [0.5, 1, 2]),
        ([None] * 9, "Run the job again", [0.5, 1, 2]),
        ([(429, {}, {"Retry-After": 3})] * 9, "rate limit", [3, 3, 3]),
        ([(403, {"message": "You have exceeded a secondary rate limit"})] * 9, "rate limit", [60]),
        ([(403, {}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 2**33})], "rate limit", []),
        ([(403, {"message": f"echo {TOKEN}"})], "contents: read", []),
    ],
)
def test_a_base_that_cannot_be_fetched_is_never_skipped(faults, fix, waits, github, job, pauses):
    github.faults = list(faults)
    ran = job()
    assert (ran.code, fix in ran.err, "baseline: none" in ran.err, pauses) == (3, True, True, waits)
    assert (job.outputs, TOKEN in ran.text + job.summary) == ({"passed": "false"}, False)
    assert job(baseline="none").code == 0


@pytest.mark.usefixtures("regressed")
def test_the_three_meanings_of_404(job):
    job.event("push", {"before": LAGGING})
    assert job().code == 0
    assert job(github_token="no_access_at_all").code == 3
    job.event("push", {"before": "d" * 40})
    assert job().code == 3


@pytest.mark.usefixtures("regressed")
def test_passing_faults_are_retried(github, job, pauses):
    github.faults = [(502, {}), (403, {}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) - 1})]
    assert (job().code, pauses) == (1, [0.5, 1])


@pytest.mark.usefixtures("regressed")
def test_the_token_does_not_follow_a_redirect_to_another_host(github, job, serve, answers):
    elsewhere = serve(lambda _: (200, json.dumps(answers).encode()))
    github.contents = lambda *_: (302, {}, {"Location": f"{elsewhere.url}/blob"})
    job()
    assert job.report["baseline"]["balanced_accuracy"] == 1
    assert [request.headers["Authorization"] for request in elsewhere.requests] == [None]


def test_a_glob_sees_the_files_that_only_the_base_has(github, job, answers):
    first, second = dict(list(answers.items())[:15]), dict(list(answers.items())[15:])
    github.files[BASE] |= {"out/a.json": json.dumps(first), "out/deep/b.json": json.dumps(second), "out/c.txt": "x"}
    save(first, "out/a.json")
    assert (job(submission="out/**/*.json").code, job.report["baseline"]["newly_failing"]) == (1, list(second))


def test_moved_goalposts_are_listed(github, job, answers):
    github.files[BASE]["specforge.yml"] = (
        "min-balanced-accuracy: 90%\nn: 40\nrequire-proofs: true\nmax-regression: 0.1\nseed: 1"
    )
    Path("specforge.yml").write_text(
        "min-balanced-accuracy: 0.8\nmax-regression: 0.05\nmax-unreplayed-claims: none\nseed: 2"
    )
    save(answers)
    ran = job()
    assert {change["setting"]: bool(change["loosening"]) for change in job.report["settings_changes"]} == {
        **dict.fromkeys(["seed", "n", "min-balanced-accuracy", "max-unreplayed-claims", "require-proofs"], True),
        "max-regression": False,
    }
    assert ran.out.count("::warning title=specforge,file=specforge.yml::") == job.summary.count("Loosens the gate") == 5


def test_switching_the_baseline_off_in_the_file_is_a_loosening(github, job, answers):
    Path("specforge.yml").write_text("baseline: none")
    save(answers)
    assert "baseline goes from auto to none" in job().out


@needs("git")
def test_a_git_baseline(cli, answers, monkeypatch):
    save(answers, "deep/out/a.json")
    for command in ("init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm base"):
        subprocess.run(["git", *command.split()], check=True)
    monkeypatch.chdir("deep")
    save(without(answers, SAFE), "out/a.json")
    for files in ("out/a.json", "*/*.json"):
        ran = cli("score", files, "--seed", 42, "--baseline", "git:HEAD", "--json")
        assert (ran.code, ran.report["baseline"]["newly_failing"]) == (1, [SAFE])
    assert "first run" in cli("score", save(answers, "new.json"), "--seed", 42, "--baseline", "git:HEAD").err
    for ref in ("nowhere", "--all", ""):
        assert cli("score", "new.json", "--seed", 42, "--baseline", f"git:{ref}").code == 3


def test_a_file_baseline(cli, answers):
    save(without(answers, SAFE))
    assert cli("score", "--seed", 42, "--baseline", save(answers, "old.json")).code == 1
    assert cli("score", "--seed", 42, "--baseline", "absent.json").code == 3
    assert "max-regression had no effect" in cli("score", "--seed", 42, "--max-regression", "0.1").err


def test_a_submission_cannot_quietly_be_its_own_baseline(github, job, answers):
    Path("specforge.yml").write_text("baseline: submission.json")
    save(answers)
    ran = job()
    assert ("the baseline is the submission itself" in ran.out, "another baseline" in ran.out) == (True, True)
    assert job(require_baseline="true").code == 1


def test_a_loosened_settings_file_shows_with_a_file_as_the_baseline(github, job, answers):
    github.files[BASE]["specforge.yml"] = "min-balanced-accuracy: 0.9"
    assert "min-balanced-accuracy goes from 0.9 to 0" in job(submission=save(answers), baseline=save(answers, "b")).out


def test_an_untrusted_certificate_is_not_tried_again(github, job, answers, monkeypatch, pauses):
    def refuse(*_):
        raise URLError(ssl.SSLCertVerificationError("self-signed certificate in certificate chain"))

    monkeypatch.setattr("urllib.request.OpenerDirector.open", refuse)
    ran = job(submission=save(answers))
    assert (ran.code, pauses) == (3, [])
    assert "SSL_CERT_FILE" in ran.err


def test_an_authority_that_fails_the_strict_checks_is_not_blamed_on_the_variable():
    error = ssl.SSLCertVerificationError("CA cert does not include key usage extension")
    error.verify_code = 92
    fix = Unreachable("connect", error).fix
    assert "keyUsage=critical,keyCertSign" in fix
    assert "SSL_CERT_FILE" not in fix


def test_a_checkout_of_the_pull_requests_own_branch_is_compared_with_its_fork_point(github, job, answers):
    Path(".git/refs/heads").mkdir(parents=True)
    Path(".git/HEAD").write_text("ref: refs/heads/topic\n")
    Path(".git/refs/heads/topic").write_text(f"{HEAD}\n")
    github.fork_points[f"{LAGGING}...{HEAD}"] = fork = "f" * 40
    github.files[fork] = {"submission.json": Path(save(answers)).read_text()}
    assert job().code == 0
    assert job.report["baseline"]["source"] == f"base commit {fork}"
