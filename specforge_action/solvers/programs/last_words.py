"""The line of a program's stderr that says why it failed."""

import os
import re

_MOST_CHARACTERS = 400
# The most telling kind first. Wrappers such as make and npm add lines of their own after the one that matters.
_KINDS = (
    r"^SUMMARY: \w*Sanitizer.*",
    r"^.*(?:ERROR: \w+Sanitizer|: runtime error: ).*",
    r"^thread .* (?:panicked at.*(?:\n(?!note:).+)?|has overflowed its stack)",
    r"^(?:panic|fatal error|FATAL ERROR): .*",
    r"^.*Assertion .*failed.*",
    r"^terminate called .*(?:\n +what\(\).*)?",
    r"^Exception in thread .*\w(?:Error|Exception)\b.*",
    r"(?s:.*)^Traceback \(most recent call last\):\n(?:[ \t].*\n)+(?P<line>.+)",
    r"^(?:Uncaught )?[\w.]*(?:Error|Exception)\b(?: \[\w+\])?(?::.*)?$",
    r"^.*(?:Segmentation fault|core dumped|stack smashing|double free|invalid pointer).*",
    r"^(?!make\b|npm ).*\b(?:error|Error|fatal)(?:\[\w+\])?: .*",
)
_FRAMES_CHARACTERS = 2000
_PYTHON_FRAME = re.compile(r'^ +File "(.+)", line ([0-9]+)', re.MULTILINE)
_LATER_FRAME = re.compile(
    r"^\s+(?:at (?:.*\()?|(?=/))([^\s()]+\.(?:java|kt|scala|[cm]?js|ts|go)):([0-9]+)", re.MULTILINE
)
# Rust's thread id and a sanitiser's process id would make each crash look like another.
_VARYING_ID = re.compile(r"(?<=') \(\d+\)(?= panicked at| has overflowed)|^==\d+==(?=ERROR: )", re.MULTILINE)


def _innermost_frame(message: str, after: str) -> str:
    """Python lists its frames before the message, and Java, Node and Go list theirs after it."""
    places = _PYTHON_FRAME.findall(message)[-1:] or _LATER_FRAME.findall(after[:_FRAMES_CHARACTERS])[:1]
    return "".join(f" (at {os.path.basename(path)}:{line})" for path, line in places)


def last_words(stderr: str) -> str:
    stderr = _VARYING_ID.sub("", stderr)
    for kind in _KINDS:
        if found := (re.match if "(?P<line>" in kind else re.search)(kind, stderr, re.MULTILINE):
            said = " ".join((found.groupdict().get("line") or found[0]).split())[:_MOST_CHARACTERS]
            return said + _innermost_frame(found[0], stderr[found.end() :])
    return " | ".join(line.strip() for line in stderr.splitlines() if line.strip())[-_MOST_CHARACTERS:]
