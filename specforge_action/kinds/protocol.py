"""What a kind of task provides. A model holds no label, so it may be given to a solver; the label is in a `Key`."""

import json
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .answer import Answer, Entry
from .checked import Checked
from .key import Key
from .remarks import Origin, Remark
from .uses import Use

if TYPE_CHECKING:
    from .rows import RowReader
    from .translation import Language, Translation

Model = TypeVar("Model")
Draft = TypeVar("Draft")


class Size(NamedTuple):
    rank: int  # to order tasks by
    brief: str
    full: str


class Node(NamedTuple):
    lines: Sequence[str]
    is_start: bool
    is_bad: bool


class Edge(NamedTuple):
    source: int
    label: str
    target: int
    is_marked: bool


class Description(NamedTuple):
    """A small task, for a reader."""

    lines: Sequence[str]
    right_answer: str
    nodes: Sequence[Node] = ()  # of a state diagram
    edges: Sequence[Edge] = ()
    suspect: str = ""  # what is still unusual about it, after shrinking
    needs: Sequence[str] = ()  # other files that must be kept with it


class Variation(Generic[Draft]):
    def __init__(self, draft: Draft, sentence: str) -> None:
        """The sentence is reported if the solver is right on the draft."""
        self.draft, self.sentence = draft, sentence


class Reducer(Generic[Model, Draft]):
    """For shrinking one task. A draft is a candidate that may not be a valid model, and is cheap to measure."""

    edits: Sequence[Callable[[Model, Key], Iterator[Draft]]]  # each gives candidates, boldest first
    shortcuts: Sequence[Callable[[Model, Key], Iterator[Draft]]] = ()  # edits that may shorten only the counterexample
    # To learn what a failure needs. Of each function's, only the first on which the solver is right is reported.
    variations: Sequence[Callable[[Model, Key], Iterator[Variation[Draft]]]] = ()

    def final_touches(self, model: Model, key: Key) -> Iterator[Draft]:
        """Only the first that works is taken, so these need not be smaller."""
        return iter(())

    def draft_of(self, model: Model) -> Draft:
        raise NotImplementedError

    def size(self, draft: Draft) -> tuple[int, ...]:
        """What every accepted edit must lower, so that shrinking ends."""
        raise NotImplementedError

    def content_hash(self, draft: Draft) -> str:
        raise NotImplementedError

    def label(self, draft: Draft, parent: Model, key: Key) -> tuple[Model, Key] | None:
        """On evidence, or else with a key whose basis is "none". None if it is of no use."""
        raise NotImplementedError


class Kind(Generic[Model]):
    """Each group of methods after the first two is called only if `uses` has the use that it names."""

    advice: Mapping[str, str] = {}  # by outcome, where the usual advice doesn't fit
    parts = "rules"  # what a description lists
    is_settled_by_answers = False  # whether a task may come without a checked label
    is_users_design = False  # then a task may change while its row and its answer stay the same
    has_evidence = True  # whether any answer can be checked

    # What it is

    def uses(self, model: Model) -> Collection[Use]:
        raise NotImplementedError

    def misfit(self, model: Model) -> str:
        """Ends the sentence "task ID ...", for a use that it lacks."""
        raise NotImplementedError

    def ask(self, model: Model) -> str:
        return "verdict"

    def traits(self, model: Model) -> Mapping[str, str]:
        """What a task set's identity says of it, besides its content."""
        return {}

    def identity(self, model: Model) -> tuple[Any, str]:
        """Plain data that digests cover: a large part, which tasks may share, and a small one."""
        raise NotImplementedError

    def without_notes(self, shared: Any) -> Any:
        """That large part, less whatever changes no answer."""
        return shared

    def path(self, model: Model) -> str | None:
        """Of the user's file, if the solver is given that as it is."""
        return None

    def shown_in(self, model: Model, suffix: str) -> Model:
        """The same task, to be shown to people in the language that has this suffix."""
        return model

    def reader(self) -> "RowReader":
        raise NotImplementedError

    def defect(self, model: Model) -> Remark | None:
        """Why no answer could earn credit. Such a task can only be explained or audited."""
        return None

    def vacuity(self, model: Model) -> Remark | None:
        """Why the right answer would show nothing."""
        return None

    def lint(self, model: Model) -> Sequence[Remark] | None:
        """For `audit`. None if it measures this kind of task instead."""
        return None

    # Scoring and explaining

    def criteria(self, model: Model) -> Sequence[str]:
        """The ids of those that an answer must meet."""
        return ()

    def origins(self, model: Model, key: Key) -> Sequence[Origin]:
        """The user's rule for each step of the counterexample, if a missed violation should point there."""
        return ()

    def check(self, model: Model, answer: Answer, require_proofs: bool) -> Checked | None:
        """Sees no label, so a solver may be told what it says. None if there is nothing to check."""
        raise NotImplementedError

    def key_from(self, model: Model, answer: Answer, checked: Checked) -> Key:
        """For an answer whose evidence has checked, where `is_settled_by_answers`."""
        raise NotImplementedError

    def searched_key(self, model: Model) -> Key | None:
        """For a task with no checked label, if a quick search settles it."""
        return None

    def features(self, model: Model) -> Collection[str]:
        """Those that a checker may not support."""
        return ()

    def counterexample(self, model: Model, key: Key) -> Checked | None:
        raise NotImplementedError

    def describe_violation(self, model: Model, key: Key) -> str:
        """Ends the sentence "claimed safe, but ..."."""
        raise NotImplementedError

    def explain(self, model: Model, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        raise NotImplementedError

    def size(self, model: Model) -> Size:
        raise NotImplementedError

    def is_tiny(self, model: Model, key: Key) -> bool:
        """So small that all of a solver's time on it is start-up."""
        return False

    # ROW and JSON

    def blind_row(self, model: Model) -> dict[str, Any]:
        """What a solver may see, after the id."""
        raise NotImplementedError

    def row(self, model: Model, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        """A task file's row, after the id, shape, difficulty and seed."""
        raise NotImplementedError

    def states_to_search(self, key: Key) -> int:
        """For writing its row."""
        return 0

    def reference_answer(self, model: Model, key: Key, with_proof: bool) -> Entry:
        raise NotImplementedError

    # AIGER, PROMELA, MURPHI, TLA and TEXT

    def translate(self, model: Model, language: "Language", name: str) -> "Translation":
        """`name` is the files', without a suffix. Raises InputError if the language can't express this model."""
        raise NotImplementedError

    # PROMPT

    def prompt(self, model: Model, require_proofs: bool) -> str:
        raise NotImplementedError

    # SEARCH

    def search(self, model: Model, timeout: float | None, with_proof: bool) -> Entry:
        raise NotImplementedError

    # PACK and SHRINK

    def structure(self, model: Model) -> str:
        """Equal for two models that differ only in names, order and values."""
        raise NotImplementedError

    def core(self, model: Model) -> str | None:
        """Equal for tasks where one part, the same in each, settles the answer. None if there is no such part."""
        return None

    def mistakes(self, model: Model, key: Key, reference: Entry) -> Iterator[Entry]:
        """Plausible answers, most of them wrong."""
        raise NotImplementedError

    # SHRINK

    def reducer(self, model: Model, key: Key) -> "tuple[Kind[Any], Any, Reducer[Any, Any]]":
        """The kind of the smaller tasks, this model as one of those, and how to make them."""
        raise NotImplementedError

    def likeness(self, model: Model) -> Hashable:
        """Equal for two small tasks that show the same thing."""
        raise NotImplementedError

    def describe(self, model: Model, key: Key) -> Description:
        raise NotImplementedError

    def file_suffix(self, model: Model) -> str:
        """Of the form in which a small task is best kept."""
        return ".json"

    def task_file(self, model: Model, row: Callable[[], dict[str, Any]], path: str) -> bytes:
        """A small task, in the form that the path's suffix asks for."""
        raise NotImplementedError

    def companions(self, model: Model, path: str) -> Mapping[str, bytes]:
        """Files to write beside that one, by suffix."""
        return {}

    def small_row(self, model: Model, row: Callable[[], dict[str, Any]]) -> Any:
        """A small task, for the JSON report."""
        return json.loads(self.task_file(model, row, "task.json"))
