"""The C checkers as projects that `make` builds."""

import re
import shutil
from pathlib import Path

from .held_out import CHECKERS

_MAKEFILE = """\
mc: $(patsubst %.c,%.o,$(wildcard *.c))
\t$(CC) -o $@ $^
%.o: %.c $(wildcard *.h)
\t$(CC) -w {flags} -c $<
"""


def copy_checker(name: str, flags: str) -> None:
    """Into this folder."""
    shutil.copytree(CHECKERS / name, ".", dirs_exist_ok=True)
    Path("Makefile").write_text(_MAKEFILE.format(flags=flags))
    Path(".gitignore").write_text("*.o\nmc\n*.txt\n")


def engines_of_bugs(name: str) -> dict[str, str]:
    table = next((CHECKERS / name).glob("bugs.*")).read_text()
    return dict(re.findall(r"^X\((\w+), (\w+),", table, re.MULTILINE))
