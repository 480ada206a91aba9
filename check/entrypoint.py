"""The composite action's entrypoint: `python -I entrypoint.py LIBRARIES`. Nothing is imported from the workspace."""

import os
import sys

if __name__ == "__main__":
    if "SPECFORGE_LIBRARY_FOLDER" in os.environ:  # this interpreter has started, and all else gets the job's value
        del os.environ["LD_LIBRARY_PATH"]
        if "SPECFORGE_JOB_LIBRARY_PATH" in os.environ:
            os.environ["LD_LIBRARY_PATH"] = os.environ.pop("SPECFORGE_JOB_LIBRARY_PATH")
    sys.path[:0] = [os.path.dirname(os.path.dirname(os.path.abspath(__file__))), sys.argv[1]]
    from specforge_action.action import check

    sys.exit(check())
