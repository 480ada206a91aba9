"""Whatever happens between base and head, a task that lost its credit is reported, or the summary says why not."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from ..github.stand_in import MERGE
from ..support import commit, git, needs, posix_only, spec_of
from .repository import move_to_lfs, publish

pytestmark = [needs("git"), posix_only]
EVENTS = ["pull_request", "pull_request_review", "push", "merge_group", "schedule", "git"]
LAYOUTS = ["plain", "lfs", "link", "linked folder"]


def model(is_violated, note):
    return spec_of({"a": 0}, [("go", {"a": 0}, {"a": 1 if is_violated else 2})], forbid={"a": 1}) | {"note": note}


class PullRequests(RuleBasedStateMachine):
    """`self.state` describes a working tree. Each comparison writes it out, scores it, and makes it the next base."""

    def __init__(self, github, job, cli, monkeypatch):
        super().__init__()
        self.github, self.job, self.cli, self.monkeypatch = github, job, cli, monkeypatch
        self.folder = tempfile.mkdtemp()
        monkeypatch.chdir(self.folder)
        monkeypatch.setenv("GITHUB_WORKSPACE", self.folder)
        git("init", "-qb", "main")
        self.models = {f"m{index}": [index % 2 == 0, ""] for index in range(10)}
        self.faults, self.lost_shard, self.version = {}, None, 0
        self.files = {"folder": "out", "shards": 1, "meta": True, "layout": "plain", "only violations": False}
        self.options = {"missing-answers": "uncredited", "require-proofs": "false"}

    def teardown(self):
        os.chdir("..")
        shutil.rmtree(self.folder)

    @initialize(shards=st.integers(1, 3), meta=st.booleans(), layout=st.sampled_from(LAYOUTS), silence=st.booleans())
    def start(self, shards, meta, layout, silence):
        self.files |= {"shards": shards, "meta": meta, "layout": layout, "only violations": silence}
        self.options["missing-answers"] = "safe" if silence else "uncredited"
        self.write()
        self.job(baseline="none")
        self.accept()

    @rule(name=st.integers(0, 13), edit=st.sampled_from(["add", "remove", "flip", "note"]))
    def edit_a_model(self, name, edit):
        known = self.models.setdefault(f"m{name}", [name % 2 == 0, ""])
        known[:] = [known[0] != (edit == "flip"), known[1] + "." * (edit == "note")]
        if edit == "remove" and len(self.models) > 6:
            del self.models[f"m{name}"]

    @rule(
        change=st.sampled_from(
            [
                *({"folder": name} for name in ("out", "deep/er", "renamed")),
                *({"shards": count} for count in (1, 2, 3)),
                *({"layout": layout} for layout in LAYOUTS),
                *({key: value} for key in ("meta", "only violations") for value in (True, False)),
            ]
        )
    )
    def rearrange_the_files(self, change):
        self.files |= change

    @rule(
        change=st.sampled_from(
            [
                {"missing-answers": "safe"},
                {"missing-answers": "uncredited"},
                {"require-proofs": "true"},
                {"require-proofs": "false"},
            ]
        )
    )
    def change_a_setting(self, change):
        self.options |= change

    @rule(shard=st.sampled_from([None, 0, 1]))
    def lose_a_shard(self, shard):
        self.lost_shard = shard

    @rule(
        event=st.sampled_from(EVENTS),
        faults=st.dictionaries(
            st.integers(0, 13), st.sampled_from(["unknown", "wrong", "dropped", "no id", "typo"]), max_size=2
        ),
    )
    def open_a_pull_request(self, event, faults):
        self.faults = {f"m{name}_p": fault for name, fault in faults.items()}
        self.write()
        self.github.parents[MERGE] = [self.base, "c" * 40]
        payload = {
            "before": self.base,
            "merge_group": {"base_sha": self.base},
            "pull_request": {"base": {"sha": "a" * 40}},
        }
        self.job.event(event, payload)
        ran = self.job(**({"baseline": f"git:{self.base}"} if event == "git" else {}))
        assert ran.code in (0, 1), ran.text
        report, top = self.job.report, self.job.summary.partition("\n### ")[0].lower()
        baseline = report.get("baseline", {})
        for task_id in self.credited - self.credit() - set(baseline.get("newly_failing", ())):
            if not baseline:
                assert "nothing was compared" in top
                assert (report["baseline_status"] == "no_base") == (event == "schedule")
                assert report["baseline_status"] != "first_run"
            elif task_id in [*baseline.get("gone_tasks", ()), *baseline.get("new_tasks", ())]:
                assert "not compared" in top
            else:
                assert self.options != self.base_options, (task_id, ran.text)
                assert "not compared" in top
        if self.is_plain_change():
            assert self.credited - self.credit() <= set(baseline.get("newly_failing", ())) or event == "schedule"
        self.accept()

    def is_plain_change(self):
        """Then "not compared" is no excuse."""
        meanings = {name: label for name, (label, _) in self.models.items()}
        return self.options == self.base_options and meanings == self.base_meanings

    def credit(self):
        return {row["id"] for row in self.job.report["per_task"] if row["credited"]}

    def accept(self):
        self.credited, self.base_options = self.credit(), dict(self.options)
        self.base_meanings = {name: label for name, (label, _) in self.models.items()}
        for path in list(Path(self.files["folder"]).glob("*.jsonl")) if self.files["layout"] == "lfs" else ():
            move_to_lfs(self.github, path)
        self.base = publish(self.github, commit())

    def write(self):
        for name in set(os.listdir()) - {".git"}:
            shutil.rmtree(name) if os.path.isdir(name) and not os.path.islink(name) else os.unlink(name)
        Path("models").mkdir()
        for name, (label, note) in self.models.items():
            Path(f"models/{name}.json").write_text(json.dumps(model(label, note)))
        options = self.options | {"tasks": "models/*.json", "submission": f"{self.files['folder']}/*.jsonl"}
        Path("specforge.yml").write_text("".join(f"{key}: {value}\n" for key, value in options.items()))
        Path(".gitignore").write_text("specforge-report.json\nspecforge.sarif\n")
        self.cli("run", "bfs", "--baseline", "none", "-o", "all.json")
        answers = json.loads(Path("all.json").read_text())
        meta, total, self.version = answers.pop("_meta"), self.files["shards"], self.version + 1
        folder, layout = Path(self.files["folder"]), self.files["layout"]
        real = Path(f"v{self.version}") if "link" in layout else folder
        real.mkdir(parents=True)
        folder.parent.mkdir(exist_ok=True)
        for shard in range(total):
            own = list(answers.items())[shard::total]
            rows = [{"id": own[0][0], **own[0][1]}, *(row for pair in own[1:] for row in self.rows(*pair))]
            rows += [{"_meta": meta | {"shard": f"{shard + 1}/{total}"}}] if self.files["meta"] else []
            if shard != self.lost_shard or total == 1:
                (real / f"{shard}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        if layout == "linked folder":
            folder.symlink_to(os.path.relpath(real, folder.parent))
        for path in real.iterdir() if layout == "link" else ():
            folder.mkdir(exist_ok=True)
            (folder / path.name).symlink_to(os.path.relpath(path, folder))

    def rows(self, task_id, answer):
        right = {"id": task_id, **answer}
        return {
            None: [right] if answer["violated"] or not self.files["only violations"] else [],
            "unknown": [{"id": task_id, "violated": "unknown"}],
            "wrong": [{"id": task_id, "violated": not answer["violated"]}],
            "dropped": [],
            "no id": [answer],
            "typo": [right | {"id": f"{task_id} "}],
        }[self.faults.get(task_id)]


@pytest.mark.parametrize("most_entries", [100_000, 5], ids=["whole tree", "truncated tree"])
def test_no_loss_hides(most_entries, github, job, cli, monkeypatch):
    monkeypatch.delenv("INPUT_SEED")
    github.most_entries = most_entries
    budget = settings(max_examples=int(os.environ.get("SPECFORGE_EXAMPLES", 25)), stateful_step_count=15)
    run_state_machine_as_test(lambda: PullRequests(github, job, cli, monkeypatch), settings=budget)
