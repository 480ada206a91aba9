import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from specforge_action.system.parallel import ordered_map

from ..support import is_dead, posix_only, wait_for

pytestmark = posix_only


def test_the_work_is_spread_and_comes_back_in_order():
    found = list(ordered_map(lambda item: (item, os.getpid()), range(100), 3))
    assert [item for item, _ in found] == list(range(100))
    assert len({pid for _, pid in found} - {os.getpid()}) == 3


@pytest.mark.parametrize("deadly", [{5}, {0, 99}, set(range(100))])
def test_killed_workers_cost_only_time(deadly):
    parent = os.getpid()

    def work(item):
        if item in deadly and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    assert list(ordered_map(work, range(100), 2)) == list(range(100))


def test_no_process_can_start(monkeypatch):
    def refuse():
        raise OSError(errno.EAGAIN, "no more processes")

    monkeypatch.setattr(os, "fork", refuse)
    assert list(ordered_map(str, range(3), 2)) == ["0", "1", "2"]


def test_a_workers_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(ordered_map(lambda item: 1 / (item - 7), range(20), 2))


def test_workers_end_with_a_killed_parent():
    script = "import os, time; from specforge_action.system.parallel import ordered_map\n"
    script += "list(ordered_map(lambda _: open(str(os.getpid()), 'w') and time.sleep(300), range(2), 2))"
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        wait_for(lambda: len(os.listdir()) == 2)
        parent.kill()
    wait_for(lambda: all(is_dead(path.name) for path in Path().iterdir()))
