"""The Python interface. What specforge 0.1.0 has keeps its names, arguments and result keys."""

import copy
import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .basics.errors import Fault
from .basics.text import show
from .kinds.answer import Answer
from .kinds.checked import Checked
from .kinds.circuit.evidence.simulation import replay_witness
from .kinds.machine.evidence.replay import replay
from .kinds.machine.model import Machine
from .kinds.machine.search.invariant import prove
from .kinds.machine.search.settle import settle_past_overflow
from .kinds.machine.spec_check import Compiler
from .kinds.uses import Use, require
from .report.json_report import build_report, task_row, trace_summary
from .report.result import Context, Result
from .report.terminal import render_terminal
from .scoring.assess import ScoringPolicy, score_submission
from .scoring.comparison import NoComparison
from .scoring.gates import GatePolicy, evaluate
from .settings import values
from .submission.reader import META, Submission
from .suites import SUITES, Suite, classic, view_of
from .suites.classic import DIFFICULTIES as DIFFICULTIES
from .suites.classic import SHAPES as SHAPES
from .suites.flat_rows import task_of
from .suites.generator import Request
from .suites.public_task import PublicTask
from .task import TaskSet, digest_of, summary_of
from .taskfiles.reading import read_tasks
from .training.reward import judge_reply
from .training.reward import make_reward as make_reward
from .training.reward import reward as reward

Task = PublicTask
_STREAM_BATCH = 20


def _independent(task: Task) -> Task:
    """Inside, identical tasks share their parts. A caller who edits one must not change the others."""
    trace = task.counterexample and [step | {"state": dict(step["state"])} for step in task.counterexample]
    spec = json.loads(json.dumps(task.spec))
    return dataclasses.replace(task, spec=spec, counterexample=trace, policy=copy.deepcopy(task.policy))


def _compiled(tasks: Iterable[Task]) -> list[Task]:
    """Copies with machines made from the specs as they are now, since callers may build or edit tasks."""
    copies = list(map(copy.copy, tasks)) if isinstance(tasks, Iterable) else None
    if copies is None or not all(isinstance(task, Task) for task in copies):
        raise ValueError("expected a list of tasks, such as `generate` gives")
    compiler = Compiler()
    for task in copies:
        if task.has_machine():
            task.machine = compiler.machine(task.spec, task.property)
    return copies


def _suite(name: str, difficulty: str) -> Suite:
    if name not in SUITES:
        raise ValueError(f"unknown suite {name!r}; choose from {', '.join(SUITES)}")
    if difficulty not in SUITES[name].difficulties:
        raise ValueError(f"unknown difficulty {difficulty!r}; choose from {', '.join(SUITES[name].difficulties)}")
    return SUITES[name]


def _skipped(suite: Suite, features: Iterable[str] | str) -> tuple[str, ...]:
    is_many = isinstance(features, Iterable) and not isinstance(features, str)
    skipped = values.names(",".join(map(str, features)) if is_many else str(features))
    suite.check_skipped(skipped)
    return skipped


def generate(
    n: int,
    *,
    seed: int | str = 0,
    difficulty: str = "medium",
    shapes: Sequence[str] | None = None,
    balance: bool = True,
    suite: str = "classic",
    view: str | None = None,
    ask: str = "verdict",
    skip_features: Iterable[str] | str = (),
) -> list[Task]:
    """`n` tasks, `n // 2` of them violated. `shapes` and `balance` are for `classic`; `view` and `ask` for stories."""
    chosen = _suite(suite, difficulty)
    request = Request(
        n,
        int(seed) if chosen.integer_seed else chosen.parse_seed(str(seed)),
        difficulty,
        shapes=list(shapes or ()),
        balance=balance,
        view=view_of(suite, view, ask),
        ask=ask,
        skipped=_skipped(chosen, skip_features),
    )
    return list(map(_independent, chosen.generator().generate(request)))


def generate_one(seed: int, *, shape: str | None = None, difficulty: str = "medium") -> Task | None:
    """One `classic` candidate, or None if no search settles it."""
    return classic.Candidates(difficulty, [] if shape is None else [shape]).make(seed, shape)


def validate_trace(task: Task, trace: Any) -> dict[str, Any]:
    """`supplied`, `valid`, and `reason` or `length` (in states)."""
    own = _compiled([task])[0]
    if own.whole:
        checked = own.frozen().check(Answer(True, {"trace": trace}), False) or Checked("missing")
        return trace_summary(trace is not None, checked.valid, checked.reason, checked.length)
    check = replay_witness(own.circuit, trace) if own.circuit else replay(own.machine, trace)
    return trace_summary(trace is not None, check.valid, check.reason, check.length)


def score(
    submission: Mapping[str, Any],
    tasks: Iterable[Task],
    *,
    require_proofs: bool = False,
    require_traces: bool = True,
    missing_answers: str = "uncredited",
) -> dict[str, Any]:
    """The report for answers keyed by task id, with the default gates."""
    if missing_answers not in ("uncredited", "safe"):
        raise ValueError(f"missing_answers is {missing_answers!r}; choose uncredited or safe")
    if not isinstance(submission, Mapping):
        raise ValueError("the submission must map task ids to answers")
    own = [task.frozen() for task in _compiled(tasks)]
    task_set, answers = TaskSet(own, digest_of(own)), Submission.of(submission)
    if META in submission and _is_part_of(answers, [task.id for task in own]):
        answers = answers._replace(metas=[])
    try:
        scored, first, matched, _ = score_submission(
            answers, task_set, ScoringPolicy(require_proofs, missing_answers, require_traces)
        )
    except Fault as fault:  # here the labels are the caller's
        raise ValueError(str(fault)) from None
    baseline = NoComparison("off", "there is no baseline")
    context = Context(
        require_proofs=require_proofs, require_traces=require_traces, notices=matched.notices, first_attempt=first
    )
    return build_report(Result(task_set, answers, scored, baseline, evaluate(GatePolicy(), scored, baseline), context))


def _own(task: Task | Mapping[str, Any], needs_label: bool = False) -> Task:
    if not isinstance(task, Task | Mapping):
        raise ValueError(f"expected a task or its row, but found {show(task)}")
    if isinstance(task, Task):
        return _compiled([task])[0]
    if task.keys() & {"aag", "aig_base64"} or isinstance(task.get("program"), list):
        (read,), _ = read_tasks([("the row", json.dumps(dict(task)).encode())])
        return PublicTask.of(read)
    return task_of(task, needs_label)


def _needs_proofs(task: Task | Mapping[str, Any], asked: bool) -> bool:
    """A pack's row says so itself, and `reward` follows it."""
    return asked or (isinstance(task, Mapping) and task.get("require_proofs") is True)


def prompt(task: Task | Mapping[str, Any], *, require_proofs: bool = False) -> str:
    """What `run llm` sends."""
    own = _own(task).frozen()
    require([own], Use.PROMPT)
    return own.kind.prompt(own.model, _needs_proofs(task, require_proofs))


def judge(task: Task | Mapping[str, Any], reply: Any, *, require_proofs: bool = False) -> dict[str, Any]:
    """The report's `per_task` row for one reply: text, a message, a conversation, a chat completion or an answer."""
    own = _own(task, needs_label=True).frozen()
    return task_row(judge_reply(own, reply, _needs_proofs(task, require_proofs)))


def stream(
    *,
    seed: int | str = 0,
    suite: str = "fresh-v1",
    difficulty: str = "medium",
    view: str | None = None,
    ask: str = "verdict",
    skip_features: Iterable[str] | str = (),
) -> Iterator[Task]:
    """Tasks without end, each once, about half of them violated. The same arguments give the same order."""
    chosen = _suite(suite, difficulty)
    request = Request(_STREAM_BATCH, chosen.parse_seed(str(seed)), difficulty, view=view_of(suite, view, ask), ask=ask)
    tasks = chosen.generator().endless(request._replace(skipped=_skipped(chosen, skip_features)))

    def distinct() -> Iterator[Task]:
        seen = set()
        for task in tasks:
            if task.id not in seen:
                seen.add(task.id)
                yield _independent(task)

    return distinct()


def _is_part_of(submission: Submission, ids: Sequence[str]) -> bool:
    """A caller may score some of a saved run's tasks, which its `_meta` then doesn't describe."""
    return set(ids) < submission.answers.keys()


def bfs_baseline(tasks: Iterable[Task], *, require_proofs: bool = False) -> dict[str, Any]:
    """minicheck's answers. Where its search gives up, the verdict is "unknown"."""
    answers: dict[Machine, dict[str, Any]] = {}
    own = _compiled(tasks)
    if any(task.wants_machine() for task in own):
        raise ValueError("a search gives verdicts, but these tasks ask for machines; `task.answer()` has one")
    policies = [task.frozen() for task in own if task.policy]
    for machine in dict.fromkeys(task.machine for task in own if not task.policy):
        violated, trace, *_ = settle_past_overflow(machine)
        answers[machine] = {"violated": "unknown" if violated is None else violated, "trace": trace}
        if require_proofs and violated is False:
            answers[machine]["proof"] = prove(machine)
    decided = {task.id: task.kind.search(task.model, None, require_proofs) for task in policies}
    return {task.id: decided.get(task.id) or copy.deepcopy(answers[task.machine]) for task in own}


def always_safe_baseline(tasks: Iterable[Task]) -> dict[str, Any]:
    return {task.id: {"violated": False} for task in tasks}


def summarise(tasks: Iterable[Task] | Mapping[str, Any]) -> dict[str, Any] | str:
    """For tasks, the `summary` of a task file. For a report, the text that `score` prints."""
    return render_terminal(tasks) if isinstance(tasks, Mapping) else summary_of([task.frozen() for task in tasks])
