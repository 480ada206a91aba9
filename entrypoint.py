"""The container's entrypoint. Run with `python -I`, so that nothing is imported from the user's workspace."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from specforge_action.action import main

    sys.exit(main())
