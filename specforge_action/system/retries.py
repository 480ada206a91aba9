"""The one loop that tries a request again."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_FIRST_PAUSE = 0.5


class Transient(Exception):
    """A failure that may pass. `pause` is how long the server asked us to wait, if it did."""

    def __init__(self, problem: Exception, pause: float | None = None) -> None:
        self.problem, self.pause = problem, pause
        self.out_of_tries = False


class Retries:
    def __init__(self, tries: int, longest_pause: float = math.inf, all_pauses: float = math.inf) -> None:
        """`all_pauses` is shared by every request that goes through this object."""
        self._tries, self._longest_pause, self._patience = tries, longest_pause, all_pauses

    def run(self, attempt: Callable[[], T]) -> T:
        """Raises the last `Transient` when tries or patience run out."""
        failures = 0
        while True:
            try:
                return attempt()
            except Transient as failure:
                pause = _FIRST_PAUSE * 2**failures if failure.pause is None else failure.pause
                failures += 1
                failure.out_of_tries = failures == self._tries
                if failure.out_of_tries or pause > min(self._longest_pause, self._patience):
                    raise
                self._patience -= pause
                if pause:
                    time.sleep(pause)
