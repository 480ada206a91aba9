"""The job summary and the pull request comment."""

from collections.abc import Iterator, Sequence

from ..basics.about import DOCS
from ..basics.text import count, listing, shorten
from ..scoring.comparison import Comparison, NoComparison
from ..scoring.figures import figure, figures, p_figure, signed
from ..scoring.gates import Gate
from ..scoring.outcomes import Outcome
from ..scoring.statistics import interval
from ..suites import SUITES
from .culprit_text import culprit_blocks
from .markup import code, escape, fenced, folded, table
from .own_files import file_blocks
from .possible_bugs import bug_blocks
from .result import Result
from .small_tasks import small_blocks
from .summary_tasks import TaskSections
from .terminal import describe_solver, stat, weakest_first, worth_showing

SUMMARY_BYTES = 1_000_000  # GitHub drops a summary whole above 1,048,576
COMMENT_BYTES = 60_000  # and refuses a comment above 65,536 characters
_MOST_TASKS, _MOST_BUGS = 500, 10
_LEVELS = {"warning": "⚠️ **Warning:**", "notice": "**Note:**"}


def render_summary(result: Result, limit: int = SUMMARY_BYTES) -> str:
    room = _MOST_TASKS
    while True:
        text = "\n\n".join(_blocks(result, room)) + "\n"
        if len(text.encode()) <= limit:
            return text
        if not room:
            return text.encode()[: limit - 100].decode(errors="ignore").rpartition("\n")[0] + "\n\n(Cut off here.)\n"
        room //= 2


def render_error(message: str) -> str:
    return f"## ❌ Not scored\n\n{escape(shorten(message, 2000))}\n"


def _blocks(result: Result, room: int) -> Iterator[str]:
    context, is_located = result.context, bool(result.located.culprits)
    yield f"## {'✅ Passed' if result.passed else '❌ Failed'}: {escape(result.headline)}"
    if not result.passed:
        yield "\n".join(_failed_gate(*each) for each in result.failures)
    if is_located:
        yield from _diagnoses(result, room)
    elif not result.passed:
        yield f"**Next:** {_next_step(result)}"
    yield from _notices(result, min(30, 3 + room))
    if context.build_log is not None:
        yield fenced("text", "\n".join(shorten(line, 300) for line in context.build_log))
        return
    if result.comparison and result.has_only_unlabelled_files:
        yield f"Compared with {escape(result.comparison.source)}."
    elif result.comparison:
        yield _comparison(result.comparison)
    if not is_located:
        yield from _diagnoses(result, room)
    yield from file_blocks(result)
    for task, bug in result.possible_bugs[: min(room, _MOST_BUGS)]:
        yield from bug_blocks(task, bug, result.place_at(bug.origin).path)
    if context.changes:
        yield "### Settings that differ from the base"
        yield table(
            ("Setting", "Base", "Now", "Effect"),
            (
                (code(name), code(before), code(after), f"⚠️ **Loosens the gate:** {how}" if how else "")
                for name, before, after, how in context.changes
            ),
        )
    tasks = TaskSections(result, room)
    if result.comparison:
        yield from tasks.flipped(result.comparison)
    yield from _speed(result)
    yield from tasks.remaining()
    yield from _score(result, min(20, 5 + room))
    rows = ((code(gate.name), f"{'✅' if gate.passed else '❌'} {escape(gate.message)}") for gate in result.gates)
    yield folded("Every gate", table(("Gate", "Result"), rows))
    yield "### Reproduce this run"
    if hint := result.explain_hint:
        yield f"To investigate one task, run {code(hint)}"
    yield fenced("sh", context.command)


def _failed_gate(gate: Gate, echoes: Sequence[Gate]) -> str:
    also = f"This also fails {listing(code(each.name) for each in echoes)}." if echoes else ""
    return " ".join(filter(None, (f"- {code(gate.name)}: {escape(shorten(gate.message, 600))}.", also, gate.fix)))


def _diagnoses(result: Result, room: int) -> Iterator[str]:
    for culprit, shrunk in result.diagnoses[: max(1, room)]:
        if culprit:
            yield from culprit_blocks(culprit, result)
        if shrunk:
            yield from small_blocks(shrunk, result.context, is_located=culprit is not None)


def _next_step(result: Result) -> str:
    if result.context.build_log is not None:
        return "fix the build. The end of its log is below."
    if result.shrunk and result.shrunk[0].small.is_changed:
        return "start with the small task below, on which your solver and the base disagree too."
    if result.shrunk:
        return "start with the small task below; your solver gets it wrong too."
    if worst := next((finding for finding in result.findings if finding.fails_gate), None):
        advice = worst.judgement.advice
        return f"start with {code(shorten(worst.task.id))}, below. {escape(advice)}"
    if result.is_too_slow:
        return "profile the tasks that slowed most, below. If the cost is meant, raise `max-slowdown`."
    if any(gate.name == "repeated-time-outs" for gate in result.gates):
        return "run the solver many times on one of those tasks, and see where it stands when it hangs."
    if result.has_only_unlabelled_files:
        return f"see [what is known about your own files]({DOCS}/solvers.md#your-own-files)."
    return f"see [what is not compared]({DOCS}/baselines.md#what-is-not-compared)."


def _speed(result: Result) -> Iterator[str]:
    if not (speed := result.context.speed):
        return
    found = speed.estimate
    base, head = sum(each.base for each in speed.timings), sum(each.head for each in speed.timings)
    yield "### Speed"
    yield f"In processor time, {found.describe()}. In total, {base:.2f} s → {head:.2f} s."
    if (found.lower_bound > 1 or speed.blow_ups) and (slowest := speed.slowed_most()):
        rows = ((code(shorten(each.id)), f"{each.base:.3f} s", f"{each.head:.3f} s") for each in slowest)
        yield table(("Slowed most", "Base", "Now"), rows)
    if speed.stats:
        yield table(
            ("The solver's totals", "Base", "Now"),
            ((escape(name), *map(stat, both)) for name, both in speed.stats.items()),
        )
    if speed.grown:
        grown = ((code(shorten(each.id)), escape(each.stat), stat(each.base), stat(each.head)) for each in speed.grown)
        yield table(("Grew most", "Figure", "Base", "Now"), grown)


def _comparison(comparison: Comparison) -> str:
    base, head = figures(comparison.base.balanced_accuracy, comparison.head.balanced_accuracy)
    flips = f"{len(comparison.newly_failing):,} newly failing, {len(comparison.newly_passing):,} newly passing"
    return (
        f"**Balanced accuracy {base} → {head} ({signed(comparison.delta)})** against {escape(comparison.source)}: "
        f"{flips} (paired test, p = {p_figure(comparison.p_value)})."
    )


def _notices(result: Result, most: int) -> Iterator[str]:
    notices = result.context.notices
    if isinstance(result.baseline, NoComparison):  # why nothing was compared comes first
        why = result.baseline.why
        notices = sorted(notices, key=lambda notice: why not in notice.message)
    lines = [f"{_LEVELS[notice.level]} {escape(shorten(notice.message, 1000))}" for notice in notices[:most]]
    if len(notices) > most:
        lines.append(f"{len(notices) - most:,} more are in the log.")
    if lines:
        yield "> " + "\n>\n> ".join(lines)


def _score(result: Result, most_shapes: int) -> Iterator[str]:
    score, context = result.score, result.context
    if result.has_only_unlabelled_files:
        yield "### This run"
        tasks = f"Tasks {escape(result.task_set.describe().removeprefix('tasks '))}. With no labels, there is no score."
        yield " ".join([tasks, *([escape(describe_solver(context.solver))] if context.solver else [])])
        return
    low, high = interval(score.classes)
    shard = f", shard {context.shard}" if context.shard else ""
    measure = "Balanced accuracy of" if score.has_classes else "The credited share of all tasks, for"
    yield f"### Score: {figure(score.balanced_accuracy)}"
    yield (
        f"{measure} {code(shorten(context.name, 200))}, with a 95% interval of {low:.3f} to {high:.3f}. "
        f"Tasks: {escape(result.task_set.describe().removeprefix('tasks '))}{shard}."
    )
    asserted, demonstrated = figures(score.accuracy_ignoring_replay, score.accuracy)
    gap = figure(score.accuracy_ignoring_replay - score.accuracy)
    facts = [
        f"**Asserted** accuracy, from the verdicts alone, is {asserted}. With their evidence checked, "
        f"**demonstrated** accuracy is {demonstrated}: a gap of {gap}.",
        f"Violations shown by a trace: {score.valid_traces:,} of {score.violated:,}. "
        f"Safe tasks credited: {score.true_negatives:,} of {score.safe:,}, {score.valid_proofs:,} with a "
        f"proof (proofs are {'' if context.require_proofs else 'not '}required).",
    ]
    if score.valid_traces < score.true_positives or result.files:
        facts.append(f"Verdicts credited without evidence: {score.without_evidence:,}.")
    if sum(result.files.values()) == score.n:  # the first two are about evidence
        facts = facts[2:]
    if score.machines:
        right = f"Machines that earn credit: {score.outcomes[Outcome.RIGHT_MACHINE]:,} of {score.machines:,}."
        facts = [*facts, right] if score.machines < score.n else [right]
    if score.unanswered:
        causes = listing(f"{cause} ({times:,})" for cause, times in score.unanswered_by_cause().items())
        facts.append(f"Unanswered: {score.unanswered:,}, by cause: {escape(causes)}.")
    if context.first_attempt:
        first, final = figures(context.first_attempt.balanced_accuracy, score.balanced_accuracy)
        facts.append(f"First attempt {first}; after the checker's feedback {final}.")
    if (author := result.submission.author).name:
        facts.append(f"Answered by {escape(author.describe())}.")
    if context.solver:
        facts.append(escape(describe_solver(context.solver)))
    if (suite := SUITES.get(result.task_set.suite or "")) and suite.caveat:
        facts.append(f"`{suite.name}` {suite.caveat}: [choose another suite]({DOCS}/suites.md).")
    yield "\n".join(f"- {fact}" for fact in facts)
    shapes = weakest_first(score.by_shape())
    if shown := worth_showing(shapes, most_shapes):
        rows = ((code(shorten(shape, 60)), f"{row['correct']:,}", f"{row['n']:,}") for shape, row in shown)
        yield table(("Shape", "Credited", "Tasks"), rows)
    if shown and len(shapes) > len(shown):
        rest = count(len(shapes) - len(shown), "more shape")
        yield f"Left out: {rest}." if len(shown) == most_shapes else f"{rest} lost nothing."
