"""Turns every way of ending into one message and an exit code. None of them is a pass."""

import contextlib
import gc
import os
import signal
from collections.abc import Callable

from ..basics.about import HOME
from ..basics.errors import EXIT_BAD_INPUT, EXIT_FAULT, EXIT_INTERRUPTED, InputError
from ..basics.text import shorten, show
from ..github.runner import Runner
from ..system import console


def guarded(runner: Runner, work: Callable[[], int]) -> int:
    console.prepare()
    gc.set_threshold(1_000_000, 50, 50)  # scoring makes many objects and no cycles
    with contextlib.suppress(ValueError):  # only the main thread may
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled job ends as Ctrl-C does
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # unless under nohup
            signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        os.getcwd()  # fails at once if the folder is gone, not as some file that can't be found
        return work()
    except (Exception, KeyboardInterrupt) as error:
        code, message = describe_failure(error)
        if code == EXIT_FAULT and os.environ.get("SPECFORGE_DEBUG"):
            import traceback

            for line in traceback.format_exc().splitlines():
                console.err(line)
        place = (error.file, error.line) if isinstance(error, InputError) else (None, None)
        _report(runner, message, *place)
        return code


def describe_failure(error: BaseException) -> tuple[int, str]:
    if isinstance(error, InputError):
        return EXIT_BAD_INPUT, str(error).replace("?).", "?)")
    if isinstance(error, KeyboardInterrupt):
        return EXIT_INTERRUPTED, f"interrupted before it finished. {error}".strip()
    if isinstance(error, MemoryError):
        return EXIT_BAD_INPUT, "out of memory. Use a smaller n or smaller files, or a larger machine."
    if isinstance(error, OSError | UnicodeEncodeError):
        return EXIT_BAD_INPUT, _shortage(error)
    cause = f"{type(error).__name__}: {shorten(str(error), 300)}"
    advice = f"Please report it at {HOME}/issues; SPECFORGE_DEBUG=1 shows where it happened."
    return EXIT_FAULT, f"a fault in specforge-action, not a verdict on your solver ({cause}). {advice}"


def _shortage(error: OSError | UnicodeEncodeError) -> str:
    if isinstance(error, UnicodeEncodeError):
        return f"{show(error.object)} can't be written in {error.encoding}. Use a UTF-8 locale, or plainer text."
    try:
        os.getcwd()
    except OSError:
        return "the working folder no longer exists. Change to one that does."
    return f"the system refused a request: {shorten(str(error), 300)}. Check its limits, space and permissions."


def _report(runner: Runner, message: str, file: str | None, line: int | None) -> None:
    if not runner.in_actions:
        console.err(f"error: {message}")
        return
    from ..report.annotations import annotation
    from ..report.summary import render_error

    console.err(annotation("error", message, file=file, line=line, title="specforge: not scored"), is_command=True)
    with contextlib.suppress(InputError):
        runner.write_outputs({"passed": "false"})
    with contextlib.suppress(InputError):
        runner.write_summary(render_error(message))
