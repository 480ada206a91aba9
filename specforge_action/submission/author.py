"""Who answered, as `_meta` records it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..basics.text import listing, shorten

_NAME_KEYS = ("solver_name", "solver-name", "solver")
_TOKEN_KEYS = ("prompt_tokens", "completion_tokens")
_RAISED_ON_RESUMING = ("max_tokens", "max_completion_tokens", "require_proofs")
_MOST_SETTINGS = 20


class Author(NamedTuple):
    name: str = ""
    sampling: Mapping[str, Any] = {}
    prompt_tokens: int = 0
    completion_tokens: int = 0
    mixed_with: tuple[str, ...] = ()  # other solvers, whose answers the file holds too

    @property
    def title(self) -> str:
        return self.name + (f" (mixed with {listing(self.mixed_with, 3)})" if self.mixed_with else "")

    @property
    def settings(self) -> str:
        shown = {key: value for key, value in self.sampling.items() if (key, value) != ("model", self.name)}
        spelt = {key: json.dumps(value, ensure_ascii=False) for key, value in shown.items()}
        return listing((f"{shorten(key, 40)} {shorten(text, 40)}" for key, text in spelt.items()), 8)

    def is_like(self, other: "Author") -> bool:
        """A larger token limit only lets the same model finish, and it may be asked for the proofs that it left out."""
        ours, theirs = (
            {key: value for key, value in each.sampling.items() if key not in _RAISED_ON_RESUMING}
            for each in (self, other)
        )
        return self.name == other.name and ours == theirs

    def having_spent(self, prompt_tokens: int, completion_tokens: int) -> "Author":
        return self._replace(
            prompt_tokens=self.prompt_tokens + prompt_tokens,
            completion_tokens=self.completion_tokens + completion_tokens,
        )

    def describe(self) -> str:
        tokens = f"{self.prompt_tokens:,} prompt and {self.completion_tokens:,} completion tokens"
        has_tokens = self.prompt_tokens or self.completion_tokens
        return "; ".join(filter(None, (shorten(self.title, 300), self.settings, tokens if has_tokens else "")))

    def as_meta(self) -> dict[str, Any]:
        tokens = {key: getattr(self, key) for key in _TOKEN_KEYS}
        parts = {
            "solver_name": self.name,
            "sampling": dict(self.sampling),
            "tokens": tokens if any(tokens.values()) else None,
            "mixed_with": list(self.mixed_with),
        }
        return {key: value for key, value in parts.items() if value}


def author_of(metas: Iterable[Any]) -> Author:
    """Of one file, or of a run's shards. Anyone may have written these, so what doesn't fit is left out."""
    authors = [_read(meta) for meta in metas if isinstance(meta, Mapping)]
    if not (named := [author for author in authors if author.name]):
        return Author()
    first = named[0]
    others = [name for author in named for name in (*author.mixed_with, *[author.name] * (author.name != first.name))]
    return Author(
        first.name,
        first.sampling,
        sum(author.prompt_tokens for author in authors),
        sum(author.completion_tokens for author in authors),
        tuple(dict.fromkeys(others)),
    )


def _read(meta: Mapping[str, Any]) -> Author:
    def of_type(key: str, kind: type) -> Any:
        return meta[key] if isinstance(meta.get(key), kind) else kind()

    name = next((meta[key].strip() for key in _NAME_KEYS if isinstance(meta.get(key), str)), "")
    pairs = list(of_type("sampling", dict).items())[:_MOST_SETTINGS]
    sampling = json.loads(json.dumps({str(key): value for key, value in pairs}, default=str), parse_constant=str)
    prompt, completion = (of_type("tokens", dict).get(key) for key in _TOKEN_KEYS)
    return Author(
        name,
        sampling,
        prompt if type(prompt) is int else 0,
        completion if type(completion) is int else 0,
        tuple(each for each in of_type("mixed_with", list) if isinstance(each, str)),
    )
