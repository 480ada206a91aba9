import sys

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
