"""Two worker threads, a and b, share one Exporter. Each comment names an event, such as a_checks."""

import time


class Exporter:
    """The two workers must never write at the same time."""

    def __init__(self, write):
        self.write = write
        self.busy = False

    def export(self, report):
        while self.busy:  # checks: the worker finds that nobody is writing, and goes on
            time.sleep(0.01)
        self.busy = True  # claims: the worker is now writing
        self.write(report)
        self.busy = False  # releases: the worker has finished, and may export again
