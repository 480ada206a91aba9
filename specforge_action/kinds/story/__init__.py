"""Stories: machines that come with a text, to verify, model, repair or complete."""

VIEWS = ("table", "prose", "code", "terse")
ASKS = ("verdict", "model", "repair", "refine", "complete")
GENERATED_IDS = r"story_[0-9a-f]{14}"


def view_for(view: str | None, ask: str) -> str:
    """The view to use. Raises ValueError if the two don't go together."""
    chosen = view or ("prose" if ask == "model" else VIEWS[0])
    for name, value, choices in (("ask", ask, ASKS), ("view", chosen, VIEWS)):
        if value not in choices:
            raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    if (ask, chosen) == ("model", "table"):
        raise ValueError("ask model conflicts with view table, which would show the answer. Use view prose or code")
    if chosen == "terse" and ask != "model":
        raise ValueError(f"view terse conflicts with ask {ask}, which needs every rule. Use ask model")
    return chosen
