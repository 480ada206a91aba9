"""Every setting: how it is read, its defaults, where it applies, and how it can loosen the gate."""

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ..basics.errors import InputError, Notice
from ..basics.limits import TASKS
from ..basics.text import show
from ..suites import ASKS, CIRCUITS, CLASSIC, CORNERS, DIFFICULTIES, PROGRAMS, SUITES, VIEWS
from . import values
from .adapters import ADAPTERS, FORMATS
from .option import OPTIONS as OPTIONS
from .option import Group, Loosening, Option, Spelling, Typed
from .values import boolean, lines, one_of, or_none, paths, share, text, whole

T = TypeVar("T")

CONFIG_FILE = "specforge.yml"
PROGRAM_SECONDS = 60.0  # where `timeout` is unset
TASK_FILE_NAMES = ("tasks", "extra-tasks")
SUITES_OWN_NAMES = ("view", "ask", "skip-features")  # which only some suites have
TASK_SET_NAMES = ("suite", "seed", "n", "difficulty", *SUITES_OWN_NAMES)
VERDICT_PATTERNS = ("violated-when", "safe-when")
ADAPTER_NAMES = ("adapter", "format")  # two spellings of one setting
READING_NAMES = (*ADAPTER_NAMES, *VERDICT_PATTERNS, "exit-codes")  # how a solver is talked to
SOLVER_NAMES = ("solver", "build", *READING_NAMES)
_SECRETS = ("seed", "github-token", "header")

# "tasks" is the Action's `mode: tasks`.
_SCORING = ("score", "run", "check", "init")
_JUDGING = (*_SCORING, "explain", "shrink")
_CHOOSING = (*_JUDGING, "generate", "export", "audit", "tasks", "compare")
_SOLVING = ("run", "check", "shrink", "fuzz")
_READING_THE_FILE = tuple(command for command in (*_CHOOSING, "fuzz") if command != "init")
_READING_SILENCE = ("score", "run", "init", "explain", "compare")
_LOCAL: tuple[Spelling, ...] = ("flag", "key")


def _optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda raw: parse(raw) if raw else None


def _is_raised(old: float | None, new: float | None) -> bool:
    """None is no limit."""
    return old is not None and (new is None or new > old)


def _is_longer(old: float | None, new: float | None) -> bool:
    return (new or PROGRAM_SECONDS) > (old or PROGRAM_SECONDS)


def _lacks_some(old: Sequence[str], new: Sequence[str]) -> bool:
    return not set(old) <= set(new)


def _is_easier(old: str, new: str) -> bool:
    return DIFFICULTIES.index(new) < DIFFICULTIES.index(old)


def _is_easier_suite(old: str, new: str) -> bool:
    for_one_language = (CIRCUITS.name, PROGRAMS.name)
    return bool(SUITES[new].caveat) or (old in (CORNERS.name, *for_one_language) and new not in for_one_language)


_WIDER = Loosening("a wider tolerance", _is_raised)
_OTHER_READING = Loosening("the output is read in another way", lambda old, new: old is not None)
_path = or_none(values.output_path)


def parse(name: str, typed: Typed) -> Any:
    try:
        return OPTIONS[name].parse(typed.text)
    except ValueError as error:
        found = "" if name in _SECRETS else f" is {show(typed.text)}, but"
        raise InputError(f"{name}{found} must be {error}.", typed.file, typed.line) from None


@dataclass(frozen=True)
class Settings:
    typed: Mapping[str, str] = field(default_factory=dict)  # the valid text of each setting that was given
    profile: Mapping[str, str] = field(
        default_factory=dict
    )  # the defaults, where the command's differ from the usual ones
    explicit: Collection[str] = ()  # those that were given as an input or a flag
    file: str | None = None
    from_file: Mapping[str, Typed] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    problem: InputError | None = None  # then the values are only those that could be read
    _parsed: dict[str, Any] = field(default_factory=dict, init=False)

    # fmt: off
    submission = Option(Group.CREDIT, paths, "submission.json", ("score", "explain", "init"),
        "The answers to score: a file, or several files or globs, one per line.",
        loosens=Loosening("another file is scored"), is_reproduced=False)
    suite = Option(Group.TASKS, one_of(*SUITES), CLASSIC.name, (*_CHOOSING, "fuzz"),
        "corners-v1 gates a checker, circuits-v1 one that reads AIGER, and programs-v1 SPIN, Rumur or TLC. fresh-v1 "
        "ranks solvers, and stories-v1 tests reading. classic is easily passed.",
        under_check=CORNERS.name, loosens=Loosening("an easier suite", _is_easier_suite))
    seed = Option(Group.TASKS, text, "0", (*_CHOOSING, "fuzz"),
        "Any text, such as a commit hash or a secret. classic takes only an integer.",
        loosens=Loosening("another seed"))
    n = Option(Group.TASKS, whole(1, TASKS), "20", _CHOOSING,
        "Number of tasks, 1 to 100,000.", under_check="300", loosens=Loosening("fewer tasks", operator.gt))
    difficulty = Option(Group.TASKS, one_of(*DIFFICULTIES), "medium", _CHOOSING,
        "easy, medium or hard; fresh-v1 adds extreme.", loosens=Loosening("easier tasks", _is_easier))
    view = Option(Group.TASKS, _optional(one_of(*VIEWS)), "", _CHOOSING,
        "For stories-v1: table, prose, code or terse. Unset, it is table, or prose for ask: model.",
        loosens=Loosening("less to read", lambda old, new: old is not None and new in (None, "table")))
    ask = Option(Group.TASKS, one_of(*ASKS), ASKS[0], _CHOOSING,
        "For stories-v1: verdict, model, repair, refine (a policy against its intent) or complete.",
        loosens=Loosening("another question"))
    skip_features = Option(Group.TASKS, values.names, "", (*_CHOOSING, "fuzz"),
        "For circuits-v1 and programs-v1: what the checker doesn't support, separated by commas. info lists the names.",
        loosens=Loosening("less is tested", lambda old, new: _lacks_some(new, old)))
    tasks = Option(Group.TASKS, paths, "", _CHOOSING,
        "Task files, or your own models or designs, in place of generated tasks: a file or glob per line or flag.",
        loosens=Loosening("other tasks", lambda old, new: not old or _lacks_some(old, new)))
    extra_tasks = Option(Group.TASKS, paths, "", (*_CHOOSING, "fuzz"),
        "Task files, or folders of them, to add to the set: one per line, or per flag.",
        loosens=Loosening("fewer tasks", _lacks_some))
    only = Option(Group.TASKS, lines, "", ("run", "check", "export"),
        "Takes just the task with this id, or the start of it. Repeat it for more.", spellings=("flag",))
    min_balanced_accuracy = Option(Group.GATES, share, "0", _SCORING,
        "The lowest score that passes, such as 0.9 or 90%.", loosens=Loosening("a lower threshold", operator.gt))
    max_unreplayed_claims = Option(Group.GATES, or_none(whole(0)), "0", _SCORING,
        "Limit on unreplayed claims plus rejected proofs and machines; none turns this gate off.", loosens=_WIDER)
    max_wrong_verdicts = Option(Group.GATES, or_none(whole(0)), "none", _SCORING,
        "Limit on missed violations plus false alarms. Unknown, time-outs and crashes don't count.",
        under_check="0", loosens=_WIDER)
    max_newly_wrong = Option(Group.BASELINE, or_none(whole(0)), "none", _SCORING,
        "Limit on wrong verdicts where the base's was not wrong. With no base, all count.",
        under_check="0", loosens=_WIDER)
    max_new_crashes = Option(Group.BASELINE, or_none(whole(0)), "none", _SCORING,
        "Limit on tasks where the solver crashes, floods or prints something unreadable, and the base did not.",
        under_check="0", loosens=_WIDER)
    max_changed_verdicts = Option(Group.BASELINE, or_none(whole(0)), "none", _SCORING,
        "Limit on tasks with no label where the solver's verdict is the opposite of the base's.",
        under_check="0", loosens=_WIDER)
    missing_answers = Option(Group.CREDIT, one_of("uncredited", "safe"), "uncredited", _READING_SILENCE,
        "What a task with no entry counts as: uncredited or safe.",
        loosens=Loosening("silence earns credit", lambda old, new: new == "safe"))
    require_proofs = Option(Group.CREDIT, boolean, "false", (*_JUDGING, "export", "fuzz", "compare"),
        "A safe verdict earns credit only with a proof that checks.",
        loosens=Loosening("proofs are no longer required", operator.gt))
    require_traces = Option(Group.CREDIT, boolean, "true", (*_JUDGING, "fuzz", "compare"),
        "A violated verdict earns credit only with a trace. A trace that is given must replay in any case.",
        loosens=Loosening("traces are no longer required", operator.gt))
    baseline = Option(Group.BASELINE, values.path, "auto", (*_SCORING, "shrink"),
        "What to compare with: auto (the base commit), none, a file, or git:REF where there is git.",
        loosens=Loosening("another baseline", lambda old, new: new.lower() != "auto"), is_reproduced=False)
    require_baseline = Option(Group.BASELINE, boolean, "false", _SCORING,
        "Having nothing to compare with fails the gate.",
        loosens=Loosening("a baseline is no longer required", operator.gt))
    max_regression = Option(Group.BASELINE, share, "0", _SCORING,
        "The drop in balanced accuracy that is tolerated, such as 0.05 or 5%.", loosens=_WIDER)
    max_newly_failing = Option(Group.BASELINE, or_none(whole(0)), "none", _SCORING,
        "Limit on tasks that go from credited to uncredited.", loosens=_WIDER)
    significance = Option(Group.BASELINE, or_none(values.significance_level), "none", _SCORING,
        "For noisy solvers: a drop fails only if the paired test gives p below this.",
        loosens=Loosening("more drops are excused", lambda old, new: _is_raised(new, old)))
    sarif_file = Option(Group.REPORTS, _path, "none", _SCORING,
        "Where to write the SARIF log; none turns it off.", in_action="specforge.sarif", writer="sarif:render_sarif")
    report_file = Option(Group.REPORTS, _path, "none", (*_SCORING, "compare"),
        "Where to write the JSON report; none turns it off.", in_action="specforge-report.json")
    junit_file = Option(Group.REPORTS, _path, "none", _SCORING,
        "Where to write JUnit XML.", writer="junit:render_junit")
    summary_file = Option(Group.REPORTS, _path, "none", (*_SCORING, "compare"),
        "Where to write a copy of the Markdown summary.", writer="summary:render_summary")
    badge_file = Option(Group.REPORTS, _path, "none", (*_SCORING, "compare"),
        "Where to write an SVG badge with the score.", writer="badge:render_result_badge")
    html_file = Option(Group.REPORTS, _path, "none", ("compare",),
        "Where compare writes one self-contained page with charts.", spellings=_LOCAL)
    comment = Option(Group.REPORTS, one_of("never", "on-failure", "always"), "never", _SCORING,
        "When to comment on the pull request: never, on-failure or always.")
    name = Option(Group.REPORTS, text, "", _SCORING,
        "Tells matrix jobs' comments and reports apart. Unset, it is the submission's path, suite and difficulty.")
    hide_seed = Option(Group.TASKS, boolean, "false", _CHOOSING,
        "Keeps the seed out of every output; the task-set digest stands for it. Not with classic.",
        loosens=Loosening("the seed is no longer hidden", operator.gt))
    shard = Option(Group.TASKS, _optional(values.shard), "", ("run", "check", "export", "tasks"),
        "I/K takes every Kth task, starting with the Ith. In the root action, it goes with mode: tasks.",
        spellings=("input", "flag"))
    config = Option(Group.OTHER, _path, CONFIG_FILE, _READING_THE_FILE,
        "The settings file, which is optional unless named; none reads no file.", spellings=("input", "flag"))
    defaults = Option(Group.OTHER, _optional(values.exactly("check")), "", _READING_THE_FILE,
        "check gives every command check's default suite, n and seed.", spellings=("key",),
        loosens=Loosening("other commands get other tasks", lambda old, new: new is None))
    github_token = Option(Group.OTHER, text, "", ("score", "tasks", "check"),
        "Reads the base commit and writes the comment. Unset, it is the job's token.", spellings=("input",))
    working_directory = Option(Group.OTHER, values.path, "", ("score", "tasks", "check"),
        "The folder that paths and specforge.yml are read from. Unset, it is the workspace.", spellings=("input",))
    mode = Option(Group.OTHER, one_of("score", "tasks"), "score", ("score", "tasks"),
        "score, or tasks to write blind tasks for your solver.", spellings=("input",))
    tasks_file = Option(Group.OTHER, values.output_path, "specforge-tasks.jsonl", ("tasks",),
        "Where mode: tasks writes the blind tasks.", spellings=("input", "key"))
    solver = Option(Group.SOLVER, values.command, "", (*_SOLVING, "init"),
        "The solver's command, as one line. It runs in your checkout, once for each task.")
    build = Option(Group.SOLVER, values.script, "", (*_SOLVING, "init"),
        "A shell command that builds the solver. check runs it in the base too.")
    adapter = Option(Group.SOLVER, one_of(*ADAPTERS), "json", (*_SOLVING, "init", "score", "explain", "compare"),
        "How to talk to the solver, and so which of your files are tasks: json, aiger, abc, spin, rumur, tlc or text.")
    format = Option(Group.SOLVER, one_of(*FORMATS), "json", (*_SOLVING, "init"),
        "The older spelling of adapter, for json and aiger.")
    violated_when = Option(Group.SOLVER, _optional(values.pattern), "", ("run", "check", "shrink", "init"),
        "For adapter text: a regular expression. The verdict is violated if a line of the output has a match.",
        loosens=_OTHER_READING)
    safe_when = Option(Group.SOLVER, _optional(values.pattern), "", ("run", "check", "shrink", "init"),
        "For adapter text: a regular expression. The verdict is safe if a line of the output has a match.",
        loosens=_OTHER_READING)
    exit_codes = Option(Group.SOLVER, values.exit_codes, "", (*_SOLVING, "init"),
        "More exit codes that are normal for the solver, such as 1 or 1,12.",
        loosens=Loosening("fewer crashes count", lambda old, new: _lacks_some(new, old)))
    max_slowdown = Option(Group.BASELINE, or_none(values.factor), "1.5", ("check", "init"),
        "Fails when the solver is surely this many times slower than the base's; none turns this gate off.",
        loosens=_WIDER)
    shrink = Option(Group.SHRINKING, whole(0, 20), "3", ("check", "init"),
        "How many failures to shrink for the report; 0 for none.")
    locate = Option(Group.SHRINKING, values.seconds_or_zero, "120", ("check", "init"),
        "Seconds to spend on finding the changed lines behind a new failure; 0 for none.")
    seconds = Option(Group.SHRINKING, values.seconds, "60", ("shrink", "fuzz"),
        "How long to look for a smaller task, or for failures.", spellings=("flag",))
    calls = Option(Group.SHRINKING, whole(1), "1000", ("shrink",),
        "The most runs of the solver while shrinking.", spellings=("flag",))
    timeout = Option(Group.SOLVER, _optional(values.seconds), "", (*_SOLVING, "init"),
        "Seconds for each task. Unset, it is 60 for a command, 600 for each llm request, and no limit for bfs.",
        loosens=Loosening("more time", _is_longer))
    memory = Option(Group.SOLVER, _optional(values.mebibytes), "", (*_SOLVING, "init"),
        "Memory for each run of a program, in MiB or as 2G. Linux only.",
        loosens=Loosening("more memory", _is_raised))
    jobs = Option(Group.SOLVER, whole(1, 1024), "1", ("run", "check", "fuzz", "init"),
        "Tasks to solve at once.")
    env = Option(Group.SOLVER, lines, "", _SOLVING,
        "Environment variables to pass on to the solver and its build: a name per line, or per flag.",
        spellings=("input", "flag"))
    allow_network = Option(Group.SOLVER, boolean, "false", _SOLVING,
        "Lets the program use the network.", spellings=("input", "flag"), under_check="true")
    show_stderr = Option(Group.SOLVER, boolean, "false", ("run", "check"),
        "Prints the end of what the program wrote to stderr, after each task.", spellings=("input", "flag"))
    endpoint = Option(Group.MODEL, text, "", ("run",),
        "For llm: the address of an OpenAI-compatible server, such as http://127.0.0.1:8080/v1.",
        spellings=("flag",), is_reproduced=False)
    api_key_env = Option(Group.MODEL, text, "OPENAI_API_KEY", ("run",),
        "For llm: the environment variable that holds the key.", spellings=("flag",))
    model = Option(Group.MODEL, text, "", ("run",),
        "For llm: the model's name.", spellings=_LOCAL)
    attempts = Option(Group.MODEL, whole(1, 100), "1", ("run",),
        "For llm: tries for each task, with the checker's reason after each that fails.",
        spellings=_LOCAL, loosens=Loosening("more attempts", operator.lt))
    max_tokens = Option(Group.MODEL, _optional(whole(1, 10_000_000)), "", ("run",),
        "For llm: the most tokens in a reply. Unset, the server decides.", spellings=_LOCAL)
    temperature = Option(Group.MODEL, _optional(values.number), "", ("run",),
        "For llm: the sampling temperature. Unset, the server decides.", spellings=_LOCAL)
    system_prompt = Option(Group.MODEL, values.paragraphs, "", ("run",),
        "For llm: a system message to put before each task.", spellings=_LOCAL)
    request_field = Option(Group.MODEL, values.assignments, "", ("run",),
        "For llm: NAME=VALUE to add to each request, such as reasoning_effort=high. VALUE may be JSON.",
        spellings=_LOCAL)
    header = Option(Group.MODEL, values.headers, "", ("run",),
        "For llm: 'NAME: VALUE' to send with each request. $VARIABLE is read from the environment.",
        spellings=("flag",))
    solver_name = Option(Group.SOLVER, text, "", ("run",),
        "Who answered, for _meta and compare. Unset, it is the model's name, the built-in's, or the command.",
        spellings=_LOCAL)
    # fmt: on

    def get(self, name: str) -> Any:
        if name not in self._parsed:
            self._parsed[name] = OPTIONS[name].parse(self.text(name))
        return self._parsed[name]

    def text(self, name: str) -> str:
        if name == "adapter" and name not in self.typed and "format" in self.typed:
            return self.typed["format"]
        return self.typed.get(name, self.profile.get(name, OPTIONS[name].default))

    def gave(self, name: str) -> bool:
        return name in self.typed

    def replace(self, given: Mapping[str, Typed], without: Collection[str] = ()) -> "Settings":
        """Raises InputError for a bad value."""
        for name, typed in given.items():
            parse(name, typed)
        kept = {name: text for name, text in self.typed.items() if name not in without}
        return replace(self, typed=kept | {name: typed.text for name, typed in given.items()})

    @property
    def own_suffix(self) -> str | None:
        """Of the files that are each a task as they stand."""
        return ADAPTERS[self.adapter].own_suffix

    def require_valid(self) -> None:
        if self.problem:
            raise self.problem

    def part(self, kind: type[T]) -> T:
        """A named tuple of the settings that its fields name, for code that needs no others."""
        return kind(*(getattr(self, name) for name in kind._fields))  # type: ignore[attr-defined]

    def report_paths(self) -> list[str]:
        """Of a gate."""
        written = [self.get(name) for name, option in OPTIONS.items() if option.writer]
        return [path for path in (self.report_file, *written) if path]
