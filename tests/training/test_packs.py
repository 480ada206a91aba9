import hashlib
import json
from collections import Counter
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.machine.structure import fingerprint
from specforge_action.kinds.story.core import core_of, parts_of, things_of
from specforge_action.submission.answer import read_answer

from ..support import save


def test_prompts_are_blind_and_ask_for_proofs_when_required(cli):
    for flags in ([], ["--require-proofs"]):
        cli("export", "--format", "prompts", "--seed", 42, "-o", "p.jsonl", *flags)
        row = json.loads(Path("p.jsonl").read_text().splitlines()[0])
        assert (list(row), '"forbid"' in row["prompt"]) == (["id", "prompt"], bool(flags))
        assert "- attempt0: when done = 0 and tries = 0, set tries := tries + 1" in row["prompt"]
        assert read_answer(row["prompt"]).violated is None


@pytest.mark.parametrize(
    "flags", [["--suite", "fresh-v1", "--difficulty", "easy", "--require-proofs"], ["--suite", "classic"]]
)
def test_a_pack(flags, cli):
    assert cli("export", "--format", "pack", "--n", 120, "-o", "pack", *flags).code == 0
    splits = json.loads(Path("pack/manifest.json").read_text())["splits"]
    owners = {}
    for split, described in splits.items():
        data = Path("pack", described["file"]).read_bytes()
        rows = [json.loads(line) for line in data.splitlines()]
        assert (described["sha256"], described["rows"]) == (hashlib.sha256(data).hexdigest(), len(rows))
        columns = {key: [row[key] for row in rows] for key in rows[0]}
        assert api.reward(prompts=columns["prompt"], completions=columns["answer"], trainer_state=None, **columns) == [
            1
        ] * len(rows)
        for row in rows:
            structure = fingerprint(Machine(json.loads(row["spec"]), row["property"]), with_values=False)
            assert owners.setdefault(row["family"], split) == owners.setdefault(structure, split) == split
            chats = [[{"role": "assistant", "content": wrong}] for wrong in row["wrong_answers"]]
            own = {key: [row[key]] * len(chats) for key in ("spec", "property", "require_proofs")}
            assert set(api.reward([], chats, **own)) == {0}
    assert sum(described["rows"] for described in splits.values()) == 120


def test_a_pack_needs_three_families(cli):
    assert "three structural families" in cli("export", "--format", "pack", "--n", 2, "-o", "pack").err


def test_a_packs_splits_are_near_their_shares_and_can_be_scored(cli):
    cli("export", "--format", "pack", "--suite", "fresh-v1", "--difficulty", "easy", "--n", 200, "-o", "pack")
    for split, share in (("train", 160), ("validation", 20), ("test", 20)):
        rows = list(map(json.loads, Path(f"pack/{split}.jsonl").read_text().splitlines()))
        assert abs(len(rows) - share) <= 2
        assert all(row["chat_prompt"] == [{"role": "user", "content": row["prompt"]}] for row in rows)
        save({row["id"]: {"reply": row["answer"]} for row in rows})
        ran = cli("score", "--tasks", f"pack/{split}.jsonl", "--json")
        assert ran.report["balanced_accuracy"] == 1
        assert ran.report["notices"] == []


def syntax_of(answer, fields):
    """The prompt's words for each form that the answer uses."""
    for step in answer.get("trace", ()):
        assert isinstance(step, str) or set(step) == fields
        yield "each label in double quotes" if isinstance(step, str) else "The trace lists whole states"
    for form, parts in answer.get("proof", {}).items():
        yield f'"proof": {{"{form}": ['
        for part in parts:
            assert set(part) <= fields
            for value in part.values():
                if isinstance(value, dict):
                    yield from (f'"{end}": <' for end in value)
                    yield "the domain also has every integer"
                yield "a list of values" if isinstance(value, list) else "one value"


def test_every_reference_answer_uses_only_what_its_prompt_describes():
    used = set()
    for suite, n in (("fresh-v1", 100), ("corners-v1", 100), ("classic", 20)):
        for task in api.generate(n, suite=suite, difficulty="easy"):
            answer, prompt = task.answer(with_proof=True), api.prompt(task, require_proofs=True)
            forms = set(syntax_of(answer, set(task.spec["fields"])))
            assert set(answer) <= {"violated", "trace", "proof"}
            assert [form for form in forms if form not in prompt] == []
            assert api.judge(task, json.dumps(answer), require_proofs=True)["credited"]
            used |= forms
    assert {'"min": <', "a list of values", "The trace lists whole states"} <= used


def test_a_packs_row_says_itself_that_it_needs_proofs(cli):
    cli("export", "--format", "pack", "--require-proofs", "-o", "pack")
    rows = map(json.loads, Path("pack/train.jsonl").read_text().splitlines())
    row = next(row for row in rows if not row["violated"])
    assert api.prompt(row) == row["prompt"]
    assert api.judge(row, '{"violated": false}')["outcome"] == "unproved"


def test_a_pack_of_stories_shares_no_core_keeps_its_shapes_and_warns(cli):
    ran = cli("export", "--format", "pack", "--suite", "stories-v1", "--difficulty", "easy", "--n", 400, "-o", "pack")
    assert "Use --require-proofs" in ran.err
    train, test = (
        [json.loads(line) for line in Path(f"pack/{name}.jsonl").read_text().splitlines()] for name in ("train", "test")
    )
    cores = [
        {repr(core_of(Machine(json.loads(row["spec"]), row["property"]))) for row in rows} for rows in (train, test)
    ]
    assert cores[0].isdisjoint(cores[1])
    assert 30 <= len(test) <= 50
    assert 0.35 <= sum(row["violated"] for row in test) / len(test) <= 0.65
    ours, theirs = (Counter(row["shape"] for row in rows) for rows in (test, train))
    assert max(abs(ours[shape] / len(test) - size / len(train)) for shape, size in theirs.items()) < 0.1


def test_a_core_ignores_names():
    task = api.generate(1, suite="stories-v1")[0]
    renamed = (
        json.dumps(task.spec).replace(things_of(task.machine)[0], "kiln").replace(parts_of(task.machine)[0], "imp")
    )
    spec = json.loads(renamed)
    assert core_of(Machine(spec, *spec["invariants"])) == core_of(task.machine) != []


def test_a_split_that_asks_for_proofs_warns_if_it_is_scored_without(cli):
    cli("export", "--format", "pack", "--n", 20, "--require-proofs", "-o", "pack")
    guessing = ("run", "always-safe", "--tasks", "pack/train.jsonl")
    assert "Set `require-proofs` again" in cli(*guessing).err
    assert "Set `require-proofs` again" not in cli(*guessing, "--require-proofs").err
