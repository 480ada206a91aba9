"""Puts a user's file where a checker can be given it."""

import os
import re
import shlex
import shutil

from ...kinds.translation import OwnFile
from ...system.files import read_bytes

_COPIES = "task"


def is_plain(path: str) -> bool:
    """Whether a shell reads it as it stands, in quotes or not."""
    return shlex.quote(path) == path


def copied_into(folder: str, file: OwnFile, needs_plain_name: bool) -> str:
    """With its neighbours in their places around it. Gives the copy's path, relative to the folder."""
    neighbours = file.neighbours()
    shared = os.path.commonpath([os.path.dirname(path) for path in (file.path, *neighbours)])

    def place_of(path: str) -> str:
        place = os.path.join(_COPIES, os.path.relpath(path, shared))
        os.makedirs(os.path.join(folder, os.path.dirname(place)), exist_ok=True)
        return place

    for path in neighbours:
        shutil.copy(path, os.path.join(folder, place_of(path)))
    place = place_of(file.path)
    if needs_plain_name and not is_plain(place):
        os.symlink(os.path.dirname(place), os.path.join(folder, "beside"), target_is_directory=True)
        place = os.path.join("beside", re.sub(r"[^A-Za-z0-9_.-]", "_", os.path.basename(place)))
    with open(os.path.join(folder, place), "wb") as copy:
        copy.write(read_bytes(file.path) if file.edited is None else file.edited)
    return place
