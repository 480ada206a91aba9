"""The task for Inspect: `inspect eval specforge_action/specforge`. Only Inspect imports this, by its entry point."""

import json
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    metric,
    scorer,
    stderr,
    value_to_float,
)
from inspect_ai.solver import TaskState, generate

from . import api
from .basics.means import balanced_mean
from .kinds import MACHINE_ASKS
from .kinds.uses import Use, require
from .suites.flat_rows import columns_for, flat_row
from .suites.public_task import PublicTask
from .taskfiles.reading import load_tasks


def _class_of(row: dict[str, Any]) -> bool:
    return row.get("ask") not in MACHINE_ASKS and bool(row.get("violated"))


@metric
def balanced_accuracy() -> Metric:
    """The gate's score: the mean, over the classes, of the credited share."""

    def compute(scores: list[SampleScore]) -> float:
        as_number = value_to_float()
        return balanced_mean((_class_of(each.sample_metadata or {}), as_number(each.score.value)) for each in scores)

    return compute


@scorer(metrics=[balanced_accuracy(), accuracy(), stderr()])
def checked_evidence(require_proofs: bool = False) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        row = api.judge(state.metadata, state.output if state.output.choices else "", require_proofs=require_proofs)
        return Score(
            value=CORRECT if row["credited"] else INCORRECT,
            answer=row["outcome"],
            explanation=row["reason"],
            metadata=row,
        )

    return score


@task
def specforge(
    suite: str = "fresh-v1",
    seed: int | str = 0,
    n: int = 100,
    difficulty: str = "easy",
    require_proofs: bool = False,
    view: str | None = None,
    ask: str = "verdict",
    tasks: str | None = None,
) -> Task:
    """`tasks` is the path or glob of task files, which take the place of a suite."""
    if tasks:
        own = load_tasks([tasks])[0]
        require(own, Use.PROMPT)
        chosen = list(map(PublicTask.of, own))
    else:
        chosen = api.generate(n, seed=seed, suite=suite, difficulty=difficulty, view=view, ask=ask)
    samples = [
        Sample(
            id=each.id,
            input=api.prompt(each, require_proofs=require_proofs),
            target=json.dumps(each.answer(require_proofs)),  # for the log's reader; any evidence that checks will do
            metadata=flat_row(each, columns_for([each])),
        )
        for each in chosen
    ]
    return Task(
        dataset=MemoryDataset(samples, tasks or suite), solver=generate(), scorer=checked_evidence(require_proofs)
    )
