import gzip
import json
import os
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import cmarkgfm
import jsonschema
import pytest

import specforge_action as api
from specforge_action.basics.text import shorten
from specforge_action.documents.document import Document
from specforge_action.report.line_hash import LineHashes

from ..support import ROOT, SHARED, fabricate, needs_shared, save, spec_of

SAFE, VIOLATED = "resource_pool_medium_45", "mutual_exclusion_medium_46"
SNAPSHOT = Path(__file__).with_name("mixed_summary.md")


@pytest.fixture
def mixed(tasks, answers):
    """One of each way to lose credit."""
    answers[VIOLATED]["trace"][2]["state"]["lock"] = 0
    answers[SAFE]["proof"] = {
        "forbid": [{"aux0": 1}, *api.bfs_baseline([tasks[3]], require_proofs=True)[SAFE]["proof"]["forbid"]]
    }
    answers |= {
        "handshake_medium_48": False,
        "handshake_medium_43": {"violated": True, "trace": ["send_req", "install"]},
    }
    answers["bounded_retry_medium_42"] = {"violated": "perhaps"}
    del answers["bounded_retry_medium_72"]
    return answers


def region_text(location, name="submission.json"):
    region, lines = location["physicalLocation"]["region"], Path(name).read_text(encoding="utf-8").splitlines()
    chosen = lines[region["startLine"] - 1 : region["endLine"]]
    chosen[-1] = chosen[-1][: region["endColumn"] - 1]
    return "\n".join(chosen)[region["startColumn"] - 1 :]


def test_the_whole_summary(job, mixed):
    save(mixed)
    job(seed=42, min_balanced_accuracy="0.9")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text(job.summary, encoding="utf-8")
    assert job.summary == SNAPSHOT.read_text(encoding="utf-8")


def test_the_summarys_commands_work(job, cli, mixed, monkeypatch):
    save(mixed, "my answers.json")
    job(seed=42, submission=os.path.abspath("my answers.json"), require_proofs="true", max_unreplayed_claims=9)
    monkeypatch.setenv("GITHUB_ACTIONS", "false")
    again = cli(*shlex.split(job.summary.splitlines()[-2])[1:], "--json").report
    assert (again["gates"], again["per_task"]) == (job.report["gates"], job.report["per_task"])
    hint = cli(*shlex.split(job.summary.splitlines()[-2])[1:]).err.partition("specforge-action ")[2]
    assert "No credit (false_negative)" in cli(*shlex.split(hint)).out


@pytest.mark.parametrize("indent", [None, 2])
def test_sarif_points_at_the_offending_part(indent, job, mixed):
    save(mixed, indent=indent)
    job(seed=42)
    results = {result["ruleId"]: result for result in job.results}
    found = {rule: region_text(result["locations"][0]) for rule, result in results.items()}
    assert json.loads(found["false_negative_unreplayed"]) == mixed[VIOLATED]["trace"][2]
    assert json.loads(found["unproved"]) == {"aux0": 1}
    assert (found["false_positive"], found["unanswered"]) == ('"install"', "{")
    assert found["false_negative"] == '"handshake_medium_48": false'
    errors = {rule for rule, result in results.items() if result["level"] == "error"}
    assert errors == {"false_negative_unreplayed", "false_positive", "unproved"}
    flow = results["false_negative_unreplayed"]["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [json.loads(region_text(step["location"])) for step in flow] == mixed[VIOLATED]["trace"]


def test_sarif_positions_in_yaml(job):
    Path("a b.yml").write_text(
        f"# é😀\n{VIOLATED}:\n  violated: yes\n  trace:\n    - enter0\n    - exit1\n{SAFE}: no\n", "utf-8"
    )
    job(seed=42, submission="a b.yml")
    location = job.results[0]["locations"][0]
    assert (location["physicalLocation"]["artifactLocation"]["uri"], region_text(location, "a b.yml")) == (
        "a%20b.yml",
        "exit1",
    )


@needs_shared
def test_sarif_follows_the_schema(job, mixed):
    save(mixed)
    job(seed=42, baseline="submission.json")
    schema = json.loads((SHARED / "reference/sarif-schema-2.1.0.json").read_text(encoding="utf-8"))
    assert list(jsonschema.Draft4Validator(schema).iter_errors(json.loads(Path("specforge.sarif").read_text()))) == []


def test_sarif_has_what_github_requires(job, tasks):
    save(fabricate(tasks))
    job(seed=42, name="linux")
    log = json.loads(Path("specforge.sarif").read_text())
    run = log["runs"][0]
    assert (log["version"], "$schema" in log, len(run["results"])) == ("2.1.0", True, 10)
    assert (run["automationDetails"]["id"], run["columnKind"]) == ("specforge/linux/", "unicodeCodePoints")
    rules = run["tool"]["driver"]["rules"]
    assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}) == 10


def test_line_hashes():
    def hashes(text, *lines):
        document, known = Document("f", text, [], list), LineHashes()
        return [known.of(document, line) for line in lines]

    assert hashes("", 1) == ["c129715d7a2bc9a3:1"]
    second, first = hashes(f"{'x' * 100}\n \t{'x' * 100}y\n", 2, 1)
    assert (first[-2:], second) == (":1", first[:-1] + "2")


def test_junit(cli, mixed):
    save(mixed)
    cli("score", "--seed", 42, "--junit-file", "j.xml", "--require-baseline")
    suite = ElementTree.parse("j.xml").find("testsuite")
    assert (suite.get("tests"), len(suite.findall("testcase"))) == ("21", 21)
    assert {float(each.get("time")) for each in ElementTree.parse("j.xml").iter() if each.tag.startswith("test")} == {0}
    assert (suite.get("failures"), len(suite.findall("testcase/failure"))) == ("7", 7)


def test_reports_stay_within_githubs_limits(job):
    save(fabricate(api.generate(12_000)))
    ran = job(n=12_000)
    assert (len(job.results), len(job.report["per_task"])) == (5000, 12_000)
    assert len(gzip.compress(Path("specforge.sarif").read_bytes())) < 10_000_000
    assert len(job.summary.encode()) < 2**20
    assert "Left out: 5,500 more tasks" in job.summary
    assert (ran.out.count("::error"), "5,991 more uncredited tasks" in ran.out) == (10, True)


def test_users_text_stays_text(job, cli):
    nasty = '<img src=x> [a](http://e.example) `|**b**" @team #1 $x$ ##[error]x\n::error::y\r\x1b[2J\ud800%0A{0}'
    spec = spec_of({nasty: nasty}, [(nasty, {}, {nasty: "other"})], forbid={nasty: "other"}) | {"name": "::" + nasty}
    rows = [{"id": f"{nasty}{index}", "spec": spec, "property": "p"} for index in range(2)]
    Path("tasks.json").write_text(json.dumps(rows))
    save({f"{nasty}0": {"violated": True, "trace": [nasty, nasty + "?"]}, f"{nasty}1": {"error": nasty}, nasty: True})
    ran = job(tasks="tasks.json", junit_file="j.xml", name="a,b::c")
    log = (
        ran.text
        + cli("explain", f"{nasty}0", "--tasks", "tasks.json").out
        + cli("score", "--tasks", "tasks.json", "--json").text
    )
    assert ran.code == 1
    assert not re.search(r"##\[|[\x1b\r]|^\s*::(?!(error|warning|notice) (title|file)=)", log, re.MULTILINE)
    html = cmarkgfm.github_flavored_markdown_to_html(job.summary, options=cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE)
    assert not re.search(r'<img|href="http://e|<strong>b|@team', html)
    tables = [ElementTree.fromstring(table) for table in re.findall("<table>.*?</table>", html, re.DOTALL)]
    rows = [
        ["".join(cell.itertext()).replace("\u200b", "") for cell in row] for table in tables for row in table.iter("tr")
    ]
    # Markdown drops the cells past a row's last column, so a stray pipe shows as a cut name and a lost figure.
    assert [shorten("::" + nasty, 60), "0", "2"] in rows
    assert [shorten(f"{nasty}1"), shorten(nasty, 600)] in rows
    assert all(
        line.count('"') in (0, 2) for line in job.summary.partition("```mermaid")[2].partition("```")[0].splitlines()
    )
    assert len(ElementTree.parse("j.xml").findall(".//failure")) == 2
    assert not any(re.search(r"\]\(|(?<!\{)\{0", result["message"]["text"]) for result in job.results)


def test_explain(cli, mixed):
    save(mixed)
    trace = cli("explain", VIOLATED, "--seed", 42).out
    assert "Answer in submission.json, line 6: violated" in trace
    assert re.search(r"step 2 +enter1 +p1: 0 -> 1, lock: 1 -> 0 +<-- breaks here", trace)
    assert "which matches forbid[0] (aux0 = 1)" in cli("explain", SAFE, "submission.json").out
    assert f"did you mean {SAFE}?" in cli("explain", SAFE + "x", "--seed", 42).err


def test_explain_takes_the_start_of_an_id_and_leaves_out_an_unrelated_submission(cli, mixed):
    save(mixed)
    ran = cli("explain", "lease_one", "--tasks", ROOT / "examples/models/lease.yml")
    assert (ran.code, "step 2   lease_expires" in ran.out, "Left out submission.json" in ran.err) == (0, True, True)
