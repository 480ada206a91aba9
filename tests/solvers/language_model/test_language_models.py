import hashlib
import json
import socket
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.audit.structure import fingerprint
from specforge_action.formats.prompt import to_prompt
from specforge_action.machine.compiled import Machine
from specforge_action.submission.answer import read_answer

from ...support import mutex

KEY = "sk-not-a-real-key"
SAFE = '{"violated": false}'


def said(content, finish="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 3}}


@pytest.fixture
def ask(cli, serve, monkeypatch, pauses):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def run(replies, *flags):
        run.server = serve(replies if callable(replies) else lambda _: replies.pop(0))
        chosen = flags if "--n" in flags or "--tasks" in flags else ("--n", 1, *flags)
        ran = cli("run", "llm", "--endpoint", run.server.url, "--model", "m", "--json", "-o", "out.json", *chosen)
        assert KEY not in ran.text + "".join(path.read_text() for path in Path().iterdir())
        return ran

    return run


def test_a_good_model_and_its_saved_replies(ask, cli, tasks, answers):
    by_prompt = {to_prompt(task.machine, False): json.dumps(answers[task.id]) for task in tasks}
    ran = ask(
        lambda r: said(f"<think>{SAFE}</think>```{by_prompt[r.json['messages'][0]['content']]}```"),
        "--n",
        20,
        "--seed",
        42,
        "--jobs",
        4,
    )
    assert (ran.report["balanced_accuracy"], ran.report["solver"]["tokens"]["total_tokens"]) == (1, 260)
    request = ask.server.requests[0]
    assert (request.path, request.headers["Authorization"], request.json["model"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
        "m",
    )
    assert "<think>" in Path("out.json").read_text()
    assert cli("score", "out.json", "--seed", 42, "--json").report["per_task"] == ran.report["per_task"]


@pytest.mark.parametrize("flags", [[], ["--require-proofs"]])
def test_echoing_the_prompt_earns_nothing(flags, ask):
    ran = ask(lambda request: said(request.json["messages"][0]["content"]), "--n", 4, *flags)
    assert (ran.code, ran.report["unanswered_by_cause"]) == (1, {"no answer in the reply": 4})


def test_passing_faults_are_retried(ask, pauses):
    cut_short = (200, b'{"choices"', {"Content-Length": 500})
    ran = ask([(429, {}, {"Retry-After": 7}), (503, {}), None, cut_short, said(SAFE)])
    assert (ran.code, pauses) == (0, [7, 1, 2, 4])


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([(503, {"error": KEY})] * 5, "server error"),
        ([(429, {}, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})], "server error"),
        ([None] * 5, "connection failed"),
        ([(400, {"error": {"message": "exceeds the available context size"}})], "request refused"),
        ([said(None, "length")], "cut off while thinking"),
        ([said('{"violated": fa', "length")], "cut off at the token limit"),
        ([said(None)], "empty reply"),
    ],
)
def test_lasting_faults_leave_the_task_unanswered(replies, cause, ask):
    assert (ask(replies).report["unanswered_by_cause"], replies) == ({cause: 1}, [])


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((401, {"error": {"message": f"Incorrect key {KEY}"}}), "the key was refused"),
        ((404, {"error": "model 'm' not found"}), "not found"),
        ((400, {"error": "invalid model"}), "invalid model"),
        ((200, b"<html>"), "no chat completion"),
    ],
)
def test_a_wrong_key_model_or_address_is_exit_3_at_once(reply, words, ask):
    ran = ask(lambda _: reply, "--n", 20)
    assert (ran.code, words in ran.err, len(ask.server.requests), Path("out.json").exists()) == (3, True, 1, False)


def test_nothing_listening_is_exit_3(cli, pauses):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = cli("run", "llm", "--endpoint", f"http://127.0.0.1:{unused.getsockname()[1]}/v1", "--model", "m")
    assert (ran.code, "can't reach" in ran.err, pauses) == (3, True, [])


def test_the_token_cap_takes_the_name_that_the_server_wants(ask):
    ask([(400, {"error": "Use 'max_completion_tokens' instead."}), said(SAFE)], "--max-tokens", 9)
    assert [list(request.json.items())[1] for request in ask.server.requests] == [
        ("max_tokens", 9),
        ("max_completion_tokens", 9),
    ]


def one_task(guarded):
    Path("tasks.json").write_text(json.dumps({"id": "t", "spec": mutex(guarded).spec}))
    return "--tasks", "tasks.json", "--attempts", 4


def test_attempts_report_the_first_score_beside_the_final_one(ask, cli):
    replies = ["hm", '{"violated": true, "trace": ["exit0"]}', '{"violated": true, "trace": ["enter0", "enter1"]}']
    report = ask(list(map(said, replies)), *one_task(guarded=False)).report
    assert (report["first_attempt_balanced_accuracy"], report["balanced_accuracy"]) == (0, 1)
    assert "step 1: exit0 needs p0 = 1, but p0 is 0" in ask.server.requests[2].json["messages"][-1]["content"]
    assert "at the first attempt      0.000" in cli("score", "out.json", "--tasks", "tasks.json").out


def test_feedback_never_depends_on_the_answer_key(ask):
    replies = ["hm", '{"violated": true, "trace": ["enter0"]}', '{"violated": false, "proof": {"states": []}}', SAFE]
    conversations = []
    for guarded in (True, False):
        ask(list(map(said, [*replies, SAFE])), *one_task(guarded), "--attempts", 5)
        conversations.append(ask.server.requests[-1].json["messages"][1:])
    assert conversations[0] == conversations[1]
    assert len(conversations[0]) == 6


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


def test_a_server_failure_on_a_later_attempt_is_recorded_for_resume(ask):
    ask([said("hm"), *[(503, {})] * 5], "--attempts", 2)
    assert ask([said(SAFE)], "--attempts", 2, "--resume").report["balanced_accuracy"] == 1
