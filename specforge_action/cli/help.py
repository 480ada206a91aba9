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
            "[SOLVER | -- COMMAND...]",
            "Run a solver (yours, bfs, always-safe, abc, spin, rumur, tlc, llm or any command), then score it",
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


def overview() -> str:
    commands = "\n\n".join(
        "\n".join([f"{job}:", *(f"  {name:<10}{meaning}" for name, (_, meaning) in own.items())])
        for job, own in JOBS.items()
    )
    return (
        f"usage: {NAME} COMMAND [OPTIONS]\n\n{commands}\n\n`{NAME} COMMAND --help` lists a command's options.\n{DOCS}"
    )
