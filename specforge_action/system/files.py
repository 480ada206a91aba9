"""Reading within a limit, and writing all or nothing. No pathlib: importing it would slow every run by 4%."""

import contextlib
import os
from collections.abc import Iterable, Iterator

from ..basics.errors import InputError, too_large
from ..basics.limits import FILE_BYTES


def _advice_on_missing(path: str) -> str:
    if os.path.isabs(path) and os.getcwd() not in ancestors(path):
        return "Check the path. The Action's container sees little outside the workspace, so there give a relative one."
    return "Check the path and, in a workflow, that checkout ran first."


def read_bytes(path: str, limit: int = FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            data = b"" if size > limit else stream.read(size or limit + 1)  # pipes and devices report no size
    except FileNotFoundError:
        raise InputError(f"no such file. {_advice_on_missing(path)}", path) from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}.", path) from None
    if max(size, len(data)) > limit:
        raise too_large(path, limit)
    return data


def is_pattern(path: str) -> bool:
    return any(char in path for char in "*?[") and not os.path.exists(path)


def _matches(pattern: str) -> list[str]:
    if not is_pattern(pattern):
        return []
    from glob import glob

    return sorted(filter(os.path.isfile, glob(pattern, recursive=True)))


def expand(patterns: Iterable[str]) -> list[str]:
    """The paths that the patterns name, each once. A pattern that matches nothing stays, for its reader to report."""
    paths: dict[str, str] = {}
    for pattern in patterns:
        for path in _matches(pattern) or [pattern]:
            known = paths.setdefault(real := os.path.realpath(path), path)
            if known != path and os.path.islink(known) and not os.path.islink(path):
                paths[real] = path  # a file goes by its own name, not by a link's
    return list(paths.values())


def _identity(path: str) -> object:
    try:
        found = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return (found.st_dev, found.st_ino) if found.st_ino else os.path.realpath(path)


def same_file(some: Iterable[str], others: Iterable[str]) -> bool:
    """Whether any file is in both lists, under whatever name."""
    return not set(map(_identity, some)).isdisjoint(map(_identity, others))


def refuse_overwrite(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    taken = dict.fromkeys(map(_identity, inputs), "an input")
    for output in outputs:
        if (role := taken.get(_identity(output))) and not is_stream(output):
            raise InputError(f"writing here would overwrite {role} of this run. Choose another path.", output)
        taken[_identity(output)] = "another output"


def is_stream(path: str) -> bool:
    """A device or pipe, such as /dev/stdout: written to, but never replaced or removed."""
    if os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def ancestors(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def _inherit_owner(path: str) -> None:
    """The container runs as root, but later steps must be able to change what it wrote."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        with contextlib.suppress(OSError):  # some mounts have no owners
            owner = os.stat(here if (here := os.getcwd()) in ancestors(path) else os.path.dirname(path))
            os.lchown(path, owner.st_uid, owner.st_gid)


def make_folder(folder: str) -> None:
    if not os.path.exists(folder):
        make_folder(os.path.dirname(folder))
        os.makedirs(folder, exist_ok=True)
        _inherit_owner(folder)


def cannot_write(path: str, error: OSError) -> InputError:
    return InputError(f"can't be written: {error.strerror}. Free some space, or choose another path.", path)


def write_atomically(path: str, content: str | bytes | Iterable[str]) -> None:
    parts: Iterable[str | bytes] = [content] if isinstance(content, str | bytes) else content
    chunks = (part if isinstance(part, bytes) else part.encode("utf-8", "backslashreplace") for part in parts)
    folder = os.path.realpath(os.path.dirname(path))
    draft = os.path.join(folder, f".specforge-{os.urandom(6).hex()}.tmp")
    try:
        if is_stream(path):
            with open(path, "ab") as stream:
                stream.writelines(chunks)
            return
        make_folder(folder)
        with open(draft, "xb") as stream:
            stream.writelines(chunks)
        _inherit_owner(draft)
        os.replace(draft, path)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def append(path: str, text: str) -> None:
    try:
        with open(path, "a", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            stream.write(text)
    except OSError as error:
        raise cannot_write(path, error) from None


def remove(path: str) -> None:
    if os.path.lexists(path) and not is_stream(path):
        try:
            os.unlink(path)
        except OSError as error:
            raise cannot_write(path, error) from None
