"""Combines inputs or flags, the settings file and the defaults, and refuses what doesn't make sense."""

import os
from collections.abc import Mapping

from ..basics.errors import InputError
from ..basics.limits import SETTINGS_BYTES
from ..basics.text import did_you_mean, show
from ..basics.unreadable import Repeated
from ..suites import FRESH, SUITES, Suite, view_of
from ..system.files import read_bytes
from .definitions import ACTION_DEFAULTS, CHECK_DEFAULTS, OPTIONS, TASK_SET_NAMES, Settings, Typed

_SECRETS = ("seed", "github-token", "header")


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


def apply(settings: Settings, name: str, typed: Typed) -> None:
    try:
        settings.values[name] = OPTIONS[name].parse(typed.text)
    except ValueError as error:
        found = "" if name in _SECRETS else f" is {show(typed.text)}, but"
        raise InputError(f"{name}{found} must be {error}.", typed.file, typed.line) from None
    settings.typed[name] = typed.text


def resolve(
    given: Mapping[str, str], command: str, in_action: bool = False, refused: InputError | None = None
) -> Settings:
    """Reads all that it can, so that a failed run can still take back the last one's reports. Call `require_valid`.

    `refused` is a problem that the caller found with what was given.
    """
    settings = Settings()
    if in_action and command != "tasks":
        settings.values.update(ACTION_DEFAULTS)
    if command in ("check", "fuzz") or (command == "init" and given.get("solver")):
        settings.use_defaults(CHECK_DEFAULTS)
    elif command == "init":
        settings.use_defaults({"suite": FRESH.name})
    explicit = {name: Typed(text.strip()) for name, text in given.items() if text.strip()}
    settings.explicit = set(explicit)
    problems = [*([refused] if refused else []), *_apply_all(settings, explicit)]
    try:
        from_file = _from_file(settings) if command in OPTIONS["config"].commands else {}
    except InputError as error:
        problems.append(error)
        from_file = {}
    settings.from_file = from_file
    if "tasks" in explicit:  # it replaces the file's whole choice of tasks
        from_file = {name: typed for name, typed in from_file.items() if name not in (*TASK_SET_NAMES, "extra-tasks")}
    problems += _apply_all(settings, {name: typed for name, typed in from_file.items() if name not in explicit})
    problems += _apply_all(Settings(), from_file)  # a bad value is an error even where a flag beats it
    if not problems and (conflict := None if command in ("fuzz", "compare") else conflict_in(settings, command)):
        problems.append(InputError(conflict))
    settings.problem = next(iter(problems), None)
    return settings


def _apply_all(settings: Settings, given: Mapping[str, Typed]) -> list[InputError]:
    problems = []
    for name, typed in given.items():
        try:
            apply(settings, name, typed)
        except InputError as error:
            problems.append(error)
    return problems


def _from_file(settings: Settings) -> dict[str, Typed]:
    path = settings.config
    if path and not settings.gave("config") and not os.path.exists(path):
        if os.path.exists(misnamed := path.replace(".yml", ".yaml")):
            raise InputError(f"settings are read from {path}. Rename this file, or name it in `config`.", misnamed)
        return {}
    settings.file = path
    return read_settings_file(read_bytes(path, SETTINGS_BYTES), path) if path else {}


def _suite_conflict(settings: Settings, suite: Suite) -> str | None:
    if settings.hide_seed and suite.integer_seed:
        return f"hide-seed conflicts with suite {suite.name}, whose task ids hold the seed. Use another suite."
    if settings.difficulty not in suite.difficulties:
        having = " or ".join(other.name for other in SUITES.values() if settings.difficulty in other.difficulties)
        fix = f"Use suite {having}, or difficulty {suite.difficulties[-1]}"
        return f"difficulty {settings.difficulty} conflicts with suite {suite.name}. {fix}."
    if settings.ask != "verdict" and settings.require_proofs and "require-proofs" in settings.explicit:
        return f"require-proofs has no effect with ask {settings.ask}. Leave it out."
    try:
        view_of(suite.name, settings.view, settings.ask)
    except ValueError as error:
        return f"{error}."
    try:
        suite.parse_seed(settings.seed)
    except ValueError as error:
        return f"seed is {show(settings.seed)}, but {error}. The other suites take any text."
    return None


def conflict_in(settings: Settings, command: str) -> str | None:
    if settings.tasks:
        if chosen := [name for name in TASK_SET_NAMES if settings.gave(name)]:
            return f"tasks and {chosen[0]} conflict: tasks come from a file or from a seed. Remove one of them."
    elif conflict := _suite_conflict(settings, SUITES[settings.suite]):
        return conflict
    elif settings.hide_seed and not settings.gave("seed"):
        return "hide-seed is on, but the seed is empty. Set it; a fork's pull request can't read secrets."
    if command in OPTIONS["baseline"].commands and settings.require_baseline and settings.baseline.lower() == "none":
        return "require-baseline conflicts with baseline: none. Remove one of them."
    return None
