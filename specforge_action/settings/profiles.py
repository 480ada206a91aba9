"""The defaults that differ by command. `resolve` applies them, and `--help` and the manual describe them."""

import os
from collections.abc import Mapping

from ..suites import CORNERS, FRESH, SUITES, suite_of
from .adapters import ADAPTERS
from .definitions import OPTIONS, TASK_SET_NAMES, Settings

CHECK_DEFAULTS = {name: option.under_check for name, option in OPTIONS.items() if option.under_check}
ACTION_DEFAULTS = {name: option.in_action for name, option in OPTIONS.items() if option.in_action}
_CHECK_TASKS = {name: text for name, text in CHECK_DEFAULTS.items() if name in TASK_SET_NAMES}
# What `init` writes for programs, which show faults in released checkers.
ONLY_NEW_FAULTS = {"max-wrong-verdicts": "none", "max-unreplayed-claims": "none", "max-newly-failing": "0"}
HEAD_SEED = "HEAD's commit hash"
_WITH_NETWORK = {"allow-network": CHECK_DEFAULTS["allow-network"]}


def has_checks_tasks(command: str, typed: Mapping[str, str], task_id: str) -> bool:
    """`task_id` is the one task that the command is about, if any."""
    if command == "check" or typed.get("defaults", "").lower() == "check":
        return True
    suite = suite_of(task_id)
    if command not in ("shrink", "explain") or "tasks" in typed:
        return False
    if command == "explain" and suite and suite.integer_seed and typed.keys().isdisjoint(TASK_SET_NAMES):
        return False  # such an id says all that is needed to make its task
    # These are given an id from `check`'s report, with no more than `check` was.
    return "solver" in typed or (task_id.startswith(CORNERS.id_prefix) and "suite" not in typed)


def defaults_for(command: str, typed: Mapping[str, str], task_id: str, in_action: bool) -> dict[str, str]:
    defaults = dict(ACTION_DEFAULTS) if in_action and command != "tasks" else {}
    if command == "init":
        if "solver" not in typed:
            return {"suite": FRESH.name}
        adapter = ADAPTERS[Settings(typed).adapter]
        return CHECK_DEFAULTS | ({"suite": adapter.suite} if adapter.suite else {})
    if command == "fuzz":
        from ..system.parallel import cores

        return CHECK_DEFAULTS | {"seed": str(int.from_bytes(os.urandom(5), "big")), "jobs": str(cores())}
    if command == "check":
        defaults |= CHECK_DEFAULTS
    if command == "shrink" or (command == "run" and "solver" in typed):
        defaults |= _WITH_NETWORK
    if has_checks_tasks(command, typed, task_id):
        defaults |= _CHECK_TASKS
        if typed.keys().isdisjoint(("seed", "tasks")):
            defaults |= _seed_of_head(typed.get("suite", CORNERS.name).lower())
    return defaults


def _seed_of_head(suite: str) -> dict[str, str]:
    from ..system.git import head_commit

    if (head := head_commit()) is None:
        return {}
    return {"seed": str(int(head[:8], 16)) if SUITES[suite].integer_seed else head}


def described_default(command: str, name: str) -> str:
    """As `--help` and the manifests say it. Empty if there is none."""
    usual = OPTIONS[name].default
    own = (CHECK_DEFAULTS | {"seed": HEAD_SEED}).get(name)
    if command == "fuzz":
        return (CHECK_DEFAULTS | {"seed": "a new one each time", "jobs": "every core"}).get(name, usual)
    if own is None:
        return usual
    if command == "check" or (command == "shrink" and name in _WITH_NETWORK):
        return own
    if command == "init":
        return ""  # it writes its own suggestions
    if command == "run" and name in _WITH_NETWORK:
        return f"{usual}, or {own} for the solver from the settings"
    if name not in TASK_SET_NAMES:
        return usual
    when = "`solver` or `defaults: check`" if command in ("shrink", "explain") else "`defaults: check`"
    return f"{usual}, or {own} with {when}"
