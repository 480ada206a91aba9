"""The actions' outputs."""

OUTPUTS = {
    "passed": "true if every gate passed, otherwise false.",
    "balanced-accuracy": "The mean of the credited shares of violated and of safe tasks.",
    "accuracy": "The credited share of all tasks.",
    "accuracy-ignoring-replay": "The share of right verdicts, whatever their evidence.",
    "valid-counterexamples": "Traces that replay.",
    "unreplayed-claims": "Claims of a violation whose trace is missing or doesn't replay.",
    "valid-proofs": "Proofs that check.",
    "rejected-proofs": "Proofs that were shown wrong or unreadable.",
    "unanswered": "Tasks with no usable verdict.",
    "uncredited": "Tasks that earned nothing.",
    "baseline-balanced-accuracy": "The baseline's score; empty with no comparison.",
    "delta": "This score minus the baseline's; empty with no comparison.",
    "newly-failing": "Tasks that lost their credit; empty with no comparison.",
    "wrong-verdicts": "Missed violations plus false alarms.",
    "newly-wrong": "Wrong verdicts where the base's was not wrong; empty with no comparison.",
    "slowdown": "How many times slower than the base the solver is; empty unless check measured it.",
    "task-set-digest": "SHA-256 that identifies the tasks.",
    "sarif-file": "The SARIF log's path, relative to the workspace.",
    "report-file": "The JSON report's path, relative to the workspace.",
    "tasks-file": "With mode: tasks, the blind tasks' path, relative to the workspace.",
}
