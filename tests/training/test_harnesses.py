import json
import re
import subprocess
import sys
from itertools import islice
from types import SimpleNamespace as Object

import pytest

import specforge_action as api
from specforge_action.suites import SUITES

SAFE = '{"violated": false}'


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


@pytest.mark.parametrize(
    ("chosen", "score"), [({"suite": "fresh-v1"}, 0.75), ({"suite": "stories-v1", "ask": "repair"}, 0.8)]
)
def test_inspect_runs_the_task_by_name_and_scores_as_the_gate_does(chosen, score, workspace, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(workspace / "data"))
    script = """
import json, sys
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model

def respond(messages, *_):
    output = ModelOutput.from_content("mockllm", replies[messages[-1].text])
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output

chosen, replies = json.load(sys.stdin)
model = get_model("mockllm/model", custom_outputs=respond)
chosen |= {"n": 5, "seed": 3}
(log,) = eval("specforge_action/specforge", task_args=chosen, model=model, epochs=2, display="none")
assert log.status == "success", log.error
print(json.dumps({name: each.value for name, each in log.results.scores[0].metrics.items()}))
"""
    tasks = api.generate(5, seed=3, difficulty="easy", **chosen)
    missed = next(task for task in tasks if task.is_violated)
    answers = {task.id: SAFE if task is missed else json.dumps(task.answer()) for task in tasks}
    replies = json.dumps([chosen, {api.prompt(task): answers[task.id] for task in tasks}])
    ran = subprocess.run([sys.executable, "-c", script], input=replies, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    metrics = json.loads(ran.stdout)
    assert metrics["balanced_accuracy"] == api.score(answers, tasks)["balanced_accuracy"] == score
    assert metrics["accuracy"] == 0.8


def test_the_inspect_command_finds_the_task(workspace, monkeypatch):
    # The mock model counts tokens with a table that tiktoken would download.
    (workspace / "tiktoken.py").write_text(
        "class Words:\n    encode = staticmethod(lambda text, **_: text.split())\nget_encoding = lambda _: Words\n"
    )
    monkeypatch.setenv("XDG_DATA_HOME", str(workspace / "data"))
    words = ["eval", "specforge_action/specforge", "--model", "mockllm/model", "-T", "n=2", "--display", "plain"]
    ran = subprocess.run([sys.executable, "-m", "inspect_ai._cli.main", *words], capture_output=True, text=True)
    assert re.search(r"balanced_accuracy +0\.000", ran.stdout), ran.stdout + ran.stderr
