"""The manifest, the docs and the layout agree with the code."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import specforge_action as api
from scripts.write_settings import MANIFESTS, up_to_date
from specforge_action.basics import limits
from specforge_action.scoring.outcomes import Outcome
from specforge_action.settings.definitions import OPTIONS
from specforge_action.settings.resolve import resolve
from specforge_action.suites.audit.catalogue import CATALOGUE

from .support import ROOT, needs, posix_only, save

_NOT_IN_ANCHORS = str.maketrans("-", " ", ",`+'")
PACKAGE = ROOT / "specforge_action"
PAGES = [ROOT / "README.md", ROOT / "docs/testing.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", read(name), re.DOTALL)


def test_the_manifests_and_the_settings_page_are_written_from_the_settings():
    stale = [path.name for path, text in up_to_date().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `python -m scripts.write_settings`"


@pytest.mark.parametrize("path", MANIFESTS)
def test_a_manifest_can_be_loaded(path):
    manifest = yaml.safe_load(read(path))
    descriptions = [each["description"] for part in ("inputs", "outputs") for each in manifest[part].values()]
    assert "${{" not in "".join(descriptions), "an expression in a description stops the action from loading"
    assert len(manifest["description"]) < 125
    assert [name for name, each in manifest["inputs"].items() if "default" in each] == ["github-token"]
    assert ("solver" in manifest["inputs"]) == (path == "check/action.yml")


def test_help_puts_a_flag_in_its_group(cli, capsys):
    with pytest.raises(SystemExit):
        cli("run", "--help")
    assert re.search(r"a language model \(run llm\):\n  --endpoint", capsys.readouterr().out)


LIMIT_ROWS = {
    "TASKS": "Tasks in a set",
    "FILE_BYTES": "A submission or task file",
    "YAML_BYTES": "A YAML file",
    "SETTINGS_BYTES": "The settings file",
    "NESTING": "Levels of nesting",
    "CONTAINERS": "Objects and lists in a JSON file",
    "YAML_VALUES": "Values in a YAML file, with aliases expanded",
    "DIGITS": "Digits in a number",
    "INT_BOUND": "An integer field",
    "TRACE_STEPS": "Steps in a trace, or frames in a witness",
    "PROOF_STATES": "States in a proof",
    "PROOF_STATES_WORK": "Guards tested for a proof of states, with each step as eight",
    "PROOF_CUBES": "Cubes in a proof",
    "PROOF_WORK": "Each cube's fields times the rules that write them, summed",
    "Z3_RESOURCES": "Z3's resource units for one proof",
    "Z3_RESOURCES_IF_LARGE": "The same, for a machine of over 60 rules",
    "Z3_CONFLICTS": "Z3's conflicts for one proof",
    "Z3_MEMORY_BYTES": "Z3's memory, for one proof or certificate",
    "CIRCUIT_VARIABLES": "Variables in a circuit",
    "SIMULATION_WORK": "A witness's frames times its circuit's variables",
    "CERTIFICATE_VARIABLES": "Variables in a circuit and its certificate together",
    "CERTIFICATE_CONFLICTS": "Z3's conflicts for one obligation of a certificate",
    "SEARCH_STATES": "States in a search",
    "PROGRAM_STATES": "States in a program from a file, for each group of processes that share variables",
    "SUBMITTED_RULES": "Rules in a submitted machine",
    "SUBMITTED_STATES": "States in a submitted machine",
    "SUBMITTED_FIELDS": "Fields, or invariants, in a submitted machine",
    "EVENT_WORK": "Guards tested while following runs of events, with each step as eight or more",
    "DESIGN_TEXT_BYTES": "A design's text file",
    "REPLY_CHARACTERS": "Characters in a reply",
    "SOLVER_OUTPUT_BYTES": "A solver's output for one task",
}


def test_the_limits_page_matches_the_limits():
    expected = {
        LIMIT_ROWS[name]: f"{value // limits.MIB} MiB" if name.endswith("BYTES") else f"{value:,}"
        for name, value in vars(limits).items()
        if name.isupper() and name != "MIB"
    }
    assert dict(re.findall(r"^\| (.*?) \| ±?([\d,]+(?: MiB)?) \|", read("docs/limits.md"), re.MULTILINE)) == expected


def test_the_scoring_page_names_every_key_and_outcome(cli):
    report = cli("run", "bfs", "--json").report
    names = [*report, *report["per_task"][0], *(outcome.value for outcome in Outcome)]
    assert [name for name in names if f"`{name}`" not in read("docs/scoring.md")] == []
    assert f"all {len(CATALOGUE)} of our" in read("docs/suites.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text(
                encoding="utf-8"
            ).lower().translate(_NOT_IN_ANCHORS), anchor


(README_WORKFLOW,) = (text for text in blocks("README.md", "yaml") if "jobs:" in text)


def test_the_one_line_set_ups_are_valid():
    lines = [line for text in blocks("docs/solvers.md", "yaml") for line in text.split("\n")]
    set_ups = [yaml.safe_load(line)["with"] for line in lines if line.startswith("with:")]
    assert len(set_ups) == 4
    for inputs in set_ups:
        assert resolve(inputs, "check").problem is None


def test_example_workflows_use_real_inputs():
    texts = [README_WORKFLOW, *(path.read_text() for path in (ROOT / "examples/workflows").iterdir())]
    steps = [step for text in texts for job in yaml.safe_load(text)["jobs"].values() for step in job["steps"]]
    ours = [step for step in steps if "specforge-action" in step.get("uses", "")]
    assert len(ours) == 3
    for step in ours:
        command = "check" if "/check@" in step["uses"] else step["with"].get("mode", "score")
        assert all(command in OPTIONS[name].commands for name in step["with"])


@needs("actionlint")
def test_the_readmes_workflow_passes_actionlint():
    ran = subprocess.run(["actionlint", "-"], input=README_WORKFLOW, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "")


def test_the_readmes_workflow_passes_on_the_committed_file(job):
    shutil.copytree(ROOT / "examples", "examples")
    assert job(**yaml.safe_load(README_WORKFLOW)["jobs"]["gate"]["steps"][-1]["with"]).code == 0


def test_the_manual_stays_short():
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in PAGES) < 22_000


@needs("yosys")
@needs("berkeley-abc")
@posix_only
def test_the_first_commands_of_each_page_run():
    example, tests = blocks("README.md", "sh")
    journeys = [*blocks("docs/circuits.md", "sh"), *blocks("docs/suites.md", "sh"), blocks("docs/compare.md", "sh")[0]]
    assert tests.strip() in read(".ci/run").splitlines()
    shutil.copytree(ROOT / "examples", "examples")
    script = [
        f'specforge-action() {{ "{sys.executable}" -m specforge_action "$@"; }}',
        example.rpartition(".venv/bin/")[2],  # .ci/installed covers the installing
        *journeys,
    ]
    ran = subprocess.run(["bash", "-ec", "\n".join(script)], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.count("PASSED")) == (0, 6), ran.stderr
    assert "bfs leads with 1.000" in ran.stdout


@needs("node")
@pytest.mark.slow
def test_the_recipe_for_a_file_of_answers_runs():
    shutil.copy(ROOT / "examples/solver.js", "solver.js")
    script = (
        f'specforge-action() {{ "{sys.executable}" -m specforge_action "$@"; }}\n{blocks("docs/recipes.md", "sh")[0]}'
    )
    ran = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.count("PASSED")) == (0, 2), ran.stderr


def test_the_settings_for_a_noisy_solver_pass_one_that_scores_0_9(cli):
    Path("specforge.yml").write_text(blocks("docs/language-models.md", "yaml")[0])
    tasks = api.generate(200, suite="fresh-v1", difficulty="easy")
    for name, slips in (("base.json", tasks[:18]), ("submission.json", tasks[10:30])):
        save({task.id: {"violated": True, "trace": ["x"]} if task in slips else task.answer() for task in tasks}, name)
    report = cli("score", "--baseline", "base.json", "--json").report
    assert (report["balanced_accuracy"], report["baseline"]["delta"], report["passed"]) == (0.9, -0.01, True)


def test_the_docs_examples_work(cli, capsys):
    Path("submission.json").write_text(blocks("docs/submissions.md", "json")[0])
    report = cli("score", "--seed", 42, "--json").report
    assert (report["passed"], report["true_positives"], report["valid_proofs"]) == (True, 1, 1)
    Path("task.json").write_text(blocks("docs/solvers.md", "json")[0])
    assert cli("run", "bfs", "--tasks", "task.json", "--json").report["true_positives"] == 1
    exec(blocks("docs/python-api.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("PASSED: 20 of 20")
