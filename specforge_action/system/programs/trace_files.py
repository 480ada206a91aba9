"""Runs a command under Linux's ptrace, and notes each file that it or its children open or execute.

The one argument names a JSON file with the `command` and its `environment`. What was found is written beside it, with
`.found` added to the name. Nothing is written where the system refuses to trace.

No system call's number is needed, so this works on every processor. Any call that returns a small number may have
opened a file, and /proc says which file has that number. If the call did something else, that file was open already.
"""

import contextlib
import ctypes
import json
import os
import signal
import stat
import struct
import sys

_TRACE_ME, _NEXT_CALL, _SET_OPTIONS, _CALL_INFO = 0, 24, 0x4200, 0x420E
_OPTIONS = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x100000  # mark calls; follow fork, vfork, clone and exec; die with us
_THREADS_TOO = 0x40000000  # __WALL
_AT_CALL = signal.SIGTRAP | 0x80
_CALL = struct.Struct("B23xq")  # of `struct ptrace_syscall_info`: the phase, and the call's result
_RETURNING = 2
_FIRST_OWN_FILE, _MOST_FILES = 3, 4096

_ptrace = ctypes.CDLL(None).ptrace if sys.platform == "linux" else None


def ptrace(request: int, pid: int, address: int = 0, data: int = 0) -> bool:
    return _ptrace is not None and _ptrace(*map(ctypes.c_long, (request, pid, address, data))) >= 0


class Trace:
    def __init__(self) -> None:
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.peak_bytes = 0
        self.sees_calls = False
        self._buffer = ctypes.create_string_buffer(_CALL.size)

    def follow(self, root: int) -> int:
        """Until the first process ends. Gives its exit code."""
        while True:
            pid, status, used = os.wait4(-1, _THREADS_TOO)
            if os.WIFSTOPPED(status):
                ptrace(_NEXT_CALL, pid, 0, self._stopped(pid, os.WSTOPSIG(status)))
                continue
            self.peak_bytes = max(self.peak_bytes, used.ru_maxrss * 1024)
            if pid == root:
                return os.waitstatus_to_exitcode(status)

    def _stopped(self, pid: int, cause: int) -> int:
        """Gives the signal to pass on, or 0 if the stop was only for us."""
        with contextlib.suppress(OSError):
            if cause == _AT_CALL:
                self._note_call(pid)
            elif cause == signal.SIGTRAP:
                ptrace(_SET_OPTIONS, pid, 0, _OPTIONS)
                self.read.add(os.readlink(f"/proc/{pid}/exe"))
        return 0 if cause in (_AT_CALL, signal.SIGTRAP, signal.SIGSTOP) else cause

    def _note_call(self, pid: int) -> None:
        if not ptrace(_CALL_INFO, pid, _CALL.size, ctypes.addressof(self._buffer)):
            return
        self.sees_calls = True
        phase, result = _CALL.unpack(self._buffer.raw)
        if phase == _RETURNING and _FIRST_OWN_FILE <= result < _MOST_FILES:
            link = f"/proc/{pid}/fd/{result}"
            is_for_writing = os.lstat(link).st_mode & stat.S_IWUSR
            (self.written if is_for_writing else self.read).add(os.readlink(link))


def main(request_path: str) -> int:
    with open(request_path, encoding="utf-8") as file:
        request = json.load(file)
    if not (root := os.fork()):
        try:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            if ptrace(_TRACE_ME, 0):
                os.execve(request["command"][0], request["command"], request["environment"])
        finally:
            os._exit(1)
    trace = Trace()
    code = trace.follow(root)
    if trace.sees_calls:
        with open(f"{request_path}.found", "w", encoding="utf-8") as file:
            json.dump({"files": sorted(trace.read - trace.written), "peak_bytes": trace.peak_bytes}, file)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
