"""`python -m benchmarks [NAME...]`. With no name, every quick one runs."""

import contextlib
import os
import sys
import tempfile

from . import (
    circuit_suite,
    circuits,
    completions,
    gating,
    held_out,
    limits,
    locating,
    mutants,
    own_files,
    programs,
    shortcuts,
    speed,
    stories,
    suites,
)

QUICK = {
    "scoring": speed.scoring,
    "start-up": speed.start_up,
    "scale": speed.scale,
    "evidence": speed.evidence,
    "circuits": circuits.circuits,
    "task-files": speed.task_files,
    "runner": speed.runner,
    "generation": speed.generation,
    "corners": speed.corners,
    "circuit-suite": circuit_suite.generation,
    "programs": programs.generation,
    "stories": stories.speed,
    "check": gating.own_time,
    "fuzz": gating.fuzzing_cost,
    "own-files": own_files.cost_of_a_file,
    "limits": limits.refusals,
}
SLOW = {
    "quality": suites.quality,
    "broken-solvers": suites.broken_solvers,
    "checkers": suites.checkers,
    "corners-quality": suites.corners_quality,
    "stories-quality": stories.quality,
    "repairs": stories.repairs,
    "guessing": shortcuts.guessing,
    "recipes": shortcuts.recipes,
    "policies": stories.policies,
    "completions": completions.recipes,
    "alarms": gating.alarms,
    "shrinking": gating.shrinking,
    "shrinking-files": own_files.shrinking_a_file,
    "fuzzing": gating.fuzzing,
    "mutants": mutants.mutants,
    "locating": locating.locating,
    "held-out": held_out.held_out,
    "held-out-circuits": circuit_suite.held_out,
    "shrinking-circuits": circuit_suite.shrinking,
    "programs-agreement": programs.agreement,
    "programs-planted": programs.planted,
}


def main(names: list[str]) -> int:
    every = QUICK | SLOW
    if not set(names) <= every.keys():
        print(f"usage: python -m benchmarks [{' | '.join(every)}]...", file=sys.stderr)
        return 3
    os.environ.pop("GITHUB_ACTIONS", None)
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        stack.callback(os.chdir, os.getcwd())
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        for name in names or QUICK:
            print(f"\n{name}")
            for line in every[name]():
                print(f"  {line}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
