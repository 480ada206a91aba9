import sys
import time

import pytest

from specforge_action.system.processes import Processes

from ..support import posix_only

BURN = "import time\nwhile time.process_time() < 0.3: pass\nopen('burnt', 'w')\ntime.sleep(60)"


@posix_only
def test_a_helper_that_nobody_waits_for_has_its_time_counted():
    script = '"$0" -c "$1" & while [ ! -e burnt ]; do sleep 0.05; done'
    assert (
        Processes()
        .run(["sh", "-c", script, sys.executable, BURN], ".", {"PATH": "/usr/bin:/bin"}, None, 99)
        .cpu_seconds
        >= 0.3
    )


@posix_only
@pytest.mark.parametrize("has_pidfd", [True, False], ids=["polling", "threads"])
def test_output_limits_and_leftovers_with_either_way_of_reading(has_pidfd, monkeypatch):
    def run(script, seconds=30):
        return Processes().run(
            ["sh", "-c", script], ".", {"PATH": "/usr/bin:/bin"}, time.monotonic() + seconds, 1 << 20, b"in"
        )

    if not has_pidfd:
        monkeypatch.delattr("os.pidfd_open")
    assert run("cat; echo err >&2; sleep 60 & exit 4")[:5] == (b"in", b"err\n", 4, False, False)
    assert len(run("head -c 500000 /dev/zero").stdout) == 500_000
    assert run("exec >&- 2>&-; sleep 60", 0.1).timed_out
    assert run("yes").flooded
