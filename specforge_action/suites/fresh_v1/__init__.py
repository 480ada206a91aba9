"""The `fresh-v1` suite. Frozen: any change to what a seed gives is a new suite, with a new name."""

import re

SUITE = "fresh-v1"
DIFFICULTIES = ("easy", "medium", "hard", "extreme")
FRESH_ID = re.compile(r"task_[0-9a-f]{14}")
