import json
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import specforge_action as api
from specforge_action.scoring import statistics

from ..support import commit, git, needs, save


def run(name, tasks, right, path, **meta):
    answers = {task.id: task.answer() if at < right else {"violated": "unknown"} for at, task in enumerate(tasks)}
    return save({"_meta": {"solver_name": name, **meta}, **answers}, path)


def test_no_name_or_order_of_files_changes_a_result(tasks, cli):
    found = []
    for one, two, three in permutations(["x.json", "y.json", "z.json"]):
        run("a", tasks, 20, one), run("a", tasks, 8, two), run("b", tasks, 8, three)
        report = cli("compare", "x.json", "y.json", "z.json", "--seed", 42, "--json").report
        found.append(json.dumps(report).replace(one, "1").replace(two, "2").replace(three, "3"))
    assert len(set(found)) == 1
    assert report["differences"][0]["p_value"] == 2 / 2**12


@given(st.lists(st.integers(-4, 4), max_size=9))
def test_the_paired_test_counts_every_choice_of_signs(leads):
    sums = [sum(map(int.__mul__, leads, signs)) for signs in product((1, -1), repeat=len(leads))]
    assert statistics.sign_flip_p_value(leads) == Fraction(
        sum(abs(each) >= abs(sum(leads)) for each in sums), len(sums)
    )


def test_the_normal_curve_is_near_the_exact_test(monkeypatch):
    leads = [1, -2, 3, -1, 2, -3] * 60 + [2, 3] * 16
    exact = statistics.sign_flip_p_value(leads)
    monkeypatch.setattr(statistics, "_EXACT_STEPS", 0)
    assert abs(statistics.sign_flip_p_value(leads) / exact - 1) < 0.06


def test_more_attempts_are_shown_and_are_no_effect_of_a_view(cli):
    tasks = api.generate(8, suite="stories-v1", difficulty="easy")
    chosen = {"suite": "stories-v1", "n": 8, "seed": 0, "difficulty": "easy", "solver_name": "m"}
    run("m", tasks, 0, "prose.json", **chosen, view="prose")
    meta = chosen | {"view": "table", "sampling": {"attempts": 2}, "tokens": {"prompt_tokens": 800}}
    second = {task.id: {"reply": json.dumps(task.answer()), "earlier_replies": ["Hm."]} for task in tasks}
    save({"_meta": meta, **second}, "table.json")
    ran = cli("compare", "prose.json", "table.json", "--report-file", "r.json", "--html-file", "page.html")
    report = json.loads(Path("r.json").read_text())
    assert "0.000 at its first attempt" in ran.out.splitlines()[0]
    assert "Tokens a task" in ran.out
    assert report["views"][0]["costs"][0]["delta"] == 0
    assert report["guessing"] == 0.5
    assert ">guessing<" in Path("page.html").read_text()
    assert "label can be looked up" in ran.err
    assert "looked up" not in cli("compare", "table.json", "--require-proofs").err


@needs("git")
def test_history_ends_at_heads_file_when_a_merge_kept_the_older_version(tasks, cli, monkeypatch):
    def commit_on(day, right):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2026-01-0{day}T00:00Z")
        run("m", tasks, right, "a.json")
        commit()

    commit_on(1, 2)
    git("branch", "side")
    commit_on(2, 0)
    git("checkout", "-q", "side")
    commit_on(3, 20)
    git("checkout", "-q", "main")
    git("merge", "-q", "--no-edit", "-s", "ours", "side")
    entries = cli("compare", "--history", "a.json", "--seed", 42, "--json").report["entries"]
    assert (entries[-1]["commit"], entries[-1]["balanced_accuracy"]) == (git("rev-parse", "HEAD"), 0)
    assert ["delta" in entry for entry in entries] == [False, True, False, True]
    assert entries[2]["on_another_branch"]


def test_tasks_that_were_never_asked_are_named_in_the_first_line(tasks, cli):
    ran = cli("compare", run("all", tasks, 20, "a.json"), run("half", tasks[:10], 10, "b.json"), "--seed", 42)
    assert "half has 10 tasks with no entry" in ran.out.splitlines()[0]
    assert "b.json has 10 tasks with no entry" in ran.err


def served(tasks, number, path):
    """A perfect model, whose server fails after so many tasks."""
    lost = {"violated": "unknown", "error": "server error: HTTP 503"}
    meta = {"solver_name": path, "tokens": {"prompt_tokens": 70 * number}}
    return save(
        {"_meta": meta, **{task.id: task.answer() if at < number else lost for at, task in enumerate(tasks)}}, path
    )


def test_tasks_lost_to_a_server_support_no_lead_and_save_no_tokens(tasks, cli):
    ran = cli(
        "compare", served(tasks, 20, "a.json"), served(tasks, 5, "b.json"), "--seed", 42, "--report-file", "r.json"
    )
    (difference,) = json.loads(Path("r.json").read_text())["differences"]
    assert (difference["tasks_won"], difference["supported"]) == (0, False)
    assert ran.out.count(" 70 ") == 2


def test_a_baselines_lost_tasks_hide_no_regression(tasks, cli):
    head = run("m", tasks[::-1], 16, "head.json")
    ran = cli("score", head, "--baseline", served(tasks, 8, "base.json"), "--seed", 42)
    assert ran.code == 1
    assert "12 tasks that the baseline lost to its server" in ran.err


def test_scoring_without_the_proofs_that_were_asked_for_is_a_warning(tasks, cli):
    path = run("m", tasks, 20, "a.json", sampling={"require_proofs": True})
    assert "was asked for proofs" in cli("score", path, "--seed", 42).err
    assert "was asked for proofs" not in cli("score", path, "--seed", 42, "--require-proofs").err
