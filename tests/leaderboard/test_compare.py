import json
import re
from fractions import Fraction
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import cmarkgfm
import pytest
from scipy.stats import binomtest

import specforge_action as api
from specforge_action.scoring.statistics import holm

from ..support import commit, fabricate, git, mutex, needs, save, without

META = {"suite": "classic", "seed": 42, "n": 20, "difficulty": "medium"}


def run_of(answers, file, name, **meta):
    return save({"_meta": META | {"solver_name": name} | meta, **answers}, file)


def by_name(report):
    return {entry["name"]: entry for entry in report["entries"]}


def test_a_leaderboard_from_the_files_alone(cli, tasks, answers):
    run_of(answers, "a.json", "good")
    run_of(answers, "b.json", "also good")
    run_of(api.always_safe_baseline(tasks), "c.json", "guess")
    run_of(fabricate(tasks), "d.json", "liar", balanced_accuracy=1)
    run_of(without(answers, *list(answers)[:2]), "e.json", "nearly")
    ran = cli("compare", "*.json", "--json")
    entries = ran.report["entries"]
    assert ran.code == 0
    assert [(each["name"], each["rank"], each["balanced_accuracy"]) for each in entries] == [
        ("also good", 1, 1),
        ("good", 1, 1),
        ("nearly", 3, 0.9),
        ("guess", 4, 0.5),
        ("liar", 4, 0.5),
    ]
    assert [(each["wrong_verdicts"], each["bad_evidence"], each["unanswered"]) for each in entries[2:]] == [
        (0, 0, 2),
        (10, 0, 0),
        (0, 10, 0),
    ]
    alone = cli("score", "e.json", "--seed", 42, "--json").report
    assert entries[2]["balanced_accuracy_interval"] == alone["balanced_accuracy_interval"]
    assert entries[2]["by_shape"] == alone["by_shape"]
    pairs = {(each["better"], each["worse"]): each for each in ran.report["differences"]}
    assert pairs["good", "guess"]["p_value"] == pytest.approx(binomtest(0, 10).pvalue)
    assert pairs["good", "guess"]["supported"]
    assert not pairs["good", "nearly"]["supported"]
    assert "also good, good share first place" in cli("compare", "*.json").out


def test_holms_adjustment():
    assert holm([Fraction(each, 100) for each in (1, 4, 3, 60)]) == [Fraction(each, 100) for each in (4, 9, 9, 60)]


def test_pass_at_k_is_the_mean_over_every_choice_of_k_runs(cli, tasks, answers):
    ids = list(answers)
    lost = [set(ids[:9]), set(ids[3:12]), set(ids[5:7]), set(ids[::2])]
    for number, own in enumerate(lost):
        run_of(without(answers, *own), f"{number}.json", "noisy")
    (entry,) = cli("compare", "*.json", "--json").report["entries"]
    assert entry["runs"] == 4
    for k in range(1, 5):
        best = [api.score(without(answers, *set.intersection(*some)), tasks) for some in combinations(lost, k)]
        assert entry["pass_at_k"][str(k)] == pytest.approx(fmean(each["balanced_accuracy"] for each in best))
    assert entry["pass_at_k"]["1"] == entry["balanced_accuracy"]


def test_shards_make_one_run_and_unnamed_files_are_never_pooled(cli, answers):
    for shard in (1, 2):
        cli("run", "bfs", "--seed", 42, "--shard", f"{shard}/2", "-o", f"shard{shard}.json")
    files = [save(answers, "a/out.json"), save(answers, "b/out.json"), "shard1.json", "shard2.json"]
    entries = by_name(cli("compare", *files, "--json").report)
    assert {name: (each["runs"], each["balanced_accuracy"]) for name, each in entries.items()} == dict.fromkeys(
        ("a/out.json", "b/out.json", "bfs"), (1, 1)
    )


def test_unnamed_shards_of_two_solvers_are_not_paired_by_guess(cli, answers):
    for name in "ab":
        save({"_meta": META | {"shard": "1/2"}, **dict(list(answers.items())[::2])}, f"{name}.json")
    assert "neither names its solver" in cli("compare", "a.json", "b.json").err


def test_a_hidden_seed_and_extra_tasks_need_only_their_own_flags(cli):
    Path("more.json").write_text(json.dumps({"id": "t", "spec": mutex().spec}))
    flags = ["--seed", "a-long-secret", "--extra-tasks", "more.json"]
    cli("run", "bfs", "--suite", "fresh-v1", "--difficulty", "easy", "--n", 4, "--hide-seed", "-o", "a.json", *flags)
    assert "Give it with --seed" in cli("compare", "a.json").err
    assert "`extra-tasks`" in cli("compare", "a.json", *flags[:2]).err
    ran = cli("compare", "a.json", *flags)
    assert "bfs scores 1.000" in ran.out
    assert "a-long-secret" not in ran.text


def test_samples_with_other_settings_are_pointed_out(cli, answers):
    for temperature in (0, 1):
        run_of(answers, f"{temperature}.json", "m", sampling={"temperature": temperature})
    assert "differ in their settings" in cli("compare", "*.json").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "compare needs the files"),
        (["a.json", "other.json"], "other.json: its _meta names another task set (seed 7 there, 42 here)"),
        (["a.json", "--seed", 1], "another task set"),
        (["a.json", "report.json"], "this is a report"),
        (["a.json", "--html-file", "a.json"], "would overwrite"),
        (["--html-file", "other.json", "a.json"], "holds a solver's answers"),
        (["--history", "."], "this is a folder"),
        (["a.json", "--json", "--markdown"], "both print"),
        (["--history", "a.json", "other.json"], "one file"),
        (["--history", "a.json"], "its history can't be read"),
    ],
)
def test_what_cannot_be_compared(words, message, cli, answers):
    run_of(answers, "a.json", "a")
    cli("run", "bfs", "--seed", 7, "-o", "other.json", "--report-file", "report.json")
    ran = cli("compare", *words)
    assert ran.code == 3
    assert message in ran.err


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}


def test_a_name_stays_text_and_the_page_loads_nothing(cli, answers):
    name = "<img src=x>|[a](b)\x1b##[x]"
    run_of(answers, "a.json", name, sampling={"<script>": "<script>"})
    run_of(without(answers, *list(answers)[:3]), "b.json", "::error::b")
    ran = cli("compare", "a.json", "b.json", "--html-file", "p.html", "--summary-file", "s.md")
    page = Path("p.html").read_text()
    assert "svg" in Tags(page).tags
    assert not Tags(page).tags & {"img", "script", "link"}
    assert not Tags(page).attributes & {"src", "href"}
    assert "prefers-color-scheme: dark" in page
    assert not Tags(cmarkgfm.github_flavored_markdown_to_html(Path("s.md").read_text())).tags & {"img", "a", "script"}
    assert not re.search(r"\x1b|##\[|^\s*::", ran.out, re.MULTILINE)
    assert cli("compare", "a.json", "b.json", "--markdown").out == Path("s.md").read_text()


def test_the_gates_own_reports_are_left_alone(cli, answers):
    Path("specforge.yml").write_text("seed: 42\nreport-file: gate.json\n")
    cli("score", save(answers))
    before = Path("gate.json").read_text()
    assert cli("compare", "submission.json").code == 0
    assert Path("gate.json").read_text() == before


def badge():
    return ElementTree.parse("badge.svg").getroot().get("aria-label")


def test_a_badge_never_outlives_its_run(cli, job, answers):
    save(without(answers, *list(answers)[:2]))
    job(seed=42, badge_file="badge.svg")
    assert badge() == "specforge: 0.900"
    cli("score", "--seed", 42, "--badge-file", "badge.svg", "--min-balanced-accuracy", 1)
    assert badge() == "specforge: 0.900 failed"
    cli("score", "--seed", "x", "--badge-file", "badge.svg")
    assert not Path("badge.svg").exists()


@needs("git")
def test_history_scores_each_version_on_its_own_tasks(cli, answers):
    Path("specforge.yml").write_text("seed: 42\n")
    save(without(answers, *list(answers)[:4]), "old.json")
    commits = [commit()]
    git("mv", "old.json", "runs.json")
    commit()
    for write in (
        lambda: save(answers, "runs.json"),
        lambda: Path("runs.json").write_text("{cut o"),
        lambda: cli("run", "always-safe", "--suite", "fresh-v1", "--difficulty", "easy", "-o", "runs.json"),
    ):
        write()
        commits.append(commit())
    Path("specforge.yml").write_text("seed: 5\n")
    Path("runs.json").write_text("not committed")
    ran = cli("compare", "--history", "runs.json", "--json", "--html-file", "p.html", "--badge-file", "badge.svg")
    entries = ran.report["entries"]
    assert [entry["commit"] for entry in entries] == commits
    assert [entry["balanced_accuracy"] for entry in entries] == [0.8, 1, None, 0.5]
    assert [entry.get("task_set_changed") for entry in entries] == [False, False, None, True]
    assert entries[1]["delta"] == pytest.approx(0.2)
    assert f"{commits[2][:8]} has no score" in ran.err
    assert 'class="change"' in Path("p.html").read_text()
    assert badge() == "specforge: 0.500"


@needs("git")
def test_history_reads_task_files_as_they_were(cli):
    for guarded in (True, False):
        Path("tasks.json").write_text(json.dumps({"id": "t", "spec": mutex(guarded).spec}))
        cli("run", "bfs", "--tasks", "tasks.json", "-o", "out.json")
        commit()
    entries = cli("compare", "--history", "out.json", "--tasks", "tasks.json", "--json").report["entries"]
    assert [(each["balanced_accuracy"], each["task_set_changed"]) for each in entries] == [(1, False), (1, True)]


@needs("git")
def test_history_has_a_merges_own_version_and_warns_of_a_shallow_clone(cli, answers, monkeypatch):
    ids = list(answers)

    def version(*lost):
        run_of(without(answers, *lost), "out.json", "m")
        return commit()

    first = version()
    git("checkout", "-qb", "side")
    side = version(ids[0])
    git("checkout", "-q", "main")
    main = version(ids[-1])
    git("merge", "-q", "side", "-m", "merge")
    entries = cli("compare", "--history", "out.json", "--json").report["entries"]
    assert {entry["commit"] for entry in entries} == {first, side, main, git("rev-parse", "HEAD")}
    assert entries[-1]["balanced_accuracy"] == 0.9
    git("clone", "-q", "--depth", 1, Path().absolute().as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    assert "fetch-depth: 0" in cli("compare", "--history", "out.json").err
