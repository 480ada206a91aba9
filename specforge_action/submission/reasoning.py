"""Takes the reasoning out of a reply, in the ways that open models mark it."""

import re

_NAMES = r"(?:\w{1,12}:)?(?:think|thinking|thought|reasoning|scratchpad)"
_OPENS = (
    rf"<{_NAMES}>|\[think\]|◁think▷|<\|(?:begin_of_thought|start_thinking|inner_prefix)\|>|<\|channel>thought"
    r"|<\|channel\|>\s*(?:analysis|commentary)"
    # Where a server drops the special tokens, only these words are left.
    r"|\A\s*(?-i:analysis(?=[A-Z]))"
)
_CLOSES = (
    rf"</{_NAMES}>|\[/think\]|◁/think▷|<\|(?:end_of_thought|end_thinking|inner_suffix)\|>|<channel\|>"
    r"|<\|channel\|>\s*final|assistantfinal|\[BEGIN FINAL RESPONSE\]"
)
_MARK = re.compile(f"({_OPENS})|{_CLOSES}", re.IGNORECASE)
_TURN_ENDS = re.compile(r"<\|(?!message\|>)|<｜|<end_of_turn>|\[/INST\]")  # noqa: RUF001
_PROMPT_END = 200  # characters, which leaves room for a few words that the reasoning is made to start with
_IN_WORDS = ("Here is my thought process:", "Here is my response:")  # plain English, so only the pair is a mark


def opens_reasoning(prompt: object) -> bool:
    """Many chat templates end the prompt with the opening mark, so a reply that is cut off has no mark at all."""
    if isinstance(prompt, list | tuple) and prompt and isinstance(prompt[-1], dict):
        prompt = prompt[-1].get("content") if prompt[-1].get("role") == "assistant" else None
    end = prompt[-_PROMPT_END:] if isinstance(prompt, str) else ""
    last = next(reversed(list(_MARK.finditer(end))), None)
    if not last or not last[1]:
        return False
    before, after = end[: last.start()], end[last.end() :]
    is_in_a_sentence = before.endswith(" ") and after.strip()
    return not is_in_a_sentence and not _TURN_ENDS.search(after)


def outside_reasoning(reply: str, starts_inside: bool = False) -> str | None:
    """The reply with a NUL for each reasoning block, or None if it ends inside one."""
    if reply.lstrip().startswith(_IN_WORDS[0]):
        reply = reply.split(_IN_WORDS[1], 1)[-1]
    kept: list[str] = []
    position, thinking = 0, starts_inside
    for mark in _MARK.finditer(reply):
        if not mark[1]:
            if not thinking:  # the chat template held the opening mark, so all of it was reasoning
                kept.clear()
            position, thinking = mark.end(), False
        elif not thinking:
            kept.append(reply[position : mark.start()])
            thinking = True
    return None if thinking else "\0".join([*kept, reply[position:]])
