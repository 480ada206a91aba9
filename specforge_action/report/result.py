"""Everything that a report may say, and the findings that every format shares."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..basics.errors import Notice
from ..basics.text import count, shorten
from ..basics.unreadable import KeyPath
from ..documents.document import Document, Span
from ..kinds.checked import PossibleBug
from ..kinds.remarks import Origin
from ..scoring.comparison import Comparison, NoComparison
from ..scoring.designs import unreported_leaks
from ..scoring.gates import Gate
from ..scoring.outcomes import UNCREDITED, Judgement, Outcome, Wording
from ..scoring.own_files import tally_files
from ..scoring.score import Score
from ..scoring.server_losses import lost_to_the_server
from ..settings.goalposts import Change
from ..submission.reader import Submission
from ..task import Shard, Task, TaskSet
from .culprit import Culprit, Located

if TYPE_CHECKING:
    from ..scoring.speed import Speed

_SEVERITY = {outcome: rank for rank, outcome in enumerate(UNCREDITED)} | {Outcome.CHANGED_VERDICT: 1}


class Finding(NamedTuple):
    judgement: Judgement
    fails_gate: bool
    is_new: bool | None  # None if it wasn't compared
    culprit: Culprit | None = None
    criterion: str | None = None  # if it is about just that one

    def itemised(self) -> "list[Finding]":
        """One for each criterion that fails, and itself unless those say it all."""
        own = [self._replace(judgement=each, criterion=name) for name, each in self.judgement.by_criterion.items()]
        check = self.judgement.check
        return own if check and check.origin else [self, *own]

    @property
    def level(self) -> str:
        return "error" if self.fails_gate else "warning"

    @property
    def task(self) -> Task:
        return self.judgement.task

    @property
    def wording(self) -> Wording:
        return UNCREDITED[self.judgement.outcome]

    @property
    def message(self) -> str:
        return f"{shorten(self.task.id)}: {self.judgement.reason}" + (f". {self.hint}" if self.hint else "")

    @property
    def hint(self) -> str:
        return "" if self.culprit else self.judgement.hint


class Place(NamedTuple):
    path: str  # from the repository's root, where the file is in one
    span: Span
    document: Document


class Shrunk(NamedTuple):
    original: Judgement
    small: Judgement
    is_flaky: bool
    base_is_right: bool  # on the small task; false if it wasn't asked
    needs: Sequence[str] = ()  # sentences on what the failure needs, each from a run on a variation


class Context(NamedTuple):
    """What reports need to know beyond the score."""

    name: str = ""
    command: str = ""  # repeats the run
    explain: Callable[[Task], str] | None = None  # the command that explains a task
    require_proofs: bool = False
    require_traces: bool = True
    shard: Shard | None = None
    paths: Mapping[str, str] = {}  # a submission file's name -> its path in the repository; none if it wasn't saved
    blob_url: str = ""
    notices: Sequence[Notice] = ()
    changes: Sequence[Change] = ()
    first_attempt: Score | None = None
    solver: Mapping[str, Any] | None = None
    seconds: Mapping[str, float] = {}  # the solver's time on each task, where it is known
    speed: "Speed | None" = None
    build_log: Sequence[str] | None = None  # the end of a build that failed
    anchor: Place | None = None  # where findings point if there is no submission file
    place_of: Callable[[str], Place | None] = lambda path: None  # a file's first line
    shrinks: bool = False
    kept_tasks: str = ""  # the folder in which to keep a shrunk task


class Result:
    def __init__(
        self,
        task_set: TaskSet,
        submission: Submission,
        score: Score,
        baseline: Comparison | NoComparison,
        gates: list[Gate],
        context: Context,
    ) -> None:
        self.task_set, self.submission, self.score = task_set, submission, score
        self.baseline, self.gates, self.context = baseline, gates, context
        self.comparison = baseline if isinstance(baseline, Comparison) else None
        self.shrunk: Sequence[Shrunk] = ()
        self.located = Located()
        self._culprits: dict[str, Culprit] = {}  # by task id
        self._documents: dict[str, Document] = {}  # of the tasks' own files, by path
        self.files = tally_files(score, baseline)
        self.lost_to_server = len(lost_to_the_server(score, submission.answers))
        self.passed = all(gate.passed for gate in gates)

    def add_located(self, located: Located) -> None:
        if not (located.culprits or located.notices):
            return
        self.located = located
        self._culprits = {task_id: culprit for culprit in located.culprits for task_id in culprit.task_ids}
        self.findings = [finding._replace(culprit=self._culprits.get(finding.task.id)) for finding in self.findings]
        self.context = self.context._replace(notices=[*self.context.notices, *located.notices])

    @property
    def is_too_slow(self) -> bool:
        return any(gate.name == "max-slowdown" and not gate.passed for gate in self.gates)

    @property
    def failures(self) -> list[tuple[Gate, list[Gate]]]:
        """Each failed gate, with the later ones that fail for the same tasks or lines. Only `check` joins them."""

        def causes(gate: Gate) -> set[str]:
            """With every task that shares a culprit with one of its own."""
            ids = {each.task.id for each in gate.blamed}
            return ids.union(*(each.task_ids for each in self.located.culprits if not ids.isdisjoint(each.task_ids)))

        found: list[tuple[Gate, list[Gate]]] = []
        for gate in (gate for gate in self.gates if not gate.passed):
            own = causes(gate) if self.context.shrinks else set()
            known = [(causes(first), echoes) for first, echoes in found]
            if own and own <= set().union(*(theirs for theirs, _ in known)):
                max(known, key=lambda each: len(own & each[0]))[1].append(gate)
            else:
                found.append((gate, []))
        return found

    @property
    def diagnoses(self) -> list[tuple[Culprit | None, Shrunk | None]]:
        """Each culprit with one small task, and then the small tasks that have none."""
        culprits, by_id = self.located.culprits, {each.small.task.id: each for each in self.shrunk}
        claimed = {task_id for culprit in culprits for task_id in culprit.small_tasks}
        return [
            *((culprit, next(map(by_id.get, culprit.small_tasks), None)) for culprit in culprits),
            *((None, each) for each in self.shrunk if each.small.task.id not in claimed),
        ]

    @property
    def unlabelled_files(self) -> int:
        return sum(size for group, size in self.files.items() if not group.startswith("label_"))

    @property
    def has_only_unlabelled_files(self) -> bool:
        """Then the score is 0, and says nothing."""
        return self.unlabelled_files == self.score.n > 0

    @property
    def reason(self) -> str:
        if not self.passed:
            return "; ".join([*(gate.message for gate in self.gates if not gate.passed), *self._server_losses()])
        if self.has_only_unlabelled_files:
            return self.headline
        threshold = next(gate for gate in self.gates if gate.name == "min-balanced-accuracy")
        return f"{self.headline}; {threshold.message}"

    @property
    def headline(self) -> str:
        if self.passed:
            return ", ".join([" and ".join(self._achievements()), *self._caveats()])
        first, *others = (gate for gate, _ in self.failures)
        distinct = [gate.brief for gate in others if gate.name in ("max-new-crashes", "max-slowdown")]
        return ", and ".join([first.brief, *(distinct if self.context.shrinks else ()), *self._server_losses()])

    def _server_losses(self) -> list[str]:
        return [f"{count(self.lost_to_server, 'task')} lost to the server"] if self.lost_to_server else []

    def _achievements(self) -> Iterator[str]:
        score, files, unlabelled = self.score, self.files, self.unlabelled_files
        labelled = score.n - unlabelled
        if labelled and labelled == sum(files.values()) - unlabelled:
            yield f"{files['label_met']:,} of {labelled:,} files meet their stated labels"
        elif not self.has_only_unlabelled_files:
            yield f"{score.n - len(score.uncredited):,} of {labelled:,} tasks credited"
        if unlabelled and files["not_compared"] == unlabelled:
            yield f"{count(unlabelled, 'unlabelled file')} not checked"
        elif unlabelled:
            yield f"{files['same_verdict']:,} of {unlabelled:,} unlabelled files keep the base's verdict"

    def _caveats(self) -> Iterator[str]:
        """What a reader of just the heading would take a pass to rule out."""
        baseline = self.baseline
        faults = [count(len(self.score.wrong), "wrong verdict")] if self.score.wrong else []
        if isinstance(baseline, Comparison) and (changed := baseline.changed_verdicts):
            faults.append(count(len(changed), "changed verdict"))
        if isinstance(baseline, Comparison) and (lost := len(baseline.newly_failing) + len(baseline.lost_verdicts)):
            faults.append(f"{count(lost, 'task')} lost since the base")
        faults += self._server_losses()
        if leaks := unreported_leaks(self.score):
            faults.append(count(len(leaks), "leaking policy", "leaking policies"))
        if self.possible_bugs:
            faults.append(f"{count(len(self.possible_bugs), 'possible bug')} in the modelled code")
        if faults:
            yield f"with {' and '.join(faults)}"
        if isinstance(baseline, Comparison):
            why = baseline.doubt
        else:
            why = "" if baseline.status == "off" else baseline.brief or baseline.why
        if why:
            yield f"but nothing was compared: {why}"

    @cached_property
    def findings(self) -> list[Finding]:
        """Worst first: what is new, then what fails a gate, then by outcome."""
        if self.context.build_log is not None:  # no task is at fault
            return []
        blamed = {each.task.id for gate in self.gates if not gate.passed for each in gate.blamed}
        new, unknown = None, set()
        if (comparison := self.comparison) and not comparison.doubt:
            worse = (
                *comparison.newly_failing,
                *comparison.new_crashes(self.score),
                *comparison.lost_verdicts,
                *comparison.changed_verdicts,
            )
            new, unknown = {each.task.id for each in worse}, {*comparison.new, *comparison.gone}
        findings = [
            Finding(
                each, each.task.id in blamed, None if new is None or each.task.id in unknown else each.task.id in new
            )
            for each in self.score.uncredited
            # Nothing is known against such an answer, and a set may have thousands.
            if not (each.outcome is Outcome.UNCHECKED and each.task.is_unlabelled_file)
        ]
        return sorted(findings, key=lambda f: (not f.is_new, not f.fails_gate, _SEVERITY[f.judgement.outcome]))

    @property
    def itemised_findings(self) -> list[Finding]:
        return [item for finding in self.findings for item in finding.itemised()]

    @cached_property
    def possible_bugs(self) -> list[tuple[Task, PossibleBug]]:
        return [(each.task, bug) for each in self.score.judgements for bug in each.possible_bugs]

    def place_at(self, origin: Origin) -> Place:
        first_line = self.context.place_of(origin.path)
        if origin.path not in self._documents:
            self._documents[origin.path] = Document(origin.path, origin.text, [], lambda _: [])
        return Place(first_line.path if first_line else origin.path, origin.span, self._documents[origin.path])

    @property
    def explain_hint(self) -> str | None:
        if not self.findings or not self.context.explain:
            return None
        return self.context.explain(self.findings[0].task)

    def place(self, judgement: Judgement, where: KeyPath | None = None) -> Place | None:
        """The offending part of a task's entry, or `where` within its evidence. Line 1 stands for a missing entry."""
        if culprit := self._culprits.get(judgement.task.id):
            first = culprit.excerpts[0]
            return Place(first.document.name, first.span, first.document)
        if origins := judgement.origins:
            return self.place_at(origins[-1])
        if not self.context.paths:
            path = judgement.task.path
            return self.context.place_of(path) if path else self.context.anchor
        entry = self.submission.places.get(judgement.task.id)
        if entry is None:
            document = self.submission.files[0].document
            return Place(self.context.paths[document.name], Span(), document)
        within, answer, check = entry.path, judgement.answer, judgement.check
        if answer.from_reply:
            within = (*within, "reply")
        elif check and check.status != "missing":
            is_text = isinstance(answer.evidence.get(check.part), str)  # which has no places within it
            within = (*within, check.part, *(() if is_text else check.where if where is None else where))
        return Place(self.context.paths[entry.document.name], entry.document.span(within), entry.document)
