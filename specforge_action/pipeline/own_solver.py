"""The solver that lives in the user's repository."""

from collections.abc import Sequence

from ..basics.errors import InputError
from ..github.runner import Runner
from ..settings.definitions import Settings
from ..solvers.choose import own_solver
from ..solvers.programs.checkout import Checkout, words_of
from ..solvers.solver import Solver


def solver_words(settings: Settings, command: Sequence[str]) -> list[str]:
    if not command and not settings.solver:
        raise InputError("there is no solver. Set `solver` to its command, or give that after `--`.")
    return list(command) or words_of(settings.solver)


def head_checkout(settings: Settings, runner: Runner) -> Checkout:
    return Checkout.here([runner.token, settings.seed if settings.hide_seed else ""], settings.env)


def built_solver(settings: Settings, runner: Runner, command: Sequence[str]) -> Solver:
    words, checkout = solver_words(settings, command), head_checkout(settings, runner)
    if failure := checkout.build(settings.build).failure:
        raise InputError(f"the build failed with {failure.reason}")
    return own_solver(settings, words, checkout, settings.format)
