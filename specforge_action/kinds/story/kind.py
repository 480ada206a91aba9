"""Stories as a kind of task. Whatever is about the machine alone is left to that kind."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..answer import Answer, Entry
from ..checked import Checked
from ..key import Key
from ..machine.describe import explain_rules
from ..machine.formats.prompt import verdict_form
from ..machine.kind import MACHINE
from ..machine.model import Spec
from ..machine.steps import drawable
from ..protocol import Description, Kind, Reducer, Size
from ..uses import Use
from .describe import explain_reference, explain_text
from .evidence.answers import check_machine
from .mistakes import with_something_left_out, wrong_completions
from .model import Question
from .prompt import story_prompt

if TYPE_CHECKING:
    from ..rows import RowReader
    from ..translation import Language, Translation

# The other uses would show the machine, which the text is meant to stand for.
_USES_OF_A_TEXT = frozenset({Use.JSON, Use.PROMPT, Use.ROW, Use.PACK, Use.AUDIT})


class StoryKind(Kind[Question]):
    def uses(self, model: Question) -> Collection[Use]:
        if model.story.ask == "complete":  # a machine with a hole has nothing to measure
            return _USES_OF_A_TEXT - {Use.AUDIT}
        return MACHINE.uses(model.machine) if model.story.is_plain else _USES_OF_A_TEXT

    def misfit(self, model: Question) -> str:
        return f"has view {model.story.view} and ask {model.story.ask}, but this needs view table and ask verdict"

    def ask(self, model: Question) -> str:
        return model.story.ask

    def traits(self, model: Question) -> Mapping[str, str]:
        return {"view": model.story.view, "ask": model.story.ask}

    def identity(self, model: Question) -> tuple[Spec, str]:
        return MACHINE.identity(model.machine)

    def without_notes(self, shared: Spec) -> Spec:
        return MACHINE.without_notes(shared)

    def reader(self) -> "RowReader":
        from .rows import StoryReader

        return StoryReader()

    def check(self, model: Question, answer: Answer, require_proofs: bool) -> Checked | None:
        story, machine = model
        if not story.wants_machine:
            return MACHINE.check(machine, answer, require_proofs)
        if answer.spec is None:
            return None
        return drawable(machine, check_machine(model, answer.spec), "spec")

    def counterexample(self, model: Question, key: Key) -> Checked | None:
        return MACHINE.counterexample(model.machine, key)

    def describe_violation(self, model: Question, key: Key) -> str:
        return MACHINE.describe_violation(model.machine, key)

    def explain(self, model: Question, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        story, machine = model
        if story.view != "table" or story.ask == "complete":
            yield from explain_text(story.text)
        if story.ask == "model":
            yield from ("As a machine:", *explain_rules(machine), "The task is to write this machine.")
        elif story.ask == "complete":
            yield "The task is to write the missing rules."
        else:
            yield from () if story.view == "table" else ["As a machine:"]
            yield from MACHINE.explain(machine, key, draw)
        if key.reference:
            yield from explain_reference("repair" if story.ask == "repair" else "completion", machine, key.reference)

    def size(self, model: Question) -> Size:
        return MACHINE.size(model.machine)

    def is_tiny(self, model: Question, key: Key) -> bool:
        return MACHINE.is_tiny(model.machine, key)

    def blind_row(self, model: Question) -> dict[str, Any]:
        story = model.story
        table = MACHINE.blind_row(model.machine) if story.view == "table" else {}
        if table and story.ask == "complete":  # a repair's has runs that aren't stated
            table["keep"] = story.keep
        return {"ask": story.ask, "view": story.view, "text": story.text, **table}

    def row(self, model: Question, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        """Its evidence is in its `answer`."""
        plain = MACHINE.row(model.machine, key._replace(evidence=key.evidence._replace(is_in_row=False)), meta)
        told = {name: value for name, value in model.story._asdict().items() if value}
        return plain | told | {"answer": self.reference_answer(model, key, with_proof=True)}

    def states_to_search(self, key: Key) -> int:
        return MACHINE.states_to_search(key)

    def reference_answer(self, model: Question, key: Key, with_proof: bool) -> Entry:
        if model.story.wants_machine:
            return {"spec": key.reference or model.machine.spec}
        return MACHINE.reference_answer(model.machine, key, with_proof)

    def translate(self, model: Question, language: "Language", name: str) -> "Translation":
        return MACHINE.translate(model.machine, language, name)

    def prompt(self, model: Question, require_proofs: bool) -> str:
        return story_prompt(model.story, verdict_form(model.machine, require_proofs))

    def search(self, model: Question, timeout: float | None, with_proof: bool) -> Entry:
        return MACHINE.search(model.machine, timeout, with_proof)

    def structure(self, model: Question) -> str:
        return MACHINE.structure(model.machine)

    def core(self, model: Question) -> str | None:
        from .core import core_name

        return None if model.story.ask == "complete" else core_name(model.machine)

    def mistakes(self, model: Question, key: Key, reference: Entry) -> Iterator[Entry]:
        if not model.story.wants_machine:
            return MACHINE.mistakes(model.machine, key, reference)
        if model.story.ask == "complete":
            return ({"spec": spec} for spec in wrong_completions(model, reference["spec"]))
        return ({"spec": spec} for spec in (model.machine.spec, *with_something_left_out(reference["spec"])))

    def reducer(self, model: Question, key: Key) -> tuple[Kind[Any], Any, Reducer[Any, Any]]:
        """A smaller machine has no text."""
        return MACHINE.reducer(model.machine, key)

    def likeness(self, model: Question) -> Hashable:
        return MACHINE.likeness(model.machine)

    def describe(self, model: Question, key: Key) -> Description:
        return MACHINE.describe(model.machine, key)

    def task_file(self, model: Question, row: Callable[[], dict[str, Any]], path: str) -> bytes:
        return MACHINE.task_file(model.machine, row, path)


STORY = StoryKind()
