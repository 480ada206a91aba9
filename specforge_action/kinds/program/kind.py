"""Concurrent programs as a kind of task. Every task file is offered to it, so the rest is imported when it is used."""

import json
import os
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from typing import Any

from ...basics.text import count
from ..answer import Answer, Entry
from ..checked import Checked
from ..key import Key
from ..protocol import Description, Kind, Reducer, Size
from ..rows import RowReader
from ..translation import Language, Translation
from ..uses import Use
from .files import with_row
from .posed import LANGUAGES, SUFFIXES, Posed
from .rows import PROGRAM_KEY, ProgramReader

_ADVICE = {
    "false_positive": "The reason says where its trace leaves the program. Check how the solver reads that statement.",
    "false_negative_unreplayed": "Each step, value and message in a trace must be one that the program gives.",
    "unproved": "A program has no form of proof. Leave `require-proofs` off for programs.",
}
_MISPRINTED = "the trace is wrong"
_TINY_STATES = 2000


class ProgramKind(Kind[Posed]):
    advice = _ADVICE
    parts = "lines"

    def uses(self, model: Posed) -> Collection[Use]:
        return {*SUFFIXES, Use.SHRINK, Use.ROW}

    def misfit(self, model: Posed) -> str:
        return "is a concurrent program, but this needs a state machine"

    def identity(self, model: Posed) -> tuple[Any, str]:
        return self.blind_row(model), "safety"

    def shown_in(self, model: Posed, suffix: str) -> Posed:
        return model._replace(language=LANGUAGES.get(suffix, model.language))

    def reader(self) -> RowReader:
        return ProgramReader()

    def check(self, model: Posed, answer: Answer, require_proofs: bool) -> Checked | None:
        from .describe import checked_trace

        if answer.violated and answer.cause:
            return Checked("wrong", _MISPRINTED, f"{_MISPRINTED}: {answer.reason}", "trace")
        if answer.violated:
            return checked_trace(model, answer.evidence.get("trace"))
        if answer.violated is False and (require_proofs or answer.has_proof):
            return Checked(
                "wrong" if answer.has_proof else "missing", "no proof", "a program has no form of proof", "proof"
            )
        return None

    def features(self, model: Posed) -> Collection[str]:
        from .evidence.features import features_of

        return features_of(model.program)

    def counterexample(self, model: Posed, key: Key) -> Checked | None:
        from .describe import checked_trace

        return checked_trace(model, key.evidence) if key.violated else None

    def describe_violation(self, model: Posed, key: Key) -> str:
        from .describe import violation

        return violation(model, key)

    def explain(self, model: Posed, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        from .describe import how_to_check, lines_of, violation

        yield from (f"{number:>4} | {line}" for number, line in enumerate(lines_of(model), 1))
        yield how_to_check(model)
        yield (
            f"It is violated: {violation(model, key)}."
            if key.violated
            else f"It is safe, in all {key.states:,} states."
        )
        if counterexample := self.counterexample(model, key):
            yield from draw(counterexample)

    def size(self, model: Posed) -> Size:
        from .describe import lines_of
        from .model import walk

        lines = count(len(lines_of(model)), "line")
        processes = count(sum(each.copies for each in model.program.processes), "process", "processes")
        return Size(len(walk(model.program)), lines, f"{lines} and {processes}")

    def is_tiny(self, model: Posed, key: Key) -> bool:
        return (key.states or 0) <= _TINY_STATES

    def blind_row(self, model: Posed) -> dict[str, Any]:
        from .writer import to_data

        return {PROGRAM_KEY: to_data(model.program)}

    def row(self, model: Posed, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        label = {"violated": key.violated, "reachable_states": key.states, "counterexample_length": key.steps}
        return {**self.blind_row(model), **label, **meta}

    def reference_answer(self, model: Posed, key: Key, with_proof: bool) -> Entry:
        return {"violated": True, "trace": key.evidence} if key.violated else {"violated": False}

    def translate(self, model: Posed, language: Language, name: str) -> Translation:
        from .describe import how_to_check
        from .formats.translations import translate

        advice = how_to_check(model._replace(language=language.use))
        return translate(model.program, language.use, name)._replace(names=lambda: {"how_to_check": advice})

    def reducer(self, model: Posed, key: Key) -> tuple[Kind[Any], Posed, Reducer[Any, Any]]:
        from .reduce.reducer import ProgramReducer

        return self, model, ProgramReducer(model.language)

    def likeness(self, model: Posed) -> Hashable:
        return frozenset(self.features(model))

    def describe(self, model: Posed, key: Key) -> Description:
        from .describe import describe

        return describe(model, key)

    def file_suffix(self, model: Posed) -> str:
        return SUFFIXES[model.language]

    def task_file(self, model: Posed, row: Callable[[], dict[str, Any]], path: str) -> bytes:
        values = {key: value for key, value in row().items() if value is not None}
        stem, suffix = os.path.splitext(os.path.basename(path))
        if not (language := LANGUAGES.get(suffix.lower())):
            return (json.dumps(values) + "\n").encode()
        text = self.translate(model, Language(language), stem).files[suffix.lower()].decode()
        return with_row(text, language, {key: values[key] for key in ("shape", "violated", PROGRAM_KEY)}).encode()

    def companions(self, model: Posed, path: str) -> Mapping[str, bytes]:
        if not path.lower().endswith(SUFFIXES[Use.TLA]):
            return {}
        return {".cfg": self.translate(model, Language(Use.TLA), "Model").files[".cfg"]}


PROGRAM = ProgramKind()
