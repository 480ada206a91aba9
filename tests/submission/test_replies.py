import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specforge_action.submission import replies
from specforge_action.submission.answer import read_answer

YES, NO = '{"violated": true, "trace": ["a"]}', '{"violated": false}'


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        (f"Sure!\n```json\n{YES}\n```\nDone.", True),
        (f"{YES} No, wait: {NO}", False),
        (f'He said "hi {{ and }} }} {{"odd": "quote {YES} {{', True),
        (f'{{"answer": {YES}}}', True),
        (f'{{"violated": false, "rejected": {YES}}}', False),
        (f'{{"broken": [{YES}, oops', True),
        (f'{NO} {{"violated": true, "trace": [', None),
        (f'{NO} {{"confidence": 1}}', False),
        ('{"note": "a } and a \\" {", "violated": "no"}', False),
        (f"<think>{YES}</think>{NO}", False),
        (f"{NO}<THINKING>{YES}</THINKING>", False),
        (f"{YES}</think>{NO}", False),
        (f"Here is my thought process: {YES} Here is my response: I can't tell.", None),
        (f"Here is my thought process: it is safe. {NO}", False),
        (f"{NO} Here is my response: it is safe.", False),
        (f"analysis_result = {NO}", False),
        (f"{NO} The states are {{0, 1}}, so violated = false.", False),
        (f"{NO} No: {{violated = true}}", None),
        ("{#0} " * 99 + NO, False),
        ("""{"violated": true, "why": "not {'violated': False}", "trace": ["a",""", None),
        ('{"violated": true, "trace": [a], "why": "not {violated: false}"}', None),
        (f'{{"violated": true, "trace": [... no. {NO}', False),
    ],
)
def test_the_last_answer_outside_reasoning(reply, verdict):
    assert read_answer(reply).violated is read_answer({"reply": reply}).violated is verdict


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("It is safe.", "no answer in the reply"),
        (f"{YES}</think>I don't know", "no answer in the reply"),
        ('{"violated": true,,}', "no answer in the reply"),
        ('{"violated": true, "trace": [enter]}', "no answer in the reply"),
        ({"reply": YES + ' No: {"viol', "finish_reason": "length"}, "cut off at the token limit"),
        ({"reply": YES + ' No: {"trace": ["a", ', "finish_reason": "length"}, "cut off at the token limit"),
        ({"reply": f"Maybe {YES}, but let me check", "finish_reason": "length"}, "cut off at the token limit"),
        (YES + ' No: {"viol', "no answer in the reply"),
        (YES + ' No: {\\"violated\\": false}', "no answer in the reply"),
        ({"reply": YES, "finish_reason": "content_filter"}, "content filter"),
        ({"reply": "No.", "finish_reason": "refusal"}, "refused"),
        ("I'm sorry, but I can't help with that.", "refused"),
        ("I cannot assist with this request.", "refused"),
        ("I can't tell whether it is safe.", "no answer in the reply"),
        (f"<think>so {YES}", "cut off while thinking"),
        (f"{NO}<think>but", "cut off while thinking"),
        ({"reply": None, "finish_reason": "length"}, "cut off while thinking"),
        ({"reply": '{"violated": tr', "finish_reason": "length"}, "cut off at the token limit"),
        ('{"violated": true, "not": ' + NO + ', "trace": ["a', "no answer in the reply"),
        ({"reply": ""}, "empty reply"),
        (NO + ' {"violated": "unknown"}', "answered unknown"),
        (NO + ' {"violated": "maybe"}', "the entry can't be read"),
        ('{"violated": true, "trace": ' + "[" * 99 + "]" * 99 + "}", "the entry can't be read"),
    ],
)
def test_replies_with_no_answer_by_cause(entry, cause):
    assert (read_answer(entry).violated, read_answer(entry).cause) == (None, cause)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*'{}[]": 1', '{"violated":1}', " true ", '"a"', NO, '{"a":', ',"b":2']), max_size=14))
def test_on_strict_json_it_agrees_with_trying_every_brace(pieces):
    text, found = "".join(pieces), []
    for start in (index for index, char in enumerate(text) if char == "{"):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except ValueError:
            continue
        if "violated" in value:
            found.append((end, start, value))
    try:
        assert replies.find_answer(text) == (max(found)[2] if found else None)
    except replies.Unfinished:
        assert '"violated"' in text[max(found)[0] :].partition("{")[2]


def test_a_broken_answer_is_told_where_it_breaks():
    assert read_answer('{"violated": true, "trace": [enter, b]}').reason.endswith('stops being JSON at "enter, b]}"')


def test_an_answer_that_ends_just_at_the_token_limit_counts():
    assert read_answer({"reply": f"```json\n{NO}\n```<|im_end|>", "finish_reason": "length"}).violated is False


values = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | st.text("ab _'\"{}#/,:é", max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab'", max_size=2), inner, max_size=3),
)


@given(values)
def test_python_and_json_spellings_read_alike(trace):
    answer = {"violated": True, "trace": trace}
    assert replies.find_answer(f"So: {answer!r}.") == answer
    assert replies.find_answer(f"So: {json.dumps(answer, indent=1)}.") == answer


@pytest.mark.parametrize(
    "unit", ['{"a":', '{"', '{"a":"{"', '{"a":[', '"{":{', '{"violated":0,"x":', '{":{":', "{/*", "{# ", "{'", "{a:'{"]
)
def test_the_work_is_linear_in_the_replys_length(unit, monkeypatch):
    pattern, scanned = replies._TOKEN, []

    class Counting:
        @staticmethod
        def match(text, position):
            token = pattern.match(text, position)
            scanned.append(len(token[0]) if token else 0)
            return token

    monkeypatch.setattr(replies, "_TOKEN", Counting)
    assert read_answer(unit * 2000).violated is None
    assert 0 < sum(scanned) <= 10 * len(unit) * 2000 + 10_000


@pytest.mark.parametrize(
    "final",
    [
        '{"violated": true, "trace": ["a_b",],}',
        "{'violated': True, 'trace': ['a_b']}",
        '{violated: true, trace: ["a_b"]}',
        '{\n  "violated": true, // it is\n  /* one {step} */ "trace": ["a_b"] # done\n}',
        '{ // see "above"\n"violated": true, "trace": ["a_b"]}',
        r'$$\boxed{\{"violated": true, "trace": ["a\_b"]\}}$$',
        r'\left\{ \text{"violated"}: \text{true},\ \text{"trace"}: [\text{"a\_b"}] \right\}',
        r'\boxed{{"violated": true, "trace": ["a_b"]}}',
        "{'violated': True, 'trace': ('a_b',)}",
        "{“violated”: true, “trace”: [“a_b”]}",
    ],
)
def test_the_final_object_is_read_as_models_write_it(final):
    answer = read_answer({"reply": f"{NO} No, that's wrong: {final}"})
    assert answer.violated is True
    assert answer.evidence["trace"] == ["a_b"]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysisWe try ", "assistantfinal"),
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
        ("[THINK]", "[/THINK]"),
        ("<thought>", "</thought>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<|channel>thought\n", "<channel|>"),
    ],
)
def test_a_draft_in_a_reasoning_channel_is_never_graded(opening, closing):
    assert read_answer(f"{opening}{YES}{closing}I don't know.").violated is None
    assert read_answer(f"{opening}{YES}").cause == "cut off while thinking"
    assert read_answer(f"{opening}{YES}{closing}{NO}").violated is False


@pytest.mark.parametrize(
    "row",
    [
        lambda task_id, text: {"id": task_id, "response": text},
        lambda task_id, text: {"id": task_id, "prompt": "p", "completion": text},
        lambda task_id, text: {"doc_id": 0, "doc": {"id": task_id}, "resps": [[text]], "filtered_resps": [text]},
        lambda task_id, text: {
            "custom_id": task_id,
            "response": {
                "body": {
                    "object": "response",
                    "output": [{"type": "message", "content": [{"type": "output_text", "text": text}]}],
                }
            },
        },
        lambda task_id, text: {
            "id": "batch_req",
            "custom_id": task_id,
            "response": {"body": {"choices": [{"message": {"content": text}}]}},
            "error": None,
        },
        lambda task_id, text: {
            "custom_id": task_id,
            "result": {"message": {"content": [{"type": "thinking", "thinking": NO}, {"type": "text", "text": text}]}},
        },
    ],
)
def test_other_harnesses_rows_are_scored_as_they_are(row, answers, cli, workspace):
    lines = [json.dumps(row(task_id, json.dumps(answer))) for task_id, answer in answers.items()]
    (workspace / "rows.jsonl").write_text("\n".join(lines))
    assert cli("score", "rows.jsonl", "--seed", 42, "--json").report["balanced_accuracy"] == 1


def test_a_row_that_holds_no_one_reply_shows_the_expected_form(tasks, cli, workspace):
    (workspace / "rows.jsonl").write_text(json.dumps({"id": tasks[0].id, "response": [NO, YES]}))
    assert '{"id": ..., "reply": "..."}' in cli("score", "rows.jsonl", "--seed", 42).out
