"""The `run` command."""

from ..base.errors import InputError
from ..baseline.fetch import fetch_baseline
from ..pipeline.output_paths import fresh_reports
from ..pipeline.publish import announce, publish
from ..pipeline.run import Answers, assess, github_token
from ..pipeline.select_tasks import chosen_part, select_tasks
from ..solvers.choose import choose_solver
from ..solvers.programs.command_line import named_files
from ..solvers.runner import Run, solve_tasks
from ..submission.reader import read_submission
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, output, command = invocation.settings, invocation.output, invocation.solver_command
    name, token, saved = next(iter(invocation.words), None), github_token(settings), [output] if output else []
    words = [name] if name else [*(["--format", invocation.format] if invocation.format else []), "--", *command]
    with fresh_reports(settings, saved, named_files(command)):
        if invocation.resume and not output:
            raise InputError("--resume needs -o, which says where the answers are saved.")
        solver, limits = choose_solver(name, command, invocation.format, settings)
        announce(limits)
        # Before the solver, so that a base which can't be fetched doesn't waste its time.
        baseline = fetch_baseline(settings, saved, token)
        task_set, notices = select_tasks(settings)
        run = Run(solver, words, output, invocation.resume)
        text, costs = solve_tasks(run, task_set, chosen_part(task_set, settings), settings, announce)
        answers = Answers(read_submission([(output or "the solver's output", text.encode())]), saved, words, costs)
        return publish(settings, assess(settings, task_set, answers, baseline, notices), token, invocation.as_json)
