import json
from pathlib import Path

import pytest

from ..support import save


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no command"),
        ("scroe", "did you mean score?"),
        ("score --min-balanced-acuracy 1", "did you mean --min-balanced-accuracy?"),
        ("score --min-balanced-accuracy 90", "did you mean 90%?"),
        ("score --min-balanced-accuracy 0,9", "did you mean 0.9?"),
        *(
            (f"score --min-balanced-accuracy {bad}", "a number from 0 to 1")
            for bad in ("-1", "nan", "inf", "101%", "1e999")
        ),
        *((f"score --n {bad}", "a whole number from 1 to 100000") for bad in ("0", "100001", "2.5", "9" * 5000)),
        ("score --n", "expected one argument"),
        ("score --difficulty hrad", "did you mean hard?"),
        ("score --require-proofs=ture", "did you mean true?"),
        ("score --significance 0", "above 0"),
        ("score --seed abc", "classic needs an integer"),
        ("score --difficulty extreme", "conflicts with suite classic"),
        ("score --hide-seed", "conflicts with suite classic"),
        ("score --suite fresh-v1 --hide-seed", "the seed is empty"),
        ("score --tasks t.json --seed 1", "tasks and seed conflict"),
        ("score --baseline none --require-baseline", "conflicts with baseline: none"),
        ("score --config absent.yml", "absent.yml: no such file"),
        ("score --github-token x", "never a flag"),
        ("generate -o t --min-balanced-accuracy 1", "has no effect on generate"),
        ("score --sarif-file false", "none, or the path of a file"),
        ("export -o -", "/dev/stdout"),
        ("run bfs --tasks a.yml b.yml", "Repeat --tasks"),
        ("init --hide-seed --seed secret", "doesn't belong in a committed file"),
        ("generate", "required: -o"),
        ("export -o t --format aig", "did you mean aiger?"),
        ("export -o t --require-proofs", "no effect on --format jsonl"),
        ("export -o t --shard 0/2", "I from 1 to K"),
        ("export -o t --shard 1/21", "Use fewer shards"),
        ("run", "run takes a solver"),
        ("run bsf", "did you mean bfs?"),
        ("run node solver.js", "goes after `--`"),
        ("run bfs --memory 100", "--memory has no effect on bfs"),
        ("run bfs --format aiger", "--format has no effect on bfs"),
        ("run bfs --resume", "--resume needs -o"),
        ("run llm --model m", "There is no default host"),
        ("info extra", "doesn't take"),
    ],
    ids=lambda value: value[:40],
)
def test_usage_errors_are_exit_3_with_one_line(arguments, message, cli):
    ran = cli(*arguments.split())
    assert (ran.code, ran.out, ran.err.count("\n"), message in ran.err) == (3, "", 1, True), ran.err
    assert len(ran.err) < 300


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "n: 6\nmin_balanced_accuracy: 1",
            'line 2: unknown setting "min_balanced_accuracy" (did you mean min-balanced-accuracy?)',
        ),
        ("n: 6\nn: 7", 'line 2: "n" is already set on line 1'),
        ("n: [6]", "line 1: n takes a single value"),
        ("\nseed: 1\nn: many", 'line 3: n is "many"'),
        ("github-token: secret", "can't be set in a file"),
        ("- n", "must be one YAML object"),
        ("n: 6\n\tseed: 1", "not valid YAML"),
    ],
)
def test_a_bad_settings_file(text, message, cli):
    Path("specforge.yml").write_text(text)
    ran = cli("run", "bfs", "--n", 2)
    assert (ran.code, message in ran.err) == (3, True), ran.err


def test_a_flag_or_input_beats_the_file_and_a_blank_is_unset(cli, job, answers):
    Path("specforge.yml").write_bytes(
        "seed: 42\r\nn: 6\r\ndifficulty:\r\ntimeout: 5\r\nsubmission: [a.json]\r\n".encode("utf-16")
    )
    save(answers, "a.json")
    assert cli("score", "--n", 8, "--json").report["n_tasks"] == 8
    assert (job(n=" ").code, job.report["n_tasks"]) == (0, 6)
    assert (job(n=10).code, job.report["n_tasks"]) == (0, 10)
    assert cli("generate", "-o", "t.json").code == cli("score", "--tasks", "t.json").code == 0


def test_boolean_flags_leave_file_names_alone(cli, answers):
    save(answers, "a.json")
    Path("specforge.yml").write_text("seed: 42\nrequire-proofs: true")
    spellings = ["--require-proofs", "--require-proofs TRUE", "--require-proofs false", "--no-require-proofs"]
    scores = [cli("score", *flags.split(), "a.json", "--json").report["balanced_accuracy"] for flags in spellings]
    assert scores == [0.5, 0.5, 1, 1]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"min_acuracy": "1"}, "did you mean min-balanced-accuracy?"),
        ({"working_directory": "absent"}, "no such folder"),
        ({"submission": "/on/the/host.json"}, "give a relative one"),
        ({"mode": "task"}, "did you mean tasks?"),
        ({"shard": "1/2"}, "no effect with `mode: score`"),
        ({"mode": "tasks", "comment": "always"}, "no effect with `mode: tasks`"),
        ({}, "no such file"),
    ],
)
def test_the_action_refuses_bad_inputs(inputs, message, job):
    ran = job(**inputs)
    assert (ran.code, ran.err.startswith("::error "), message in ran.err) == (3, True, True)
    assert (job.outputs, job.summary.startswith("## ❌ Not scored")) == ({"passed": "false"}, True)


def test_json_is_alone_on_stdout_in_actions_too(job, cli):
    ran = cli("run", "always-safe", "--json", "--min-balanced-accuracy", 1)
    assert (json.loads(ran.out)["passed"], job.outputs["passed"], "::error" in ran.err) == (False, "false", True)
    assert job.summary.startswith("## ❌ Failed")


def test_help_and_info(cli, capsys):
    assert "explain" in cli("--help").out
    assert "most broken solvers pass it" in cli("info").out
    assert cli("info", "--json").report["suites"]["classic"]["difficulties"]["hard"]["bound"] == 8
    with pytest.raises(SystemExit) as stopped:
        cli("run", "--help")
    assert (stopped.value.code, "--min-balanced-accuracy" in capsys.readouterr().out) == (0, True)


def test_repeated_flags_and_empty_arguments_are_not_ignored(cli):
    assert "--n is given more than once" in cli("run", "bfs", "--n", 2, "--n", 4, "-o", "submission.json").err
    assert "empty argument" in cli("score", "", "--n", 4).err


@pytest.mark.parametrize("name", ["dir", "timeout", "sede"])
def test_a_jobs_own_input_variable_is_passed_over_aloud(name, job, answers):
    ran = job(submission=save(answers), seed=42, **{name: "1"})
    assert ran.code == 0
    assert f"::warning title=specforge::Ignored INPUT_{name.upper()}" in ran.out


@pytest.mark.parametrize("name", ["nightly\xa0gate", "👩\u200d💻 night"])
def test_ordinary_text_is_a_name(name, cli):
    assert cli("run", "bfs", "--n", 2, "--name", name, "--json").report["name"] == name
