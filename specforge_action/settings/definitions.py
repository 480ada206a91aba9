"""Every setting: how it is read, its default, and where it applies."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from ..basics.errors import InputError, Notice
from ..basics.limits import TASKS
from ..suites import ASKS, CLASSIC, CORNERS, DIFFICULTIES, SUITES, VIEWS
from . import values
from .values import boolean, lines, one_of, or_none, paths, share, text, whole

T = TypeVar("T")
Spelling = Literal["input", "flag", "key"]

CONFIG_FILE = "specforge.yml"
PROGRAM_SECONDS = 60.0  # where `timeout` is unset
ACTION_DEFAULTS = {"sarif-file": "specforge.sarif", "report-file": "specforge-report.json"}

# What differs under `check`, which also takes HEAD's commit hash for the seed.
CHECK_DEFAULTS = {
    "suite": CORNERS.name,
    "n": "300",
    "max-wrong-verdicts": "0",
    "max-newly-wrong": "0",
    "max-new-crashes": "0",
    "allow-network": "true",
}

# "tasks" is the Action's `mode: tasks`.
_SCORING = ("score", "run", "check", "init")
_JUDGING = (*_SCORING, "explain", "shrink")
_CHOOSING = (*_JUDGING, "generate", "export", "audit", "tasks", "compare")
_OWN_SOLVER = ("check", "shrink", "fuzz")
_SOLVING = ("run", *_OWN_SOLVER)
_EVERYWHERE: tuple[Spelling, ...] = ("input", "flag", "key")
_LOCAL: tuple[Spelling, ...] = ("flag", "key")


class Typed(NamedTuple):
    text: str
    file: str | None = None
    line: int | None = None


class Option(Generic[T]):
    def __init__(
        self,
        parse: Callable[[str], T],
        default: str,
        commands: Collection[str],
        meaning: str,
        spellings: tuple[Spelling, ...] = _EVERYWHERE,
    ) -> None:
        self.parse, self.default, self.commands = parse, default, commands
        self.meaning, self.spellings = meaning, spellings
        self.is_list = parse in (values.lines, values.paths, values.headers, values.assignments)

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.name = attribute.replace("_", "-")
        OPTIONS[self.name] = self

    def __get__(self, settings: "Settings", owner: type) -> T:
        if self.name not in settings.values:
            settings.values[self.name] = self.parse(settings.text(self.name))
        value: T = settings.values[self.name]
        return value


def _optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda raw: parse(raw) if raw else None


OPTIONS: dict[str, Option[Any]] = {}
_path = or_none(values.output_path)


class Settings:
    """`typed` holds the text of each setting that was given, and `explicit` names those not from the file."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.typed: dict[str, str] = {}
        self.explicit: set[str] = set()
        self.file: str | None = None
        self.from_file: dict[str, Typed] = {}
        self.defaults: dict[str, str] = {}  # where the command's differ from the usual ones
        self.notices: list[Notice] = []
        self.problem: InputError | None = None  # then the values are only those that could be read

    # fmt: off
    submission = Option(paths, "submission.json", ("score", "explain", "init"),
        "The answers to score: a file, or several files or globs, one per line.")
    suite = Option(one_of(*SUITES), CLASSIC.name, _CHOOSING,
        "corners-v1 gates a checker, fresh-v1 ranks solvers, stories-v1 tests reading. classic is easily passed.")
    seed = Option(text, "0", (*_CHOOSING, "fuzz"),
        "Any text, such as a commit hash or a secret. classic takes only an integer.")
    n = Option(whole(1, TASKS), "20", _CHOOSING,
        "Number of tasks, 1 to 100,000.")
    difficulty = Option(one_of(*DIFFICULTIES), "medium", _CHOOSING,
        "easy, medium or hard; fresh-v1 adds extreme.")
    view = Option(_optional(one_of(*VIEWS)), "", _CHOOSING,
        "For stories-v1: table, prose or code. Unset, it is table, or prose for ask: model.")
    ask = Option(one_of(*ASKS), ASKS[0], _CHOOSING,
        "For stories-v1: verdict, model (write the machine) or repair (mend it).")
    tasks = Option(paths, "", _CHOOSING,
        "Task files, minicheck specs or AIGER files, in place of generated tasks: a file or glob per line or flag.")
    extra_tasks = Option(paths, "", _CHOOSING,
        "Task files, or folders of them, to add to the set: one per line, or per flag.")
    only = Option(lines, "", ("run", "check", "export"),
        "Takes just the task with this id, or the start of it. Repeat it for more.", ("flag",))
    min_balanced_accuracy = Option(share, "0", _SCORING,
        "The lowest score that passes, such as 0.9 or 90%.")
    max_unreplayed_claims = Option(or_none(whole(0)), "0", _SCORING,
        "Limit on unreplayed claims plus rejected proofs and machines; none turns this gate off.")
    max_wrong_verdicts = Option(or_none(whole(0)), "none", _SCORING,
        "Limit on missed violations plus false alarms. Unknown, time-outs and crashes don't count.")
    max_newly_wrong = Option(or_none(whole(0)), "none", _SCORING,
        "Limit on wrong verdicts where the base's was not wrong. With no base, all count.")
    max_new_crashes = Option(or_none(whole(0)), "none", _SCORING,
        "Limit on tasks where the solver crashes, floods or prints something unreadable, and the base did not.")
    missing_answers = Option(one_of("uncredited", "safe"), "uncredited", ("score", "run", "init", "explain", "compare"),
        "What a task with no entry counts as: uncredited or safe.")
    require_proofs = Option(boolean, "false", (*_JUDGING, "export", "fuzz", "compare"),
        "A safe verdict earns credit only with a proof that checks.")
    baseline = Option(values.path, "auto", _SCORING,
        "What to compare with: auto (the base commit), none, a file, or git:REF where there is git.")
    require_baseline = Option(boolean, "false", _SCORING,
        "Having nothing to compare with fails the gate.")
    max_regression = Option(share, "0", _SCORING,
        "The drop in balanced accuracy that is tolerated, such as 0.05 or 5%.")
    max_newly_failing = Option(or_none(whole(0)), "none", _SCORING,
        "Limit on tasks that go from credited to uncredited.")
    significance = Option(or_none(values.significance_level), "none", _SCORING,
        "For noisy solvers: a drop fails only if the paired test gives p below this.")
    sarif_file = Option(_path, "none", _SCORING,
        "Where to write the SARIF log; none turns it off.")
    report_file = Option(_path, "none", (*_SCORING, "compare"),
        "Where to write the JSON report; none turns it off.")
    junit_file = Option(_path, "none", _SCORING,
        "Where to write JUnit XML.")
    summary_file = Option(_path, "none", (*_SCORING, "compare"),
        "Where to write a copy of the Markdown summary.")
    badge_file = Option(_path, "none", (*_SCORING, "compare"),
        "Where to write an SVG badge with the score.")
    html_file = Option(_path, "none", ("compare",),
        "Where compare writes one self-contained page with charts.", _LOCAL)
    comment = Option(one_of("never", "on-failure", "always"), "never", _SCORING,
        "When to comment on the pull request: never, on-failure or always.")
    name = Option(text, "", _SCORING,
        "Tells matrix jobs' comments and reports apart. Unset, it is the submission's path, suite and difficulty.")
    hide_seed = Option(boolean, "false", _CHOOSING,
        "Keeps the seed out of every output; the task-set digest stands for it. Not with classic.")
    shard = Option(_optional(values.shard), "", ("run", "check", "export", "tasks"),
        "I/K takes every Kth task, starting with the Ith. In the root action, it goes with mode: tasks.",
        ("input", "flag"))
    config = Option(_path, CONFIG_FILE, [command for command in (*_CHOOSING, "fuzz") if command != "init"],
        "The settings file, which is optional unless named; none reads no file.", ("input", "flag"))
    github_token = Option(text, "", ("score", "tasks", "check"),
        "Reads the base commit and writes the comment. Unset, it is the job's token.", ("input",))
    working_directory = Option(values.path, "", ("score", "tasks", "check"),
        "The folder that paths and specforge.yml are read from. Unset, it is the workspace.", ("input",))
    mode = Option(one_of("score", "tasks"), "score", ("score", "tasks"),
        "score, or tasks to write blind tasks for your solver.", ("input",))
    tasks_file = Option(values.output_path, "specforge-tasks.jsonl", ("tasks",),
        "Where mode: tasks writes the blind tasks.", ("input", "key"))
    solver = Option(values.command, "", (*_OWN_SOLVER, "init"),
        "The solver's command, as one line. It runs in your checkout, once for each task.")
    build = Option(values.script, "", (*_OWN_SOLVER, "init"),
        "A shell command that builds the solver. check runs it in the base too.")
    format = Option(one_of("json", "aiger"), "json", (*_OWN_SOLVER, "init"),
        "What the solver reads: json on stdin, or aiger from the path that {} stands for.")
    max_slowdown = Option(or_none(values.factor), "1.5", ("check", "init"),
        "Fails when the solver is surely this many times slower than the base's; none turns this gate off.")
    shrink = Option(whole(0, 20), "3", ("check", "init"),
        "How many failures to shrink for the report; 0 for none.")
    seconds = Option(values.seconds, "60", ("shrink", "fuzz"),
        "How long to look for a smaller task, or for failures.", ("flag",))
    calls = Option(whole(1), "1000", ("shrink",),
        "The most runs of the solver while shrinking.", ("flag",))
    timeout = Option(_optional(values.seconds), "", _SOLVING,
        "Seconds for each task. Unset, it is 60 for programs, 600 for each llm request, and no limit for bfs.")
    memory = Option(_optional(values.mebibytes), "", _SOLVING,
        "Memory for each run of a program, in MiB or as 2G. Linux only.")
    jobs = Option(whole(1, 1024), "1", ("run", "check", "fuzz"),
        "Tasks to solve at once. fuzz uses every core unless this is set.")
    env = Option(lines, "", _SOLVING,
        "Environment variables to pass on to the solver and its build: a name per line, or per flag.",
        ("input", "flag"))
    allow_network = Option(boolean, "false", _SOLVING,
        "Lets the program use the network.", ("input", "flag"))
    show_stderr = Option(boolean, "false", ("run", "check"),
        "Prints the end of what the program wrote to stderr, after each task.", ("input", "flag"))
    endpoint = Option(text, "", ("run",),
        "For llm: the address of an OpenAI-compatible server, such as http://127.0.0.1:8080/v1.", ("flag",))
    api_key_env = Option(text, "OPENAI_API_KEY", ("run",),
        "For llm: the environment variable that holds the key.", ("flag",))
    model = Option(text, "", ("run",),
        "For llm: the model's name.", _LOCAL)
    attempts = Option(whole(1, 100), "1", ("run",),
        "For llm: tries for each task, with the checker's reason after each that fails.", _LOCAL)
    max_tokens = Option(_optional(whole(1, 10_000_000)), "", ("run",),
        "For llm: the most tokens in a reply. Unset, the server decides.", _LOCAL)
    temperature = Option(_optional(values.number), "", ("run",),
        "For llm: the sampling temperature. Unset, the server decides.", _LOCAL)
    system_prompt = Option(values.paragraphs, "", ("run",),
        "For llm: a system message to put before each task.", _LOCAL)
    request_field = Option(values.assignments, "", ("run",),
        "For llm: NAME=VALUE to add to each request, such as reasoning_effort=high. VALUE may be JSON.", _LOCAL)
    header = Option(values.headers, "", ("run",),
        "For llm: 'NAME: VALUE' to send with each request. $VARIABLE is read from the environment.", ("flag",))
    solver_name = Option(text, "", ("run",),
        "Who answered, for _meta and compare. Unset, it is the model's name, the built-in's, or the command.", _LOCAL)
    # fmt: on

    def require_valid(self) -> None:
        if self.problem:
            raise self.problem

    def part(self, kind: type[T]) -> T:
        """A named tuple of the settings that its fields name, for code that needs no others."""
        return kind(*(getattr(self, name) for name in kind._fields))  # type: ignore[attr-defined]

    def report_paths(self) -> list[str]:
        paths = (self.sarif_file, self.report_file, self.junit_file, self.summary_file, self.badge_file)
        return [path for path in paths if path]

    def get(self, name: str) -> Any:
        return OPTIONS[name].__get__(self, Settings)

    def text(self, name: str) -> str:
        return self.typed.get(name, self.defaults.get(name, OPTIONS[name].default))

    def use_defaults(self, defaults: Mapping[str, str]) -> None:
        self.defaults |= defaults
        for name in defaults.keys() - self.typed.keys():
            self.values.pop(name, None)

    def gave(self, name: str) -> bool:
        return name in self.typed


TASK_FILE_NAMES = ("tasks", "extra-tasks")
STORY_NAMES = ("view", "ask")
TASK_SET_NAMES = ("suite", "seed", "n", "difficulty", *STORY_NAMES)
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


def default_under(command: str, name: str) -> str:
    """As the manual says it."""
    own = {
        "check": CHECK_DEFAULTS | {"seed": "HEAD's commit hash"},
        "fuzz": CHECK_DEFAULTS | {"seed": "a new one each time"},
    }
    return own.get(command, {}).get(name, OPTIONS[name].default)
