"""Git LFS in the base's tree: content where the head's checkout has content, and pointers where it has pointers."""

import hashlib
import os
import shutil

from ..basics.text import shorten
from ..system.git import GitError, git_list
from .commit import POINTER_BYTES, Pointer, read_pointer
from .git_commit import LocalCommit
from .origin import Clone

# Hosted runners have the filter on for every repository, and it would download all that the base has.
WITHOUT_LFS = (("filter.lfs.smudge", ""), ("filter.lfs.process", ""), ("filter.lfs.required", "false"))
_CHUNK_BYTES = 1 << 20


def _large_files(root: str) -> dict[str, Pointer | None]:
    """By path. None stands for content."""
    found = {}
    for path in git_list("ls-files", "-z", "--", ":(attr:filter=lfs)", folder=root):
        if os.path.isfile(full := os.path.join(root, path)):
            with open(full, "rb") as file:
                found[path] = read_pointer(file.read(POINTER_BYTES + 1))
    return found


def _holds(path: str, pointer: Pointer) -> bool:
    if not os.path.isfile(path) or os.path.getsize(path) != pointer.size:
        return False
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest() == pointer.oid


def fill_large_files(clone: Clone, head: str | None) -> None:
    pointers = {path: pointer for path, pointer in _large_files(clone.folder).items() if pointer}
    if not pointers or head is None:
        return
    in_head, store = _large_files(head), LocalCommit("", head)
    has_any_content = None in in_head.values()
    for path, pointer in pointers.items():
        theirs, target = os.path.join(head, path), os.path.join(clone.folder, path)
        is_wanted = in_head.get(path) is None if os.path.exists(theirs) else has_any_content
        if not is_wanted:
            continue
        if local := next((each for each in (theirs, store.lfs_path(pointer.oid)) if _holds(each, pointer)), None):
            shutil.copyfile(local, target)
            continue
        with open(target, "r+b") as file:
            content = clone.git("lfs", "smudge", "--", path, stdin=file.read())
            file.seek(0)
            file.truncate()
            file.write(content)
        if not _holds(target, pointer):
            raise GitError(f"Git LFS didn't give the content of {shorten(path)}")
