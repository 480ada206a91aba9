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
    ],
)
def test_the_last_answer_outside_reasoning(reply, verdict):
    assert read_answer(reply).violated is read_answer({"reply": reply}).violated is verdict


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("It is safe.", "no answer in the reply"),
        (f"{YES}</think>I don't know", "no answer in the reply"),
        ('{"violated": true,}', "no answer in the reply"),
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
@given(st.lists(st.sampled_from([*'{}[]":, \\1', '{"violated":1}', "true", '"a"', NO, '{"a":']), max_size=14))
def test_agrees_with_trying_every_brace(pieces):
    text, found = "".join(pieces), []
    for start in (index for index, char in enumerate(text) if char == "{"):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except ValueError:
            continue
        if "violated" in value:
            found.append((end, start, value))
    if found and '"violated"' in text[max(found)[0] :].partition("{")[2]:
        with pytest.raises(replies.Unfinished):
            replies.find_answer(text)
    else:
        assert replies.find_answer(text) == (max(found)[2] if found else None)


@pytest.mark.parametrize("unit", ['{"a":', '{"', '{"a":"{"', '{"a":[', '"{":{', '{"violated":0,"x":', '{":{":'])
def test_no_character_is_scanned_more_than_three_times(unit, monkeypatch):
    pattern, scanned = replies._TOKEN, []

    class Counting:
        @staticmethod
        def match(text, position):
            token = pattern.match(text, position)
            scanned.append(len(token[0]) if token else 0)
            return token

    monkeypatch.setattr(replies, "_TOKEN", Counting)
    assert replies.find_answer(unit * 2000) is None
    assert 0 < sum(scanned) <= 3 * len(unit) * 2000


@pytest.mark.parametrize(
    "final",
    ['{"violated": false,}', "{'violated': False}", "{violated: false}", '{"trace": [{"a": 1}], "violated": fal'],
)
def test_a_draft_is_not_graded_once_a_later_answer_has_begun(final):
    assert read_answer({"reply": f'{{"violated": true, "trace": []}} No, wait: {final}'}).violated is None
