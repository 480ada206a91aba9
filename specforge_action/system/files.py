"""Reading within a limit, and writing all or nothing. No pathlib: importing it would slow every run by 4%."""

import contextlib
import os
from collections.abc import Iterable, Iterator

from ..base.errors import InputError, too_large
from ..base.limits import FILE_BYTES


def read_bytes(path: str, limit: int = FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            data = b"" if size > limit else stream.read(size or limit + 1)  # pipes and devices report no size
    except FileNotFoundError:
        raise InputError("no such file. Check the path and, in a workflow, that checkout ran first.", path) from None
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
            paths.setdefault(os.path.realpath(path), path)
    return list(paths.values())


def same_file(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def refuse_overwrite(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    taken = dict.fromkeys(inputs, "an input")
    for output in outputs:
        for other, role in taken.items():
            if not is_stream(output) and same_file(output, other):
                raise InputError(f"writing here would overwrite {role} of this run. Choose another path.", output)
        taken[output] = "another output"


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


def _make_folder(folder: str) -> None:
    if not os.path.exists(folder):
        _make_folder(os.path.dirname(folder))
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
        _make_folder(folder)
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
