"""A story as a prompt. As in any prompt, no example is valid JSON, so that echoing it earns nothing."""

from collections.abc import Sequence

from ...basics.limits import INT_BOUND
from .model import Story

QUESTIONS = {
    "verdict": "Decide whether the system below can reach a bad state.",
    "model": "Write the system below as a state machine. Model it as it is described, even if it has a bug.",
    "repair": "The system below can reach a bad state. Repair it, and give the whole repaired state machine.",
    "complete": "The rules of one part of the system below are missing. Write them, and give the whole state machine.",
}
SEMANTICS = f"""\
It is a state machine. Each rule is labelled with the name of an event. In each step, any one rule whose \
conditions all hold is taken, and all its updates happen at once. Other fields keep their values. No step may take an \
integer outside -{INT_BOUND}..{INT_BOUND}."""
_HOW_TO_READ = {
    "table": "",
    "code": " Each `yield` is an event, and `is_bad` says which states are bad.",
    "prose": " A bad state is one that the note says must not occur. Each part has a field that holds its stage. Names "
    'are the note\'s own words, without "the" and "\'s", joined by underscores; they are listed after the note.',
    "terse": ' Each part has a field that holds its stage. Names are the ticket\'s own words, without "the" and "\'s", '
    "joined by underscores; they are listed after the ticket. Where the ticket is vague, write its likeliest meaning.",
}
MACHINE_FORM = """\
End your reply with one JSON object, in this form:
{"spec": {"fields": [<field's name>, ...], "initial": {<field>: <value>, ...}, "transitions": [<rule>, ...]}}
A rule is {"label": <event>, "when": {<field>: <value>, ...}, "set": {<field>: <update>, ...}}. Names and named values \
are in double quotes. "when" can only test that fields equal values; for "or", write several rules with one label. An \
update is a value, {"incr": <n>} or {"decr": <n>}."""
GIVEN_FIELDS = " Use just the given fields. The property needn't be written."
_CREDIT = {
    "model": """\
The machine is right if it has the same initial state and, in every reachable state, allows the same events with the \
same results. The order of rules, rules that never fire and redundant conditions don't matter.""",
    "repair": """\
Any repair is right if all this holds:
- No bad state can be reached, nor any that must stay impossible.
- The fields, the initial state and the property stay as they are.
- It is within the limit on edits. Adding, removing or changing one condition or one update of a rule is one edit, so \
moving one is two. A second rule for an event costs its differences from the first.
- Every rule updates the watched fields just as its event did before. A new event leaves them alone.
- The listed runs stay possible. More are checked: for each event, the steps of one shortest way to it that doesn't \
rely on the fault must stay possible, in some order.
- It never gets stuck: from every reachable state, every event can still happen sooner or later.""",
    "complete": """\
Any completion is right if all this holds:
- No bad state can be reached. If any states are listed as having to stay impossible, nor can those.
- The fields, the initial state and the other parts' rules stay as they are.
- Each of the part's events has at least one rule, and there is no other new event. Each such rule has all that its \
outline has. It may add conditions on the fields that the part may read, and updates of those that it may write.
- No part ever gets stuck: from every reachable state, every event can still happen sooner or later.""",
}


def story_prompt(story: Story, verdict_form: Sequence[str]) -> str:
    text = f"```python\n{story.text}\n```" if story.view == "code" else story.text
    form = verdict_form if story.ask == "verdict" else [_CREDIT[story.ask], MACHINE_FORM + GIVEN_FIELDS]
    return "\n\n".join([QUESTIONS[story.ask], SEMANTICS + _HOW_TO_READ[story.view], "---", text, "---", *form])
