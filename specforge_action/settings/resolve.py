"""Combines inputs or flags, the settings file and the defaults, and refuses what doesn't make sense."""

import dataclasses
import os
from collections.abc import Collection, Mapping, Sequence

from ..basics.errors import InputError, Notice
from ..basics.limits import SETTINGS_BYTES
from ..basics.text import did_you_mean, show
from ..basics.unreadable import Repeated
from ..kinds import MACHINE_ASKS
from ..suites import CIRCUITS, PROGRAMS, SUITES, Suite, view_of
from ..system.files import read_bytes
from .adapters import KNOWN_PROGRAMS
from .definitions import ADAPTER_NAMES, OPTIONS, SOLVER_NAMES, TASK_SET_NAMES, VERDICT_PATTERNS, Settings, parse
from .option import Typed
from .profiles import defaults_for, has_checks_tasks

_OTHER_TASKS = (
    "This command and `check` have different default tasks. To give both the same, add `defaults: check` to {}."
)


def read_settings_file(data: bytes, name: str) -> dict[str, Typed]:
    from ..documents.read import read_settings_document

    document = read_settings_document(data, name)
    if not document.values:
        return {}
    content = document.values[0]
    if len(document.values) > 1 or not isinstance(content, dict):
        raise InputError("it must be one YAML object, with lines such as `n: 20`.", name)
    if isinstance(content, Repeated):
        first, *_, last = document.lines((0, content.repeated_key))
        raise InputError(f"{show(content.repeated_key)} is already set on line {first}. Keep one.", name, last)
    keys = [key for key, option in OPTIONS.items() if "key" in option.spellings]
    found = {}
    for key, value in content.items():
        line = document.span((0, key)).line
        if key not in keys:
            spelling = f"the flag --{key}" if key in OPTIONS and "flag" in OPTIONS[key].spellings else "an input"
            problem = f"{key} can't be set in a file. Give it as {spelling}"
            raise InputError(
                f"{problem if key in OPTIONS else f'unknown setting {show(key)}{did_you_mean(key, keys)}'}.", name, line
            )
        if OPTIONS[key].is_list and isinstance(value, list) and all(isinstance(v, str) for v in value):
            value = "\n".join(value)
        if not isinstance(value, str):
            raise InputError(f"{key} takes a single value, not {show(value)}.", name, line)
        if value.strip():
            found[key] = Typed(value.strip(), name, line)
    return found


def resolve(
    given: Mapping[str, str],
    command: str,
    in_action: bool = False,
    refused: InputError | None = None,
    operand: str = "",
    notices: Sequence[Notice] = (),
    named_solver: str = "",
) -> Settings:
    """Reads all that it can, so that a failed run can still take back the last one's reports. Call `require_valid`.

    `refused` is a problem that the caller found with what was given. `operand` is the task or solver that it names.
    `named_solver` is the word after `run`, which may be an adapter's name.
    """
    problems = [refused] if refused else []
    flags = {name: Typed(text.strip()) for name, text in given.items() if text.strip()}
    typed, path, from_file = _valid(flags, problems), None, {}
    try:
        if command in OPTIONS["config"].commands and (path := _settings_path(Settings(typed))):
            from_file = read_settings_file(read_bytes(path, SETTINGS_BYTES), path)
    except InputError as error:
        problems.append(error)
    skipped = {*flags, *_keys_to_skip(command, flags, from_file, operand)}
    in_file = _valid(from_file, problems)  # a bad value is an error even where a flag beats it
    typed |= {name: text for name, text in in_file.items() if name not in skipped}
    if "solver" in in_file and _has_other_tasks_than_check(command, typed, operand):
        notices = [*notices, Notice("notice", _OTHER_TASKS.format(path), path)]
    profile = defaults_for(command, typed, operand, in_action)
    if named_solver in KNOWN_PROGRAMS:
        profile["adapter"] = named_solver
    settings = Settings(typed, profile, frozenset(flags), path, from_file, notices)
    if not problems and command != "compare" and (conflict := conflict_in(settings, command)):
        problems.append(InputError(conflict))
    return dataclasses.replace(settings, problem=problems[0]) if problems else settings


def _valid(given: Mapping[str, Typed], problems: list[InputError]) -> dict[str, str]:
    """The text of those that can be read. The others are added to `problems`."""
    valid = {}
    for name, typed in given.items():
        try:
            parse(name, typed)
            valid[name] = typed.text
        except InputError as error:
            problems.append(error)
    return valid


def _keys_to_skip(command: str, flags: Collection[str], from_file: Mapping[str, Typed], operand: str) -> list[str]:
    skipped = []
    if "tasks" in flags:  # it replaces the file's whole choice of tasks
        skipped += [*TASK_SET_NAMES, "extra-tasks"]
    if command == "run" and operand:
        skipped += SOLVER_NAMES
    if any(name in flags for name in ADAPTER_NAMES):
        skipped += ADAPTER_NAMES
    if command == "fuzz":  # the file's tasks are the gate's, but a suite that is made for the checker is kept
        is_made_for_it = "suite" in from_file and from_file["suite"].text.lower() in (CIRCUITS.name, PROGRAMS.name)
        followed = ("suite", "skip-features") if is_made_for_it else ()
        skipped += [name for name in (*TASK_SET_NAMES, "tasks", "hide-seed") if name not in followed]
    if command == "compare":  # the paths in the file are the gate's
        skipped += [name for name, option in OPTIONS.items() if option.writer or name == "report-file"]
    return skipped


def _has_other_tasks_than_check(command: str, typed: Mapping[str, str], operand: str) -> bool:
    leaves_some_unset = "tasks" not in typed and not typed.keys() >= {"suite", "n", "seed"}
    takes_its_own = command in ("fuzz", "compare")
    return leaves_some_unset and not takes_its_own and not has_checks_tasks(command, typed, operand)


def _settings_path(settings: Settings) -> str | None:
    path = settings.config
    if path and not settings.gave("config") and not os.path.exists(path):
        if os.path.exists(misnamed := path.replace(".yml", ".yaml")):
            raise InputError(f"settings are read from {path}. Rename this file, or name it in `config`.", misnamed)
        return None
    return path


def _suite_conflict(settings: Settings, suite: Suite) -> str | None:
    if settings.hide_seed and suite.integer_seed:
        return f"hide-seed conflicts with suite {suite.name}, whose task ids hold the seed. Use another suite."
    if settings.difficulty not in suite.difficulties:
        having = " or ".join(other.name for other in SUITES.values() if settings.difficulty in other.difficulties)
        fix = f"Use suite {having}, or difficulty {suite.difficulties[-1]}"
        return f"difficulty {settings.difficulty} conflicts with suite {suite.name}. {fix}."
    if settings.ask in MACHINE_ASKS and settings.require_proofs and "require-proofs" in settings.explicit:
        return f"require-proofs has no effect with ask {settings.ask}. Leave it out."
    try:
        view_of(suite.name, settings.view, settings.ask)
        suite.check_skipped(settings.skip_features)
    except ValueError as error:
        return f"{error}."
    try:
        suite.parse_seed(settings.seed)
    except ValueError as error:
        return f"seed is {show(settings.seed)}, but {error}. The other suites take any text."
    return None


def _adapter_conflict(settings: Settings, command: str) -> str | None:
    adapter = settings.adapter
    if settings.gave("format") and settings.format != adapter:
        return f"format {settings.format} conflicts with adapter {adapter}. Keep only adapter."
    patterns = [name for name in VERDICT_PATTERNS if settings.gave(name)]
    if adapter != "text":
        is_overridden = any(name in settings.explicit for name in ADAPTER_NAMES)  # then the file's go with its adapter
        idle = [name for name in patterns if name in settings.explicit or not is_overridden]
        return (
            f"{idle[0]} has no effect with adapter {adapter}. Set `adapter: text`, or leave it out." if idle else None
        )
    if command == "fuzz":
        return "fuzz generates its tasks, and adapter text takes only your own files. Use `check` with `tasks`."
    if command not in OPTIONS["violated-when"].commands:
        return None
    if not settings.tasks:
        return "adapter text takes only your own files. Name them in `tasks`, such as tests/**/*.smt2."
    if not patterns:
        return "adapter text needs `violated-when` and `safe-when`, to find the verdict in the solver's output."
    return None


def conflict_in(settings: Settings, command: str) -> str | None:
    if conflict := _adapter_conflict(settings, command):
        return conflict
    if settings.tasks:
        if chosen := [name for name in TASK_SET_NAMES if settings.gave(name)]:
            return f"tasks and {chosen[0]} conflict: tasks come from a file or from a seed. Remove one of them."
    elif conflict := _suite_conflict(settings, SUITES[settings.suite]):
        return conflict
    elif settings.hide_seed and not settings.gave("seed"):
        return "hide-seed is on, but the seed is empty. Set it; a fork's pull request can't read secrets."
    if command == "run" and settings.gave("build") and not settings.gave("solver"):
        return "build has no effect on run without `solver`. Leave it out."
    if command in OPTIONS["baseline"].commands and settings.require_baseline and settings.baseline.lower() == "none":
        return "require-baseline conflicts with baseline: none. Remove one of them."
    return None
