"""Generate verification tasks, and score answers by checking their evidence."""

from typing import TYPE_CHECKING, Any

from .basics.about import VERSION as __version__

if TYPE_CHECKING:
    from .api import (
        DIFFICULTIES,
        SHAPES,
        Task,
        always_safe_baseline,
        bfs_baseline,
        generate,
        generate_one,
        judge,
        make_reward,
        prompt,
        reward,
        score,
        stream,
        summarise,
        validate_trace,
    )

__all__ = [
    "DIFFICULTIES",
    "SHAPES",
    "Task",
    "__version__",
    "always_safe_baseline",
    "bfs_baseline",
    "generate",
    "generate_one",
    "judge",
    "make_reward",
    "prompt",
    "reward",
    "score",
    "stream",
    "summarise",
    "validate_trace",
]


def __getattr__(name: str) -> Any:
    """The command line imports this package too, and shouldn't pay for the API."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
