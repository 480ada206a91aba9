"""The solver that lives in the user's repository."""

import contextlib
import os
from collections.abc import Sequence

from ..basics.errors import InputError
from ..github.runner import Runner
from ..kinds.uses import Use, require
from ..settings.definitions import Settings
from ..settings.task_paths import task_files
from ..solvers.adapters import adapter_for
from ..solvers.choose import program
from ..solvers.programs.checkout import Checkout, words_of
from ..solvers.solver import Solver
from ..suites import SUITES
from ..task import Task
from ..taskfiles.reading import load_tasks
from .select_tasks import request_for


def solver_words(settings: Settings, command: Sequence[str]) -> list[str]:
    if not command and not settings.solver:
        raise InputError("there is no solver. Set `solver` to its command, or give that after `--`.")
    return list(command) or words_of(settings.solver)


def head_checkout(settings: Settings, runner: Runner) -> Checkout:
    return Checkout.here([runner.token, settings.seed if settings.hide_seed else ""], settings.env)


def use_of_solver(settings: Settings) -> Use:
    return adapter_for(settings).reads.use


def refuse_misfit_before_building(settings: Settings) -> None:
    """The tasks are chosen after the build, which may write some of them. So this tries a sample of what is there."""
    if not settings.build:
        return
    sample: list[Task] = []
    for path in {os.path.splitext(path)[1]: path for path in task_files(settings)}.values():
        with contextlib.suppress(InputError):
            sample += load_tasks([path], settings.own_suffix)[0]
    if not settings.tasks:
        request = request_for(settings)._replace(n=1, difficulty="easy")
        sample += [task.frozen() for task in SUITES[settings.suite].generator().generate(request)]
    require(sample, use_of_solver(settings))


def built_solver(settings: Settings, runner: Runner, command: Sequence[str]) -> Solver:
    words, checkout = solver_words(settings, command), head_checkout(settings, runner)
    if failure := checkout.build(settings.build).failure:
        raise InputError(f"the build failed with {failure.reason}")
    return program(settings, words, checkout)
