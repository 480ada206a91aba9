"""The terminal: results on stdout; notices and progress on stderr."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ..basics.errors import InputError
from ..basics.text import for_log

T = TypeVar("T")
_QUIET_SECONDS = 1.0
_LOG_EVERY_SECONDS = 5.0
_REDRAW_SECONDS = 0.1


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def wants_colour() -> bool:
    return sys.stdout is not None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def out(text: str) -> None:
    """`text` must already be safe for a log."""
    if sys.stdout is None:
        raise InputError("can't write to standard output: it is closed.")
    try:
        sys.stdout.write(text if text.endswith("\n") else text + "\n")
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again as it exits
        raise InputError(f"can't write to standard output: {error.strerror}.") from None


def err(line: str, is_command: bool = False) -> None:
    try:
        if sys.stderr is not None:
            print(line if is_command else for_log(line), file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # there is nowhere left to say so


def progress(items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """Silent while the work is quick. Then a bar on a terminal, and a line now and then in a log."""
    remaining, done, reported = iter(items), 0, time.monotonic()
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - reported > (_QUIET_SECONDS if on_terminal else _LOG_EVERY_SECONDS):
            if on_terminal:
                break
            err(f"{doing}: {done:,} of {total:,}")
            reported = time.monotonic() + _LOG_EVERY_SECONDS * 2  # the first line comes soonest
    else:
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False
    ) as bar:
        tracked = bar.add_task(doing, total=total, completed=done)
        for item in remaining:
            yield item
            bar.advance(tracked)
            if time.monotonic() - reported > _REDRAW_SECONDS:  # no thread of its own, which a short machine may lack
                bar.refresh()
                reported = time.monotonic()
