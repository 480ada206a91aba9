"""Fuzzes one reader with atheris: `python -m tests.fuzz READER -max_total_time=180`. It isn't part of the test run."""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["specforge_action"]):
    import specforge_action.evidence.equivalence
    import specforge_action.evidence.induction
    import specforge_action.evidence.repair

    import specforge_action.documents.yaml_text
    import specforge_action.submission.replies  # noqa: F401
    from specforge_action.basics.errors import InputError
    from specforge_action.kinds.circuit.evidence.certificate import check_certificate
    from specforge_action.kinds.circuit.evidence.simulation import replay_witness
    from specforge_action.kinds.circuit.plain import PlainCircuit
    from specforge_action.kinds.circuit.reader import read_model
    from specforge_action.kinds.circuit.writer import to_ascii
    from specforge_action.kinds.machine.formats.aiger import to_aiger
    from specforge_action.kinds.machine.formats.promela import to_promela
    from specforge_action.kinds.machine.kind import MACHINE
    from specforge_action.kinds.story.kind import STORY
    from specforge_action.kinds.story.model import Question, Story
    from specforge_action.report import annotations, json_report, junit, sarif, summary
    from specforge_action.report.result import Context, Result
    from specforge_action.scoring.assess import ScoringPolicy, score_submission
    from specforge_action.scoring.comparison import NoComparison
    from specforge_action.scoring.gates import GatePolicy, evaluate
    from specforge_action.settings.definitions import OPTIONS, Settings
    from specforge_action.settings.goalposts import changes
    from specforge_action.settings.resolve import read_settings_file
    from specforge_action.solvers.adapters.json_command import read_output
    from specforge_action.submission.answer import read_answer
    from specforge_action.submission.reader import read_submission
    from specforge_action.task import TaskSet, digest_of
    from specforge_action.taskfiles.reading import read_tasks

    from .support import read_result

from .support import ROOT, mutex

ROWS = [{"id": name, "spec": mutex(name == "s").spec, "property": "p"} for name in "sv"]
TASKS, _ = read_tasks([("tasks", json.dumps(ROWS).encode())])
TRACE = {"violated": True, "trace": [[0, 0, 0], {"label": "enter0", "state": {"p0": 1, "p1": "0", "lock": 1.0}}]}
PROOF = {"violated": False, "proof": {"forbid": [{"p0": [1], "lock": {"min": 0, "max": 0}}]}}


def submissions(data):
    submission, task_set = read_submission([("f", data)]), TaskSet(TASKS, "digest", "classic", 1, "easy")
    assessed, base = score_submission(submission, task_set, ScoringPolicy()), NoComparison("", "")
    score, notices = assessed.score, assessed.match.notices
    context = Context(name="n", paths={"f": "f"}, notices=notices)
    result = Result(task_set, submission, score, base, evaluate(GatePolicy(), score, base), context)
    texts = [summary.render_summary(result), sarif.render_sarif(result), junit.render_junit(result)]
    texts += [json_report.report_text(json_report.build_report(result)), *annotations.render_annotations(result)]
    "".join(texts).encode()


def task_files(data):
    tasks, _ = read_tasks([("f", data)])
    digest_of(tasks)
    for task in tasks:
        json.dumps(task.row()), task.kind.prompt(task.model, True)
        if task.kind is MACHINE:
            to_aiger(task.model), to_promela(task.model)


def settings(data):
    changes(read_settings_file(data, "f"), Settings())


def replies(data):
    text = data.decode(errors="replace")
    TASKS[0].check(read_answer(text), True)
    with contextlib.suppress(ValueError):
        json.dumps(read_output(text, "s"))


def machines(data):
    answer, faulty = read_answer(data.decode(errors="replace"), wants_machine=True), TASKS[1].machine
    keep = {"fields": ["p0", "p1"], "runs": [["enter0", "exit0"], ["enter1"]], "stated": 1, "edits": 4}
    keep["hazards"] = [{"p0": 1, "lock": 0}]
    model, repair = (STORY.check(Question(Story("model", "", "", own), faulty), answer, False) for own in (None, keep))
    assert not (model and model.valid and repair.valid), "a repair that behaves as the faulty machine"


def witnesses(data):
    stdout, *files = data.decode("latin-1").split("|")
    entry = read_result(TASKS[1].model, stdout, files)
    check = TASKS[1].check(read_answer(json.loads(json.dumps(entry))), False)
    assert not (check and check.valid and entry["violated"] is False), "a proof for a violated machine"


def circuits(data):
    model, _, evidence = data.partition(b"|")
    circuit = read_model(model, "f")
    if circuit.variables < 1000:
        text = evidence.decode("latin-1")
        assert read_model(to_ascii(circuit).encode(), "again").variables == circuit.variables
        PlainCircuit(circuit).binary()
        assert not (replay_witness(circuit, text).valid and check_certificate(circuit, to_ascii(circuit)).valid)
        check_certificate(circuit, text)


SEEDS = {
    circuits: [
        "aag 3 1 1 0 1 1 1\n2\n4 6 4\n6\n2\n6 4 2\nl0 a\nc\nx\n|1\nb0\n1\n1\n.\n",
        "aig 3 1 1 1 1\n6\n4\n\x02\x02|aag 3 1 1 1 1\n2\n4 6\n4\n6 4 2\nl0 = 4\nc\nMAPPING 1\n4 4\n",
    ],
    submissions: [
        json.dumps({"_meta": {"seed": 1, "shard": "1/2"}, "s": PROOF, "v": TRACE}, indent=1),
        f"{json.dumps({'id': 's', **PROOF})}\n{json.dumps({'id': 'v', **TRACE})}\n",
        "s: &a {violated: no, proof: {states: [[0, 0, 0]]}}\nv:\n  <<: *a\n  violated: yes\n  trace:\n  - enter0\n",
    ],
    task_files: [
        (ROOT / "examples/models/lease.yml").read_text(),
        json.dumps({"tasks": [ROWS[0] | PROOF, ROWS[1] | TRACE]}),
    ],
    settings: [f"{name}: {option.default or 1}\nn: 5\n" for name, option in OPTIONS.items()]
    + ["tasks: [a]\nmax-regression: 5%"],
    replies: [f"<think>a</think>```{json.dumps(TRACE)}``` {{", json.dumps(PROOF)],
    machines: [spell({"spec": row["spec"]}) for row in ROWS for spell in (json.dumps, repr)],
    witnesses: [
        "1\nb0\n000\n00\n01\n00\n.\n",
        "Property proved|.i 2\n.ilb lo0 lo2\n10 1\n.e\n",
        "was asserted in frame|000\n00# DONE",
    ],
}


def main():
    reader = next(each for each in SEEDS if each.__name__ == sys.argv[1])

    def attempt(data):
        with contextlib.suppress(InputError):
            reader(data)

    corpus = tempfile.mkdtemp(prefix="specforge-fuzz-")
    for index, seed in enumerate(SEEDS[reader]):
        Path(corpus, str(index)).write_text(seed)
    atheris.Setup(
        [sys.argv[0], corpus, f"-artifact_prefix={corpus}/", "-max_len=2000", "-timeout=20", *sys.argv[2:]], attempt
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
