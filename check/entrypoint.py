"""The composite action's entrypoint: `python -I entrypoint.py LIBRARIES`. Nothing is imported from the workspace."""

import os
import sys

if __name__ == "__main__":
    sys.path[:0] = [os.path.dirname(os.path.dirname(os.path.abspath(__file__))), sys.argv[1]]
    from specforge_action.action import check

    sys.exit(check())
