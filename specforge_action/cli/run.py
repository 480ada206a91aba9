"""The `run` command."""

from ..baseline import fetch_baseline
from ..errors import InputError
from ..pipeline import Answers, assess, github_token
from ..publish import announce, fresh_reports, publish
from ..selection import chosen_part, select_tasks
from ..solvers.choose import choose_solver
from ..solvers.runner import solve_tasks
from ..submission.reader import read_submission
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, output, command = invocation.settings, invocation.output, invocation.solver_command
    name, token, saved = next(iter(invocation.words), None), github_token(settings), [output] if output else []
    with fresh_reports(settings, saved):
        if invocation.resume and not output:
            raise InputError("--resume needs -o, which says where the answers are saved.")
        solver, limits = choose_solver(name, command, invocation.format, settings)
        announce(limits)
        # Before the solver, so that a base which can't be fetched doesn't waste its time.
        baseline = fetch_baseline(settings, saved or settings.submission, token)
        task_set, notices = select_tasks(settings)
        tasks = chosen_part(task_set, settings)
        text, costs = solve_tasks(solver, task_set, tasks, settings, output, invocation.resume, announce)
        words = [name] if name else [*(["--format", invocation.format] if invocation.format else []), "--", *command]
        answers = Answers(read_submission([(output or "the solver's output", text.encode())]), saved, words, costs)
        return publish(settings, assess(settings, task_set, answers, baseline, notices), token, invocation.as_json)
