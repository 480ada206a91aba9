"""What a comparison says, as titled tables of plain text. Every format draws these, from the JSON report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..basics.text import count, listing, shorten
from ..kinds import MACHINE_ASKS
from ..scoring.figures import exact, figure, figures, p_figure, signed
from ..submission.author import author_of
from ..task import describe_set
from .standings import LEVEL

Report = Mapping[str, Any]
_ALL_PAIRS_UP_TO = 5
_MOST_TASKS = 30
_FIRST = "first_attempt_balanced_accuracy"
_UNSERVED = " Tasks that a server failed on lower a score, but are left out of these counts and of the test."
_SHOWN_K = (1, 2, 3, 4, 5, 8, 10, 16, 20, 32, 50, 64, 100)


class Section(NamedTuple):
    kind: str
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the rest hold figures


class Outline(NamedTuple):
    headline: str
    about: str
    sections: Sequence[Section]


def name_of(entry: Report, key: str = "name") -> str:
    name: str = entry[key]
    return shorten(name if len(name) <= 48 else f"{name[:20]}...{name[-25:]}")  # commands differ at the end


def score_of(entry: Report) -> str:
    return figure(exact(entry["balanced_accuracy"]))


def amount(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) else f"{value:,.1f}"


def _limits(entry: Report) -> str:
    low, high = entry["balanced_accuracy_interval"]
    return f"{low:.3f} to {high:.3f}"


def outline(report: Report) -> Outline:
    proofs = f"Proofs are {'' if report['require_proofs'] else 'not '}required."
    if "history" in report:
        return _history(report, proofs)
    measure = "balanced accuracy" if report["has_classes"] else "the credited share of all tasks"
    proofs = proofs if report["task_set"].get("ask") not in MACHINE_ASKS else ""
    guessing = f' Always answering "safe" scores {figure(exact(report["guessing"]))}.' if report["guessing"] else ""
    about = f"Tasks: {describe_set(report['task_set'])}. The score is {measure}.{guessing} {proofs}".strip()
    return Outline(
        _headline(report) + _caveats(report), about, [section for section in _sections(report) if section.rows]
    )


def _headline(report: Report) -> str:
    best, *others = report["entries"]
    if not others:
        return f"{name_of(best)} scores {score_of(best)}"
    if tied := [name_of(entry) for entry in others if entry["rank"] == 1]:
        return f"{listing([name_of(best), *tied], 3)} share first place, with {score_of(best)}"
    close = [name_of(each, "worse") for each in report["differences"][: len(others)] if not each["supported"]]
    doubt = f", but these tasks can't tell it from {listing(close, 3)}" if close else ""
    return f"{name_of(best)} leads with {score_of(best)}{doubt}"


def gaps_of(entry: Report) -> str:
    kinds = {"lost_to_server": "lost to the server", "no_entry": "with no entry"}
    return " and ".join(f"{count(entry[key], 'task')} {words}" for key, words in kinds.items() if entry.get(key))


def _caveats(report: Report) -> str:
    best, caveats = report["entries"][0], []
    if (first := best.get(_FIRST, best["balanced_accuracy"])) != best["balanced_accuracy"]:
        caveats.append(f"{name_of(best)} scores {figure(exact(first))} at its first attempt")
    caveats += [f"{name_of(entry)} has {gaps}" for entry in report["entries"] if (gaps := gaps_of(entry))][:3]
    return f" ({'; '.join(caveats)})" if caveats else ""


def _efforts(report: Report) -> dict[str, list[str]]:
    """More columns for the ranking, by title, where some run has something to put in them."""
    entries, columns = report["entries"], {}
    if any(_FIRST in entry for entry in entries):
        columns["First attempt"] = [figure(exact(entry.get(_FIRST, entry["balanced_accuracy"]))) for entry in entries]
    authors = [[author_of([sample["answered_by"]]) for sample in entry["samples"]] for entry in entries]
    spent = [sum(each.prompt_tokens + each.completion_tokens for each in own) for own in authors]
    served = [max(1, entry["runs"] * report["task_set"]["n"] - entry.get("lost_to_server", 0)) for entry in entries]
    if any(spent):
        columns["Tokens a task"] = [
            f"{tokens / tasks:,.0f}" if tokens else "" for tokens, tasks in zip(spent, served, strict=True)
        ]
    return columns


def _sections(report: Report) -> Iterator[Section]:
    entries = report["entries"]
    scores = figures(*(exact(entry["balanced_accuracy"]) for entry in entries))
    efforts = _efforts(report)
    counts = ("runs", "wrong_verdicts", "bad_evidence", "unanswered")
    yield Section(
        "ranking",
        "Ranking",
        "With several runs, each figure is their mean." if any(entry["runs"] > 1 for entry in entries) else "",
        ("Rank", "Solver", "Score", "95% interval", *efforts, "Runs", "Wrong verdicts", "Bad evidence", "Unanswered"),
        [
            (str(entry["rank"]), name_of(entry), score, _limits(entry), *own, *(amount(entry[key]) for key in counts))
            for entry, score, *own in zip(entries, scores, *efforts.values(), strict=True)
        ],
        2,
    )
    unserved = _UNSERVED if any("lost_to_server" in entry for entry in entries) else ""
    yield from _views(report["views"], unserved)
    yield _differences(report, unserved)
    yield _pass_at_k([entry for entry in entries if "pass_at_k" in entry])
    yield Section(
        "shapes",
        "Credited tasks by shape",
        "",
        ("Shape", "Tasks", *map(name_of, entries)),
        [
            (shorten(shape, 40), amount(row["n"]), *(amount(each["by_shape"][shape]["correct"]) for each in entries))
            for shape, row in entries[0]["by_shape"].items()
        ],
    )
    yield Section("models", "Settings and tokens", "", _MODEL_COLUMNS, list(_models(entries)), 2)


def _attempts(solver: Report, cost: Report) -> str:
    used = solver.get("attempts")
    return f"{used[cost['against']]:.2f} to {used[cost['view']]:.2f}" if used else ""


def _views(solvers: Sequence[Report], unserved: str) -> Iterator[Section]:
    uneven = listing(name_of(solver, "solver") for solver in solvers if solver.get("first_attempts_only"))
    attempts = f" The runs of {uneven} differ in their attempts, so only first attempts count here." if uneven else ""
    has_attempts = any("attempts" in solver for solver in solvers)
    yield Section(
        "views",
        "What reading costs",
        "The same machines in another view. Lost tasks earn credit in the plainer view, but not in this one."
        + (" Attempts are the mean for a task, in the plainer view and then in this one." if has_attempts else "")
        + attempts
        + unserved,
        (
            "Solver",
            "View",
            "Against",
            "Score",
            "Change",
            "Lost",
            "Gained",
            "p",
            *(["Attempts"] if has_attempts else []),
        ),
        [
            (
                *(name_of(solver, "solver"), cost["view"], cost["against"]),
                *(figure(exact(solver["scores"][cost["view"]])), signed(exact(cost["delta"]))),
                *(amount(cost["tasks_lost"]), amount(cost["tasks_gained"]), _p(cost["p_value"])),
                *([_attempts(solver, cost)] if has_attempts else []),
            )
            for solver in solvers
            for cost in solver["costs"]
        ],
        3,
    )
    for solver in solvers:
        differing = [row for row in solver["per_task"] if len(set(row["credited"].values())) > 1]
        rest = f" The first {_MOST_TASKS} are here; the JSON report has all." if len(differing) > _MOST_TASKS else ""
        yield Section(
            "tasks",
            f"{name_of(solver, 'solver')}, task by task",
            f"Whether it earns credit, on the {count(len(differing), 'task')} where its views differ.{rest}",
            ("Task", "Shape", *solver["scores"]),
            [
                (shorten(row["id"]), shorten(row["shape"], 40), *map(_share, row["credited"].values()))
                for row in differing[:_MOST_TASKS]
            ],
            2,
        )


def _share(credited: float) -> str:
    return {0.0: "no", 1.0: "yes"}.get(credited, f"{credited:.0%}")


def _differences(report: Report, unserved: str) -> Section:
    order = {entry["name"]: index for index, entry in enumerate(report["entries"])}
    is_whole = len(order) <= _ALL_PAIRS_UP_TO
    shown = [each for each in report["differences"] if is_whole or order[each["worse"]] - order[each["better"]] == 1]
    adjusted = ", adjusted for the number of pairs" if len(order) > 2 else ""
    return Section(
        "differences",
        "Which differences hold",
        f"A paired test on the tasks where they differ. A lead holds if p is below {float(LEVEL)}{adjusted}."
        + ("" if is_whole else " These are neighbours; the JSON report has every pair.")
        + unserved,
        ("Ahead", "Behind", "Holds", "By", "Won", "Lost", "p"),
        [
            (
                *(name_of(each, "better"), name_of(each, "worse"), "yes" if each["supported"] else "no"),
                *(signed(exact(each["delta"])), amount(each["tasks_won"]), amount(each["tasks_lost"])),
                _p(each["adjusted_p_value"]),
            )
            for each in shown
        ],
        3,
    )


def _p(value: float, equals: str = "") -> str:
    return "< 0.001" if value < 0.001 else equals + p_figure(exact(value), LEVEL)


def _pass_at_k(entries: Sequence[Report]) -> Section:
    most = max((entry["runs"] for entry in entries), default=0)
    shown = [str(k) for k in sorted({*_SHOWN_K, most}) if k <= most]
    return Section(
        "pass_at_k",
        "pass@k",
        "The score if a task counts when any of k runs earns credit on it.",
        ("Solver", *(f"pass@{k}" for k in shown)),
        [
            (name_of(entry), *(figure(exact(entry["pass_at_k"][k])) if int(k) <= entry["runs"] else "" for k in shown))
            for entry in entries
        ],
    )


_MODEL_COLUMNS = ("Solver", "Settings", "Prompt tokens a run", "Completion tokens a run")


def _models(entries: Sequence[Report]) -> Iterator[Sequence[str]]:
    for entry in entries:
        authors = [author_of([sample["answered_by"]]) for sample in entry["samples"]]
        settings = "; ".join(dict.fromkeys(author.settings or "defaults" for author in authors))
        spent = [sum(author.prompt_tokens for author in authors), sum(author.completion_tokens for author in authors)]
        if any(author.sampling for author in authors) or any(spent):
            yield (
                name_of(entry),
                settings,
                *(f"{tokens // len(authors):,}" if any(spent) else "not given" for tokens in spent),
            )


def _history(report: Report, proofs: str) -> Outline:
    entries, rows = report["entries"], []
    scored = [entry for entry in entries if entry["balanced_accuracy"] is not None]
    notes = [f"At first: {describe_set(scored[0]['task_set'])}."]
    for entry in entries:
        start = (entry["commit"][:8], entry["date"][:10], shorten(entry["subject"], 40))
        if entry["balanced_accuracy"] is None:
            rows.append((*start, "", "not scored", "", "", ""))
            continue
        change = f"{signed(exact(entry['delta']))} (p {_p(entry['p_value'], '= ')})" if entry.get("delta") else ""
        if entry.get("on_another_branch"):
            change = "another branch"
        if entry["task_set_changed"]:
            change = "new task set"
            notes.append(f"From {start[0]}: {describe_set(entry['task_set'])}.")
        rows.append((*start, name_of(entry), score_of(entry), _limits(entry), change, amount(entry["wrong_verdicts"])))
    header = ("Commit", "Date", "Subject", "Solver", "Score", "95% interval", "Change", "Wrong")
    last = entries[-1]
    gaps = f", with {gaps_of(last)}" if gaps_of(last) else ""
    result = f"scores {score_of(last)}" if last is scored[-1] else "has no score"
    return Outline(
        f"{shorten(report['history'])} {result} at {last['commit'][:8]}{gaps}",
        f"{count(len(entries), 'committed version')}, each scored again. {proofs}",
        [Section("history", "Versions, oldest first", " ".join([notes[0], *notes[1:][-10:]]), header, rows, 4)],
    )
