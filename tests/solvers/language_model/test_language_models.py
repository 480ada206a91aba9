import json
import socket
import threading
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from specforge_action.kinds.machine.formats.prompt import to_prompt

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
        ([said("", None)] * 5, "aborted by the server"),
        ([(200, {"error": {"code": 502, "message": "Provider error"}})] * 5, "server error"),
        ([said(f"{SAFE} but wait", "unknown")], "aborted by the server"),
        ([said(SAFE, "abort")] * 5, "aborted by the server"),
        ([(400, {"error": "Could not finish the message because max_tokens was reached."})], "cut off while thinking"),
        ([(400, {"error": {"message": "exceeds the available context size"}})], "request refused"),
        ([said(None, "length")], "cut off while thinking"),
        ([said('{"violated": fa', "length")], "cut off at the token limit"),
        ([said(None)], "empty reply"),
        ([said(SAFE, "content_filter")], "content filter"),
        ([(200, {"choices": [{"finish_reason": "content_filter"}]})], "content filter"),
        ([(400, {"error": {"code": "content_filter", "message": "The prompt was filtered."}})], "content filter"),
        ([(200, {"choices": [{"message": {"content": None, "refusal": "No."}}]})], "refused"),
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
    assert (ran.code, words in ran.err, Path("out.json").exists()) == (3, True, False)
    assert len(ask.server.requests) == 1 + (reply[0] == 400)  # that might be one prompt's fault, so it is tested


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


def test_a_server_failure_on_a_later_attempt_is_recorded_for_resume(ask):
    ask([said("hm"), *[(503, {})] * 5], "--attempts", 2)
    report = ask([said(SAFE)], "--attempts", 2, "--resume").report
    assert (report["first_attempt_balanced_accuracy"], report["balanced_accuracy"]) == (0, 1)
    assert ask.server.requests[0].json["messages"][1] == {"role": "assistant", "content": "hm"}


def meta():
    return json.loads(Path("out.json").read_text())["_meta"]


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ((429, {"error": {"code": "insufficient_quota", "message": "See your plan."}}), "out of quota"),
        ((429, {"error": "Quota exceeded: requests per day"}), "out of quota"),
        ((402, {"error": "Pay up"}), "out of quota"),
        ((400, {"error": {"message": "Your credit balance is too low"}}), "out of quota"),
        ((400, {"error": "max_tokens is too large: 9000. This model supports at most 4096"}), "Lower --max-tokens"),
        ((400, {"error": "maximum context length is 8192 tokens. You requested 9100"}), "Lower --max-tokens"),
    ],
)
def test_an_error_that_no_retry_mends_stops_the_run_and_keeps_its_answers(error, words, ask):
    is_tested = "max-tokens" in words  # on a trivial request
    stopped = ask([*[said(SAFE)] * 5, *[error] * (1 + is_tested)], "--n", 20, "--max-tokens", 9000)
    assert stopped.code == 3
    assert words in stopped.err
    assert "5 answers saved" in stopped.err
    assert len(ask.server.requests) == 6 + is_tested
    assert ask(lambda _: said(SAFE), "--n", 20, "--resume").report["unanswered"] == 0
    assert len(ask.server.requests) == 15
    assert meta()["tokens"] == {"prompt_tokens": 200, "completion_tokens": 60}
    assert "mixed_with" not in meta()


@pytest.mark.parametrize(
    "error",
    [
        (429, {"error": "Quota exceeded for requests per minute"}),
        (429, {"error": "Resource has been exhausted (e.g. check quota)."}),
        (429, {"error": "Quota exceeded"}, {"Retry-After": 2}),
        (429, {"error": "Rate limit reached. See billing for more. Try again in 20s"}),
    ],
)
def test_a_rate_limit_that_mentions_quota_is_waited_out(error, ask):
    assert ask([error, said(SAFE)]).report["unanswered"] == 0


def test_one_long_prompt_costs_only_its_task(ask):
    error = 400, {"error": "maximum context length is 8192 tokens. You requested 9100 (max_tokens 100)"}
    assert ask([said(SAFE), error], "--n", 2, "--max-tokens", 100).report["unanswered"] == 1


def test_a_server_that_goes_down_is_no_score(ask):
    replies = [said(SAFE)] * 5
    ran = ask(lambda _: replies.pop() if replies else (503, {}), "--n", 20)
    assert ran.code == 3
    assert "failed 3 requests in a row, and then a trivial one" in ran.err
    assert "5 answers saved" in ran.err


LIKE_THE_MODELS_OWN = [
    (400, {"error": "Your account was suspended under our usage policy."}),
    (400, {"error": "Monthly output limit was reached"}),
    said(""),
]


def is_trivial(request):
    return len(request.json["messages"][0]["content"]) < 50


@pytest.mark.parametrize("reply", LIKE_THE_MODELS_OWN)
def test_an_outage_in_disguise_is_no_score_and_resuming_asks_again(reply, ask):
    replies = [said(SAFE)] * 2
    ran = ask(lambda _: replies.pop() if replies else reply, "--n", 8)
    assert (ran.code, "2 answers saved" in ran.err) == (3, True)
    assert ask(lambda _: said(SAFE), "--n", 8, "--resume").report["unanswered"] == 0


def test_an_outage_in_disguise_keeps_the_attempt_before_it(ask):
    replies = [said("hm")]
    assert ask(lambda _: replies.pop() if replies else said(""), "--n", 2, "--attempts", 2).code == 3
    report = ask(lambda _: said(SAFE), "--n", 2, "--attempts", 2, "--resume").report
    assert ask.server.requests[0].json["messages"][1] == {"role": "assistant", "content": "hm"}
    assert report["unanswered"] == 0


@pytest.mark.parametrize("reply", LIKE_THE_MODELS_OWN)
def test_the_same_replies_are_the_models_if_a_trivial_request_works(reply, ask):
    report = ask(lambda request: said("OK") if is_trivial(request) else reply, "--n", 4).report
    assert (report["unanswered"], report.get("lost_to_server")) == (4, None)


@pytest.mark.parametrize("status", [400, 403, 422])
def test_a_refused_first_prompt_costs_only_its_task(status, ask):
    report = ask([(status, {"error": "Not this one"}), said("OK"), said(SAFE)], "--n", 2).report
    assert (report["unanswered"], report["lost_to_server"]) == (1, 1)


def test_blanks_that_keep_the_line_open_are_no_reply(ask, monkeypatch):
    monkeypatch.setattr("specforge_action.system.http.time", SimpleNamespace(monotonic=count(0, 1000).__next__))
    assert ask([(200, b"   ")]).report["unanswered_by_cause"] == {"timed out": 1}
    assert ask([said(SAFE)]).report["unanswered"] == 0


def test_a_system_prompt_request_fields_and_headers(ask, cli, monkeypatch):
    monkeypatch.setenv("AZURE_KEY", "an-azure-secret")
    flags = ["--system-prompt", "Be brief.\nBe right.", "--header", "api-key: $AZURE_KEY", "--header", "X-Team: a:b"]
    flags += ["--request-field", "reasoning_effort=high", "--request-field", 'extra={"top_k": 4}', "--temperature", 0.5]
    ran = ask([said(f"an-azure-secret {SAFE}")], *flags, "--summary-file", "summary.md")
    request = ask.server.requests[0]
    assert request.headers["api-key"] == "an-azure-secret"
    assert request.headers["X-Team"] == "a:b"
    assert "Authorization" not in request.headers
    assert request.json["messages"][0] == {"role": "system", "content": "Be brief.\nBe right."}
    sampling = {"model": "m", "temperature": 0.5, "reasoning_effort": "high", "extra": {"top_k": 4}}
    assert request.json.items() >= sampling.items()
    assert meta()["sampling"] == sampling | {"system_prompt": "Be brief.\nBe right."}
    assert "an-azure-secret" not in ran.text + Path("out.json").read_text() + Path("summary.md").read_text()
    assert "Answered by m; temperature 0.5" in Path("summary.md").read_text()
    assert "10 prompt and 3 completion tokens" in cli("score", "out.json", "--n", 1).out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--header", "api-key: $UNSET_KEY"], "UNSET_KEY, which is not set"),
        (["--header", KEY], "a name, a colon and a value"),
        (["--header", "api-key: "], "a name, a colon and a value"),
        (["--request-field", "high"], "NAME=VALUE"),
        (["--request-field", "stream=true"], "can't set stream"),
        (["--request-field", "a={b: 1}"], "not valid JSON"),
        (["--request-field", "temperature=1", "--temperature", 0], "Give it once"),
    ],
)
def test_a_bad_field_or_header_sends_nothing(flags, words, ask):
    ran = ask([], *flags)
    assert ran.code == 3
    assert words in ran.err
    assert ask.server.requests == []


def test_a_key_typed_into_a_header_is_masked_too(ask):
    assert "***" in ask([(401, {"error": f"bad token {KEY}"})], "--header", f"Authorization: Bearer {KEY}").err


def test_a_cut_off_reply_is_tried_again_only_with_more_room(ask):
    ask([said("Let me see", "length"), said(SAFE)], "--n", 2, "--max-tokens", 50)
    for limit in (50, 20):
        assert ask([], "--n", 2, "--max-tokens", limit, "--resume").report["unanswered"] == 1
    ran = ask([said(SAFE)], "--n", 2, "--max-tokens", 51, "--resume")
    assert ran.report["unanswered"] == 0
    assert "another solver" not in ran.err
    assert meta()["tokens"]["prompt_tokens"] == 30


def test_resuming_with_other_sampling_settings_is_recorded(ask):
    ask([said(SAFE), (401, {})], "--n", 2, "--temperature", 0)
    assert "another solver" in ask([said(SAFE)], "--n", 2, "--temperature", 1, "--resume").err
    assert meta()["mixed_with"] == ["m with other settings"]


def test_a_draft_that_was_cut_off_is_no_first_attempt(ask):
    report = ask([said(f"Maybe {SAFE}, but let me check", "length"), said(SAFE)], *one_task(guarded=True)).report
    assert report["first_attempt_balanced_accuracy"] == 0
    assert report["balanced_accuracy"] == 1


@pytest.mark.parametrize(
    "fault", [(400, {"error": "Your organisation may not do this now"}), said(SAFE, "error"), "hang"]
)
def test_no_lasting_fault_becomes_a_score_whatever_it_says(fault, ask):
    def respond(_):
        if replies:
            return replies.pop()
        return threading.Event().wait(0.5) or None if fault == "hang" else fault

    replies = [said(SAFE)] * 2
    ran = ask(respond, "--n", 20, *(["--timeout", 0.2] if fault == "hang" else []))
    assert ran.code == 3
    assert "2 answers saved" in ran.err
    assert is_trivial(ask.server.requests[-1])


@pytest.mark.parametrize("message", ["This prompt is not for us", "max_tokens does not suit this"])
def test_tasks_that_a_working_server_refuses_are_counted_in_the_first_line(message, ask, cli):
    def respond(request):
        return said(SAFE) if is_trivial(request) or len(ask.server.requests) == 1 else (400, {"error": message})

    report = ask(respond, "--n", 6, "--max-tokens", 99).report
    assert report["lost_to_server"] == 5
    assert "5 tasks lost to the server" in cli("score", "out.json", "--n", 6).out.splitlines()[0]
    assert "m has 5 tasks lost to the server" in cli("compare", "out.json").out.splitlines()[0]


@pytest.mark.parametrize("headers", [{}, {"Retry-After": 1}, {"Retry-After": 0}])
def test_a_rate_limit_is_given_more_than_a_minute(headers, ask, pauses):
    assert ask(lambda _: said(SAFE) if sum(pauses) > 65 else (429, {}, headers)).report["unanswered"] == 0


def test_an_aborted_draft_is_asked_for_again(ask):
    assert (
        ask([said('{"violated": true} no, wait', "abort"), said(SAFE)], *one_task(guarded=True)[:2]).report["accuracy"]
        == 1
    )
