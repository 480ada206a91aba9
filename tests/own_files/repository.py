"""A checker for a toy language, in a repository with some files for it.

A file is violated if it has the word `bad`, or includes a file that has.
"""

from pathlib import Path

from ..support import commit

CHECKER = """#!/bin/sh
text=$(cat "$1" $(sed -n "s|^include \\(.*\\)|$(dirname "$1")/\\1|p" "$1")) || exit 2
has() { case $text in *"$1"*) ;; *) return 1 ;; esac; }
# change
if has bad; then echo sat; else echo unsat; fi
"""
FILES = {"a.toy": "one\nbad\n(two (three) four)\nrare\nfive\n", "b.toy": "one\nfine\n", "c.toy": "two\nbad\n"}
MISSES_RARE = "has rare && echo unsat && exit"
READING = ("--adapter", "text", "--violated-when", "^sat$", "--safe-when", "^unsat$")
FLAGS = (*READING, "--solver", "./mc {}", "--tasks", "models/**/*.toy")


def write_files(files, folder="."):
    for name, text in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def write_program(name, text):
    Path(name).write_text(text)
    Path(name).chmod(0o755)


def propose(change, files=FILES, at_base=""):
    """Commits the base, and leaves the change uncommitted."""
    write_files(files, "models")
    write_program("mc", CHECKER.replace("# change", at_base))
    commit()
    write_program("mc", CHECKER.replace("# change", f"{change}\n# changed"))
