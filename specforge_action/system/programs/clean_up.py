"""The watchdog's process. Each line on stdin starts or ends the watch on a session or a folder.

The pipe closes however its writer ends. Whatever is still watched then is killed or removed.
"""

import contextlib
import json
import os
import shutil
import signal
import sys


def _kill(sessions: list[int]) -> None:
    others = [int(name) for name in os.listdir("/proc") if name.isdecimal()] if os.path.isdir("/proc") else []
    for pid in sessions + others:
        with contextlib.suppress(OSError):
            if pid in sessions:
                os.killpg(pid, signal.SIGKILL)
            elif os.getsid(pid) in sessions:
                os.killpg(os.getpgid(pid), signal.SIGKILL)


def main() -> None:
    if os.fork():  # so that it isn't its writer's child, and needn't be waited for
        os._exit(0)
    watched: set[int | str] = set()
    for line in sys.stdin:
        watched ^= {json.loads(line)}
    _kill([each for each in watched if isinstance(each, int)])
    for each in watched:
        if isinstance(each, str):
            shutil.rmtree(each, ignore_errors=True)


if __name__ == "__main__":
    main()
