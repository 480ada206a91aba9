import json
import pickle
import random
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from types import SimpleNamespace as Object

import pytest
from hypothesis import given
from hypothesis import strategies as st

import specforge_action as api
from specforge_action.suites import SUITES
from specforge_action.suites.flat_rows import columns_for, flat_row

from ..designs.support import DOOR

SAFE = '{"violated": false}'
DRAFT = f"{SAFE} but wait"
TASKS = api.generate(4) + [
    task
    for ask in ("model", "refine", "complete")
    for task in api.generate(2, suite="stories-v1", difficulty="easy", ask=ask)
]


@pytest.fixture
def safe(tasks):
    return next(task for task in tasks if not task.is_violated)


def columns(task):
    return {"spec": [json.dumps(task.spec)], "property": [task.property]}


def test_prompt_and_judge_agree_with_the_commands(tasks, answers, cli, workspace):
    cli("export", "--format", "prompts", "--seed", 42, "--require-proofs", "-o", "prompts.jsonl")
    rows = map(json.loads, (workspace / "prompts.jsonl").read_text().splitlines())
    assert [row["prompt"] for row in rows] == [api.prompt(task, require_proofs=True) for task in tasks]
    for replies in ({key: json.dumps(answer) for key, answer in answers.items()}, dict.fromkeys(answers, SAFE)):
        expected = api.score(replies, tasks, require_proofs=True)["per_task"]
        assert [api.judge(task, replies[task.id], require_proofs=True) for task in tasks] == expected


def test_a_row_stands_for_its_task(tasks):
    for task in tasks:
        assert api.prompt(task.blind()) == api.prompt(task)
        assert api.judge(task.blind(), SAFE)["outcome"] == api.judge(task, SAFE)["outcome"]


@pytest.mark.parametrize("suite", SUITES)
def test_a_stream_is_repeatable_distinct_and_mixed(suite):
    first, again, other = (
        list(islice(api.stream(seed=seed, suite=suite, difficulty="easy"), 60)) for seed in (1, 1, 999)
    )
    labels = [task.is_violated for task in first]
    assert first == again
    assert len({task.id for task in first + other}) == 120
    assert 20 <= sum(labels) <= 40
    assert labels[2:] != labels[:-2], "a task's position must not show its label"


def test_a_stream_refuses_bad_arguments_at_once():
    with pytest.raises(ValueError, match="unknown suite"):
        api.stream(suite="fresh")


@pytest.mark.parametrize(
    "completion",
    [
        SAFE,
        {"violated": False},
        [{"role": "user", "content": "?"}, {"role": "assistant", "content": SAFE}],
        Object(role="assistant", content=SAFE),
        [Object(type="human", content="?"), Object(type="ai", content=SAFE)],
        [Object(role="assistant", content=[Object(type="text", text=SAFE)])],
        Object(choices=[Object(message=Object(role="assistant", content=SAFE), finish_reason="stop")]),
    ],
)
def test_reward_takes_messages_in_every_shape(completion, safe):
    assert api.reward(completions=[completion], **columns(safe)) == [1]
    assert api.judge(safe, completion)["credited"]


@pytest.mark.parametrize(
    "completion",
    [
        {"role": "assistant", "content": None},
        {"role": "assistant", "content": [{"type": "reasoning", "text": SAFE}]},
        {"role": "assistant", "content": "", "reasoning_content": SAFE},
        {"role": "assistant", "content": SAFE, "refusal": "No."},
    ],
)
def test_a_message_with_no_final_answer_earns_nothing(completion, safe):
    assert api.reward(completions=[completion], **columns(safe)) == [0]


@pytest.mark.parametrize(
    "completion",
    [None, 7, b"{}", [], [101, 102], [SAFE], {"text": SAFE}, [{"role": "user", "content": SAFE}], object()],
)
def test_reward_refuses_what_it_cannot_read(completion, safe):
    with pytest.raises(ValueError, match="completion 0 can't be judged"):
        api.reward(completions=[completion], **columns(safe))


def test_reward_refuses_columns_of_another_length(safe):
    with pytest.raises(ValueError, match="2 completions, but `spec` has 1"):
        api.reward(completions=[SAFE, SAFE], **columns(safe))


def test_make_reward_tells_a_wrong_answer_from_none(safe):
    replies = [
        SAFE,
        '{"violated": true, "trace": []}',
        '{"violated": false, "proof": 1}',
        '{"violated": "unknown"}',
        "Hm.",
    ]
    paying = pickle.loads(pickle.dumps(api.make_reward(wrong=-1)))
    assert paying(completions=replies, **{key: each * 5 for key, each in columns(safe).items()}) == [1, -1, -1, 0, 0]
    assert paying.__name__ == "reward"
    with pytest.raises(ValueError, match="below 1"):
        api.make_reward(wrong=1)


def test_another_datasets_rows_get_none_but_ours_need_their_columns(safe):
    mixed = {key: [*each, None] for key, each in columns(safe).items()} | {"require_proofs": [False, None]}
    assert api.reward([api.prompt(safe), "2 + 2?"], [SAFE, [4]], **mixed) == [1, None]
    assert api.reward(["2 + 2?"], ["4"], solution=["4"]) == [None]
    with pytest.raises(ValueError, match="keep those columns"):
        api.reward([api.prompt(safe)], [SAFE])


@pytest.mark.parametrize(
    ("end", "paid"),
    [
        ("<think>\n", 0),
        ("\n<think>\nOkay, ", 0),
        ("\n<think> first.<|im_end|>", 1),
        ("<think>\n\n</think>\n\n", 1),
        ("Use <think> tags.\n", 1),
    ],
)
def test_a_draft_in_reasoning_that_the_prompt_opened_is_not_paid(end, paid, safe):
    assert api.reward([api.prompt(safe) + end], [f"Maybe {SAFE}"], **columns(safe)) == [paid]
    assert api.reward([api.prompt(safe) + end], [f"Fine.</think>{SAFE}"], **columns(safe)) == [1]


def some_reply(rng, task):
    """Its text, and why it ended."""
    right, wrong = json.dumps(task.answer()), json.dumps({"violated": not task.is_violated})
    parts = [right, right, right, wrong, '{"violated": "unknown"}', "<think>", "</think>", " No, wait. ", right[:-3]]
    return "".join(rng.choices(parts, k=rng.randint(1, 3))), rng.choice(
        ["stop"] * 5 + ["unknown", "max_tokens", "content_filter"]
    )


@given(
    st.randoms(use_true_random=False),
    st.sampled_from(["", "<think>"]),
    st.booleans(),
    st.sampled_from(["", "length", "abort"]),
)
def test_reward_judge_and_score_agree(rng, opening, require_proofs, ending):
    task = rng.choice(TASKS)
    (text, finish), prompt = some_reply(rng, task), api.prompt(task) + opening
    entry = {"reply": text, "finish_reason": ending or finish, "prompt": prompt}
    row = {key: [value] for key, value in flat_row(task, columns_for([task])).items()}
    paid = api.reward([prompt], [text], finish_reason=[ending or finish], require_proofs=require_proofs, **row)
    judged = api.judge(task, entry, require_proofs=require_proofs)
    assert api.score({task.id: entry}, [task], require_proofs=require_proofs)["per_task"] == [judged]
    assert paid == [judged["credited"]]


INSPECT = """
import json, sys
from inspect_ai import eval
from inspect_ai.log import write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

def respond(messages, *_):
    text, ending = replies[messages[-1].text].pop()
    output = ModelOutput.from_content("mockllm", text, ending)
    output.usage = ModelUsage(input_tokens=2, output_tokens=1, total_tokens=3)
    return output

chosen, replies = json.load(sys.stdin)
model = get_model("mockllm/model", custom_outputs=respond)
(log,) = eval("specforge_action/specforge", task_args=chosen, model=model, epochs=2, display="none", log_dir="logs")
assert log.status == "success", log.error
write_eval_log(log, "log.json")
rows = [[s.id, s.output.completion, s.output.stop_reason, s.scores["checked_evidence"].value] for s in log.samples]
print(json.dumps([log.results.scores[0].metrics["balanced_accuracy"].value, rows]))
"""


@pytest.mark.parametrize(
    "chosen",
    [
        {"suite": "fresh-v1", "n": 24},
        *({"suite": "stories-v1", "ask": ask, "n": 6} for ask in ("repair", "refine", "complete")),
    ],
)
@pytest.mark.slow
def test_inspect_scores_as_the_gate_does_and_its_logs_are_submissions(chosen, workspace, monkeypatch, cli):
    monkeypatch.setenv("XDG_DATA_HOME", str(workspace / "data"))
    rng, chosen = random.Random(1), chosen | {"seed": 3, "difficulty": "easy"}
    tasks = {task.id: task for task in api.generate(**chosen)}
    replies = {api.prompt(task): [some_reply(rng, task) for _ in range(2)] for task in tasks.values()}
    ran = subprocess.run(
        [sys.executable, "-c", INSPECT], input=json.dumps([chosen, replies]), capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    score, rows = json.loads(ran.stdout)
    assert 0 < score < 1
    for task_id, text, ending, grade in rows:
        assert api.judge(tasks[task_id], {"reply": text, "finish_reason": ending})["credited"] == (grade == "C")
    for log in ("log.json", *workspace.glob("logs/*.eval")):
        (entry,) = cli("compare", log, "--json").report["entries"]
        assert (entry["name"], entry["runs"]) == ("mockllm/model", 2)
        assert entry["balanced_accuracy"] == pytest.approx(score)
        assert entry["samples"][0]["answered_by"]["tokens"]["completion_tokens"] == len(tasks)
        first = cli(
            "score", log, *(f"--{name}={value}" for name, value in chosen.items()), "--json", "--sarif-file", "s"
        )
        assert first.report["balanced_accuracy"] == entry["samples"][0]["balanced_accuracy"]
        assert "holds 2 runs" in first.err


def test_inspect_takes_a_design_and_its_log_is_a_submission(workspace, monkeypatch, cli):
    monkeypatch.setenv("XDG_DATA_HOME", str(workspace / "data"))
    row = {"id": "t", "ask": "model", "text": "A door.", "criteria": [{"id": "a", "possible": ["open"]}]}
    Path("design.json").write_text(json.dumps(row))
    replies = {api.prompt(row): [(json.dumps({"spec": DOOR}), "stop")] * 2}
    given = json.dumps([{"tasks": str(workspace / "design.json")}, replies])
    ran = subprocess.run([sys.executable, "-c", INSPECT], input=given, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout)[0] == 1
    assert cli("score", "log.json", "--tasks", "design.json", "--json").report["accuracy"] == 1


def test_an_inspect_log_that_did_not_finish_is_no_score(cli):
    Path("log.json").write_text(json.dumps({"status": "error", "eval": {}, "samples": []}))
    assert "inspect eval-retry" in cli("score", "log.json").err


def test_lm_evals_filters_count_once_and_its_repeats_are_runs(safe, cli):
    def compared(replies, *filtered):
        rows = [
            {"doc_id": 0, "doc": {"id": safe.id}, "resps": [replies], "filtered_resps": [each]} for each in filtered
        ]
        Path("samples.jsonl").write_text("\n".join(map(json.dumps, rows)))
        Path("task.json").write_text(json.dumps(safe.as_dict()))
        report = cli("compare", "samples.jsonl", "--tasks", "task.json", "--json").report
        assert not report["notices"]
        return [sample["balanced_accuracy"] for sample in report["entries"][0]["samples"]]

    assert compared([f"So: {SAFE}"], "[invalid]", "false") == [1]
    assert compared(["It is safe."], "[invalid]", SAFE) == [1]
    assert compared([f"<think>Maybe {SAFE}"], SAFE) == [0]
    assert compared([f"<think>{SAFE}</think> I am not sure."], SAFE) == [0]
    assert compared([SAFE + ' No: {"violated": tr'], SAFE) == [0]
    assert compared([SAFE, "Hm.", SAFE], SAFE, "[invalid]") == [1, 0, 1]


@pytest.mark.parametrize(
    "row",
    [
        {"doc": {"id": "t"}, "resps": [[None]], "filtered_resps": [None]},
        {"custom_id": "t", "response": {"status_code": 500, "body": {"error": {"message": "Down"}}}, "error": None},
        {"id": "t", "reply": "Let me th", "stop_reason": "unknown"},
    ],
)
def test_a_servers_failure_in_a_log_counts_as_lost(row, safe, cli):
    Path("log.jsonl").write_text(json.dumps(row))
    Path("task.json").write_text(json.dumps({"id": "t", "spec": safe.spec, "property": safe.property}))
    assert cli("score", "log.jsonl", "--tasks", "task.json", "--json").report["lost_to_server"] == 1


def test_the_inspect_command_finds_the_task(workspace, monkeypatch):
    # The mock model counts tokens with a table that tiktoken would download.
    (workspace / "tiktoken.py").write_text(
        "class Words:\n    encode = staticmethod(lambda text, **_: text.split())\nget_encoding = lambda _: Words\n"
    )
    monkeypatch.setenv("XDG_DATA_HOME", str(workspace / "data"))
    words = ["eval", "specforge_action/specforge", "--model", "mockllm/model", "-T", "n=2", "--display", "plain"]
    ran = subprocess.run([sys.executable, "-m", "inspect_ai._cli.main", *words], capture_output=True, text=True)
    assert re.search(r"balanced_accuracy +0\.000", ran.stdout), ran.stdout + ran.stderr


@pytest.mark.parametrize("key", ["finish_reason", "stop_reason", "done_reason"])
@pytest.mark.parametrize(
    "said", [{"reply": DRAFT}, {"response": DRAFT}, {"message": {"role": "assistant", "content": DRAFT}}]
)
def test_a_row_may_say_in_any_way_that_it_was_cut_off(key, said, safe, cli):
    Path("rows.jsonl").write_text(json.dumps({"id": safe.id, key: "length", **said}))
    assert (
        cli("score", "rows.jsonl", "--seed", 42, "--json").report["unanswered_by_cause"]["cut off at the token limit"]
        == 1
    )


@pytest.mark.parametrize("key", ["finish_reason", "stop_reason", "done_reason"])
def test_reward_reads_an_ending_under_each_of_its_names(key, safe):
    columns = {"spec": [json.dumps(safe.spec)] * 2, "property": [safe.property] * 2, key: ["stop", "abort"]}
    assert api.reward(completions=[SAFE] * 2, **columns) == [1, 0]
