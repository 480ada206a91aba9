"""The commands and the flags, grouped by job."""

from ..basics.about import DOCS, NAME

JOBS = {
    "Gate a solver that lives in this repository": {
        "init": ("", "Write specforge.yml and a workflow"),
        "check": ("[-- COMMAND...]", "Build and run your solver beside the base's, and gate on soundness and speed"),
        "shrink": (
            "TASK_ID -o FILE [-- COMMAND...]",
            "Write the smallest task on which your solver fails in the same way",
        ),
        "fuzz": ("-o DIR [-- COMMAND...]", "Try new small tasks for a while, and write each distinct failure, shrunk"),
    },
    "Score and compare solvers or language models": {
        "run": (
            "SOLVER | -- COMMAND...",
            "Run a solver (bfs, always-safe, abc, spin, tlc, llm or any command), then score it",
        ),
        "score": ("[FILE...]", "Score a submission, compare it with its baseline, and apply the gates"),
        "explain": ("TASK_ID [FILE...]", "Show one task, the submitted answer step by step, and where it breaks"),
        "compare": (
            "FILE... | --history FILE",
            "Rank saved runs on one task set, or follow one file through its commits",
        ),
    },
    "Work with tasks": {
        "generate": ("-o FILE", "Write the tasks with their answer key, as one JSON object"),
        "export": ("-o PATH", "Write the tasks as JSON Lines, models, prompts or a training pack"),
        "audit": ("", "Measure how good a task set is as a test of solvers"),
        "info": ("", "List the suites, shapes and difficulties"),
    },
}
COMMANDS = {name: about for commands in JOBS.values() for name, about in commands.items()}
# fmt: off
FLAG_GROUPS = {
    "which tasks": "suite seed n difficulty view ask tasks extra-tasks only shard hide-seed",
    "what earns credit": "submission require-proofs missing-answers",
    "your solver": "solver build format solver-name timeout memory jobs env allow-network show-stderr resume",
    "a language model (run llm)":
        "endpoint model api-key-env header attempts max-tokens temperature system-prompt request-field",
    "gates": "min-balanced-accuracy max-unreplayed-claims max-wrong-verdicts",
    "gates against a baseline":
        "baseline require-baseline max-regression max-newly-failing max-newly-wrong max-new-crashes "
        "max-slowdown significance",
    "shrinking": "shrink seconds calls",
    "reports": "json markdown report-file summary-file html-file badge-file sarif-file junit-file comment name",
}
# fmt: on


def overview() -> str:
    commands = "\n\n".join(
        "\n".join([f"{job}:", *(f"  {name:<10}{meaning}" for name, (_, meaning) in own.items())])
        for job, own in JOBS.items()
    )
    return (
        f"usage: {NAME} COMMAND [OPTIONS]\n\n{commands}\n\n`{NAME} COMMAND --help` lists a command's options.\n{DOCS}"
    )
