"""Turns every way of ending into one message and an exit code. None of them is a pass."""

import contextlib
import gc
import os
import signal
from collections.abc import Callable

from ..base.about import HOME
from ..base.errors import EXIT_BAD_INPUT, EXIT_FAULT, EXIT_INTERRUPTED, InputError
from ..base.text import shorten
from ..github import runner
from ..settings.resolve import SettingsError
from ..system import console
from .output_paths import clear_reports


def guarded(work: Callable[[], int]) -> int:
    console.prepare()
    gc.set_threshold(200_000, 50, 50)  # scoring makes many objects and no cycles
    with contextlib.suppress(ValueError):  # only the main thread may
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled job ends as Ctrl-C does
    try:
        return work()
    except InputError as error:
        if isinstance(error, SettingsError) and error.writes_reports:
            clear_reports(error.partial)
        return _fail(EXIT_BAD_INPUT, str(error), error.file, error.line)
    except KeyboardInterrupt as interrupt:
        return _fail(EXIT_INTERRUPTED, f"interrupted before there was a verdict. {interrupt}".strip())
    except MemoryError:
        return _fail(EXIT_BAD_INPUT, "out of memory. Use a smaller n or smaller files, or a larger machine.")
    except Exception as error:
        if os.environ.get("SPECFORGE_DEBUG"):
            import traceback

            for line in traceback.format_exc().splitlines():
                console.err(line)
        cause = f"{type(error).__name__}: {shorten(str(error), 300)}"
        advice = f"Please report it at {HOME}/issues; SPECFORGE_DEBUG=1 shows where it happened."
        return _fail(EXIT_FAULT, f"a fault in specforge-action, not a verdict on your solver ({cause}). {advice}")


def _fail(code: int, message: str, file: str | None = None, line: int | None = None) -> int:
    message = message.replace("?).", "?)")
    if not runner.in_actions():
        console.err(f"error: {message}")
        return code
    from ..report.annotations import annotation
    from ..report.summary import render_error

    console.err(annotation("error", message, file=file, line=line, title="specforge: not scored"), is_command=True)
    with contextlib.suppress(InputError):
        runner.write_outputs({"passed": "false"})
    with contextlib.suppress(InputError):
        runner.write_summary(render_error(message))
    return code
