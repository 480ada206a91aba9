import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import specforge_action as api
from specforge_action.basics.errors import InputError
from specforge_action.submission.answer import read_answer
from specforge_action.submission.reader import read_submission

from ..support import SHARED, needs_shared, save

SAFE, VIOLATED = "bounded_retry_medium_42", "mutual_exclusion_medium_46"


def records(answers):
    return [{"id": key, **value} for key, value in answers.items()]


def lines(answers):
    return "".join(json.dumps(record) + "\n" for record in records(answers))


def score(cli, content, *flags):
    Path("answers.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return cli("score", "answers.txt", "--seed", 42, "--json", *flags)


FORMS = {
    "object": lambda a: json.dumps(a, indent=2),
    "records": lambda a: json.dumps(records(a)),
    "lines": lines,
    "lines with meta and gaps": lambda a: '{"_meta": {"seed": "42"}}\n' + lines(a).replace("\n", "\r\n\r\n"),
    "keyed lines": lambda a: "\n".join(json.dumps({key: value}) for key, value in a.items()),
    "joined files with marks": lambda a: "".join(f"\ufeff{line}\n" for line in lines(a).splitlines()),
    "yaml": lambda a: yaml.safe_dump(a),
    "yaml flow": lambda a: yaml.safe_dump(a, default_flow_style=True),
    "yaml documents": lambda a: yaml.safe_dump_all(records(a)),
    "yaml yes and no": lambda a: yaml.safe_dump(a).replace(": true", ": Yes").replace(": false", ": no"),
    "old mac lines": lambda a: yaml.safe_dump(a).replace("\n", "\r"),
    **{
        encoding: lambda a, encoding=encoding: json.dumps(a, indent=1).replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_score(form, cli, answers):
    ran = score(cli, FORMS[form](answers))
    assert (ran.code, ran.report["balanced_accuracy"], ran.err) == (0, 1, "")


def test_yaml_anchors_and_merges(cli):
    text = f"{SAFE}: &safe {{violated: false}}\nhandshake_medium_43: {{<<: *safe, note: x}}\n"
    assert score(cli, text, "--n", 2).report["true_negatives"] == 1
    assert score(cli, text).report["true_negatives"] == 2


BOMB = "a: &a [1,1,1,1,1,1,1,1,1]\n" + "".join(
    f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefghi", "bcdefghij", strict=True)
)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "the file is empty"),
        ("{}", "holds no answers"),
        ("[]", "holds no answers"),
        ("# nothing\n", "holds no answers"),
        ('{"_meta": {}}', "holds no answers"),
        ('{\n"a": {"violated": tr', "line 2, column 19: the JSON ends early"),
        ('{"id": "a", "violated": true}\n{"id": "b", "viol', "line 2, column 13: the JSON ends early"),
        ('{\n"a": true,\n}', "line 2, column 10: a trailing comma"),
        ('{\n"a": true\n"b": true}', "line 3, column 1: not valid JSON"),
        ('starting\n{"a": true}', 'line 1: "starting" comes before the JSON'),
        ('INFO: go\n{"a": true}', 'line 1: "INFO: go" comes before the JSON'),
        ('{"a": true}\ndone in 12 seconds\n', "line 2, column 1: not valid JSON"),
        ("{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}", "line 2: this is an unresolved merge conflict"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Check out with LFS"),
        ('{\n"a": true,\n"a": false}', "line 3: a has two different answers: here, and on line 2"),
        ("a: true\nb: true\na: false", "line 3: a has two different answers: here, and on line 1"),
        ('{"summary": {}, "tasks": []}', "this is a task file"),
        ('{"id": "a", "spec": {}, "property": "p"}', "this is a task file"),
        ('{"balanced_accuracy": 1, "per_task": []}', "this is a report"),
        ('[{"violated": true}]', 'with no "id"'),
        (b"\x1f\x8b\x08", "gzip archive"),
        (b'{"a":\n"\xe9"}', "line 2: this is not valid UTF-8"),
        ("a: !!python/object:os.system x", "isn't plain data"),
        ("a:\n\tviolated: no", "indented with a tab"),
        ("a:\n  violated:\xa0no\n  trace: []", "non-breaking space"),
        ("```yaml\na: no\n```", "a Markdown code fence"),
        ("a: &a [*a]", "refers to nothing that is complete"),
        pytest.param(BOMB, "more than the limit of 1,000,000 values", id="aliases"),
        pytest.param("[" * 100_000, "deeper than the limit of 64", id="deep JSON"),
        pytest.param("a: " + "[" * 100_000, "deeper than the limit of 64", id="deep YAML"),
        pytest.param("[" + "[]," * 4_000_000 + "[]]", "limit of 4,000,000 objects and lists", id="many lists"),
        ('{"_meta": {"seed": 7}, "handshake_medium_43": false}', "another task set (seed 7 there, 42 here)"),
        ('{"_meta": {"digest": "abc"}, "handshake_medium_43": false}', "another task set (digest abc there"),
        ('{"handshake_hard_43": false}', "probably seed 43, n = 1, hard"),
        ('{"task_0123456789abcd": false}', "probably one of suite fresh-v1"),
    ],
)
def test_an_unreadable_file_gets_one_message(content, message, cli):
    ran = score(cli, content)
    assert (ran.code, ran.out, ran.err.count("\n")) == (3, "", 1)
    assert ran.err.startswith("error: answers.txt")
    assert message in ran.err


def test_a_missing_or_oversized_file(cli):
    assert "submission.json: no such file" in cli("score").err
    with open("big.json", "wb") as big:
        big.truncate(101 * 2**20)
    assert cli("score", "big.json")[::2] == (
        3,
        "error: big.json: the file is larger than the limit of 100 MiB. Split it, or make it smaller.\n",
    )


def test_brackets_in_text_are_not_nesting(cli, answers):
    answers[SAFE]["note"] = '\\"' + "[" * 500
    assert score(cli, json.dumps(answers)).code == 0


@pytest.mark.parametrize(
    ("entry", "outcome"),
    [
        *((f'{{"violated": {text}}}', "true_negative") for text in ('"FALSE"', '"No"', "0", '"0"', "0.0")),
        *((text, "true_negative") for text in ("false", '"false"')),
        *((f'{{"violated": {text}}}', "false_positive") for text in ('"yes"', "1", '" True "')),
        *((text, "unanswered") for text in ("null", "{}", '{"violated": "Unknown"}', '{"error": "timeout"}', '"hm"')),
        *((f'{{"violated": {text}}}', "malformed") for text in ("2", '""', '"safe"', "[]", "NaN", "9" * 5000)),
        *((text, "malformed") for text in ("[]", "7", '{"violated": true, "violated": false}', '{"reply": 3}')),
    ],
    ids=lambda value: value[:30],
)
def test_one_entry_decides_only_its_own_task(entry, outcome, cli, answers):
    ran = score(cli, json.dumps(answers | {SAFE: "ENTRY"}).replace('"ENTRY"', entry))
    first, *others = ran.report["per_task"]
    assert first["outcome"] == outcome
    assert all(row["credited"] for row in others)
    assert len(first["reason"]) < 200


@pytest.mark.parametrize("index", [0, 7, 19])
@pytest.mark.parametrize(
    "broken", ['{"id": "ID", "violated": False}', '{"violated": nope, "id": "ID"}', '{"id": "ID"}}']
)
def test_a_broken_line_costs_only_its_task(index, broken, cli, answers):
    rows = lines(answers).splitlines()
    rows[index] = broken.replace("ID", list(answers)[index])
    report = score(cli, "\n".join(rows), "--sarif-file", "s").report
    assert [(at, row["outcome"]) for at, row in enumerate(report["per_task"]) if not row["credited"]] == [
        (index, "malformed")
    ]


def test_a_record_with_no_id_is_not_silence(cli, answers):
    text = lines(answers).replace('"id"', '"violated": true, "task_id"', 1).replace('"violated": false, ', "", 1)
    assert score(cli, text, "--missing-answers", "safe").report["unanswered"] == 1


def test_silence_is_safe_only_on_request_and_only_for_silence(cli, answers):
    violations = {key: value for key, value in answers.items() if value["violated"]}
    assert score(cli, json.dumps(violations)).report["unanswered"] == 10
    assert score(cli, json.dumps(violations), "--missing-answers", "safe").report["balanced_accuracy"] == 1
    assert score(cli, json.dumps(violations | {SAFE: None}), "--missing-answers", "safe").report["unanswered"] == 1


def test_stray_ids_get_their_likely_cause(cli, answers):
    typo = json.dumps(answers).replace(VIOLATED, "mutual_exclusoin_medium_46")
    assert f"Probably a typo for {VIOLATED}" in score(cli, typo).err
    assert "probably seed 45, n = 20" in score(cli, json.dumps(api.bfs_baseline(api.generate(20, seed=45)))).err
    assert "larger n" in score(cli, json.dumps(answers), "--n", 6).err


def test_files_are_merged_and_must_not_disagree(cli, answers):
    save(dict(list(answers.items())[:9]), "parts/a.json")
    save(dict(list(answers.items())[9:]), "parts/b.json")
    assert cli("score", "parts/*.json", "parts/a.json", "--seed", 42, "--json").report["balanced_accuracy"] == 1
    ran = cli("score", "parts/*.json", save({SAFE: True}, "c.json"), "--seed", 42)
    assert (ran.code, "c.json, line 2" in ran.err, "line 2 of parts/a.json" in ran.err) == (3, True, True)


KEYS = st.sampled_from(
    ["violated", "trace", "proof", "state", "label", "states", "forbid", "reply", "p0", "lock", "min", "id"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("enter0"),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=400)
@given(VALUES, st.sampled_from([True, False]))
def test_no_entry_makes_the_scorer_raise(value, verdict):
    task = api.generate_one(46, shape="mutual_exclusion")
    for proof in (value, {"states": value}, {"forbid": [value]}):
        report = api.score({task.id: {"violated": verdict, "trace": value, "proof": proof}}, [task])
        assert not report["per_task"][0]["credited"]
    assert api.score({task.id: value}, [task])["n_tasks"] == 1


@settings(max_examples=1000)
@given(
    st.binary(max_size=40)
    | st.text('{}[]":,-&*a1 \n\\?<!|', max_size=30).map(str.encode)
    | VALUES.map(json.dumps).map(str.encode)
)
def test_no_bytes_make_the_reader_raise(data):
    try:
        submission = read_submission([("f", data)])
    except InputError as error:
        assert str(error).startswith("f")
        return
    for entry in submission.places.values():
        read_answer(entry.value)
        assert entry.document.span((*entry.path, "trace", 0)).line >= 1


CASES = {
    (0, 1): "clean bom powershell records lines text-booleans text-numbers bare-states labels-only answers",
    (0, 0.5): "safe-omitted",
    (0, 5 / 6): "solver-errors",
    (1, 5 / 6): "past-the-bound past-the-violation float-stutter list-value",
    (
        3,
        None,
    ): "empty no-answers truncated conflict lfs-pointer duplicate-id other-seed task-file trailing-comma log-line",
}


@needs_shared
@pytest.mark.parametrize(("name", "expected"), [(name, key) for key, names in CASES.items() for name in names.split()])
def test_the_recorded_cases(name, expected, cli):
    ran = cli("score", next((SHARED / "cases").glob(f"{name}.*")), "--n", 6, "--seed", 42, "--json")
    assert (ran.code, ran.report["balanced_accuracy"] if ran.out else None) == expected
