"""A policy and its intent as a prompt. As in any prompt, no example is valid JSON, so that echoing it earns nothing."""

from ...basics.limits import INT_BOUND
from ..machine.formats.prompt import CLOSING, describe_machine
from .model import Refinement

_QUESTION = f"""\
Decide whether the policy below allows a run of events that its intent forbids. A policy that allows less is safe.

Each is a state machine with its own fields. They share only the names of events, which label their rules. In each \
step, any one rule whose conditions all hold is taken, and all its updates happen at once. Other fields keep their \
values. No step may take an integer outside -{INT_BOUND}..{INT_BOUND}. A machine allows a run if some path from its \
initial state has just those events."""
_HOW_TO_READ = {
    "code": " Each `yield` is an event.",
    "prose": ' Names are the notes\' own words, without "the" and "\'s", joined by underscores; they are listed too.',
}
_LEAK = """\
End your reply with one JSON object. If the policy allows a run that the intent doesn't:
{"violated": true, "trace": [<first event's name>, <second event's name>, ...]}
The trace lists that run's events from the start, each in double quotes."""
_SAFE = 'If there is no such run, the object has only the key "violated", with the value false.'
_PROVED_SAFE = """\
If there is no such run, prove it:
{"violated": false, "proof": {"pairs": [{"policy": <state>, "intent": [<state>, ...]}, ...]}}
A state is {<field>: <value>, ...} with every field of its machine. List each state that the policy can reach, with \
all the states that the intent can be in after the same events. A state of the policy may need several pairs."""


def policy_prompt(model: Refinement, require_proofs: bool) -> str:
    text = f"```python\n{model.text}\n```" if model.view == "code" else model.text
    tables = [describe_machine(model.intent, "The intent"), describe_machine(model.policy, "The policy")]
    opening = _QUESTION + _HOW_TO_READ.get(model.view, "")
    given = [text] if text else tables
    return "\n\n".join([opening, "---", *given, "---", _LEAK, _PROVED_SAFE if require_proofs else _SAFE, CLOSING])
