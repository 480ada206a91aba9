"""The one loop that tries a request again."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_FIRST_PAUSE, _LONGEST_OWN_PAUSE = 0.5, 16


class Transient(Exception):
    """A failure that may pass. `pause` is how long the server asked us to wait, if it did."""

    def __init__(self, problem: Exception, pause: float | None = None, may_last: float = 0) -> None:
        """It is tried for `may_last` seconds of pauses, however many tries that takes."""
        self.problem, self.pause, self.may_last = problem, pause, may_last
        self.tries, self.out_of_tries = 0, False


class Retries:
    def __init__(self, tries: int, longest_pause: float = math.inf, all_pauses: float = math.inf) -> None:
        """`all_pauses` is shared by every request that goes through this object."""
        self._tries, self._longest_pause, self._patience = tries, longest_pause, all_pauses

    def run(self, attempt: Callable[[], T]) -> T:
        """Raises the last `Transient` when tries or patience run out."""
        failures, waited = 0, 0.0
        while True:
            try:
                return attempt()
            except Transient as failure:
                own_pause = min(_FIRST_PAUSE * 2**failures, _LONGEST_OWN_PAUSE)
                pause = own_pause if failure.pause is None else failure.pause
                failure.tries = failures = failures + 1
                if failures >= self._tries:
                    pause = max(pause, own_pause)
                    failure.out_of_tries = waited >= failure.may_last
                if failure.out_of_tries or pause > min(self._longest_pause, self._patience):
                    raise
                self._patience -= pause
                waited += pause
                if pause:
                    time.sleep(pause)
