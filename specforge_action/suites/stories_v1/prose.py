"""A design as a design note. What several steps share is said once, as a house rule, and not again in the routines."""

from collections import Counter
from collections.abc import Iterator

from ..stream import Stream
from .design import IDLE, Design, Step
from .phrases import OTHER, SELF, Phrases, Term, joined, relative

_NUMBERS = {2: "Two", 3: "Three", 4: "Four", 5: "Five", 6: "Six"}
_CASTS = ("{number} parts work side by side: {actors}.", "The parts are {actors}.", "This note covers {actors}.")
_GROUND_RULES = (
    "They move one at a time, in any order, and a step is never interrupted. A part may take one of its steps whenever "
    "nothing in this note forbids it, and a step changes only what this note says.",
    "Any of them may move next, one whole step at a time. Their steps have no conditions or effects other than those "
    "written here.",
    "Steps are atomic, and may interleave in any way. Every condition and every effect of a step is somewhere in this "
    "note.",
)
_READING = (
    "A part with several steps open to it may take any. "
    "A part that starts an activity is then in the stage of that name."
)
_HOUSE_RULES = (
    "Some rules apply besides what each part's own paragraph says.",
    "The parts are bound by these rules too.",
)
_REQUIREMENTS = (
    "It must never happen that {0} while {1}.",
    "The design is meant to rule out any moment at which {0} and {1}.",
    "What we need is that there is no state in which {0} and {1}.",
)


def write_prose(stream: Stream, design: Design, is_policy: bool = False) -> str:
    """A policy states no requirement, since its intent does."""
    return _Note(stream, design).text(is_policy)


class _Note:
    def __init__(self, stream: Stream, design: Design) -> None:
        self._stream, self._design, self._say = stream, design, Phrases(stream, design)
        self._stated: set[tuple[str, str, str]] = set()  # event, "when" or "then", thing

    def text(self, is_policy: bool) -> str:
        stream, design = self._stream, self._design
        cast = stream.pick(_CASTS).format(
            number=_NUMBERS[len(design.actors)], actors=joined([f"the {actor}" for actor in design.actors])
        )
        rules = [
            rule for group in stream.shuffled([[*self._rules_for_all()], [*self._rules_for_one()]]) for rule in group
        ]
        house = [" ".join([stream.pick(_HOUSE_RULES), *rules])] if rules else []
        routines = list(map(self._routine, stream.shuffled(design.actors)))
        things = " ".join(map(self._thing, stream.shuffled(design.shared)))
        body = [things, *(house + routines if stream.chance(0.5) else routines + house)]
        forbidden = stream.shuffled(design.requirements[0].forbidden.items())
        requirement = stream.pick(_REQUIREMENTS).format(*(f"the {field} is {value}" for field, value in forbidden))
        if not is_policy:
            body.insert(0 if stream.chance(0.3) else len(body), requirement)
        title = f"{'The policy' if is_policy else 'Design note'}: the {design.title}"
        return "\n\n".join([title, f"{cast} {stream.pick(_GROUND_RULES)} {_READING}", *body])

    def _thing(self, name: str) -> str:
        shared, pick = self._design.shared[name], self._stream.pick
        if not shared.values:
            return pick(["The {} is a number that starts at {}.", "The {} is a counter, initially {}."]).format(
                name, shared.start
            )
        start, *others = map(self._say.value, shared.values)
        every = joined(self._stream.shuffled([start, *others]), "or")
        return pick(
            [
                f"The {name} can be {every}, and starts out {start}.",
                f"At first the {name} is {start}; it can also be {joined(others, 'or')}.",
                f"The {name}, initially {start}, is always {every}.",
            ]
        )

    def _unstated(self, step: Step, part: str) -> list[Term]:
        return [term for term in getattr(step, part).items() if (step.event, part, term[0]) not in self._stated]

    def _rules_for_all(self) -> Iterator[str]:
        by_deed: dict[str, list[Step]] = {}
        for step in self._design.steps:
            by_deed.setdefault(step.does, []).append(step)
        for does, steps in by_deed.items():
            for part in ("when", "then") if len(steps) > 1 and does not in self._design.told_apart else ():
                if terms := self._in_common(steps, part):
                    yield self._rule_for_all(does, part, terms, [step.actor for step in steps])

    def _in_common(self, steps: list[Step], part: str) -> list[Term]:
        """The terms that all the steps have, word for word or each from its own side. They then count as stated."""
        views = []
        for step in steps:
            names = {each.actor: OTHER for each in steps if len(steps) == 2} | {step.actor: SELF}
            own = list(getattr(step, part).items())
            views.append({term: term[0] for term in own} | {relative(term, names): term[0] for term in own})
        common = [term for term in views[0] if all(term in view for view in views)]
        for step, view in zip(steps, views, strict=True):
            self._stated.update((step.event, part, view[term]) for term in common)
        return common

    def _rule_for_all(self, does: str, part: str, terms: list[Term], doers: list[str]) -> str:
        if part == "when":
            said = joined([self._say.condition(term) for term in terms])
            forms = [f"a part {does} only if {said}."]
            if not any(self._say.is_holder(value) for _, value in terms):  # or "nobody" would have two meanings
                forms.append(f"nobody {does} unless {said}.")
        else:
            said = joined([self._say.effect(term)[0] for term in terms])
            forms = [f"whoever {does} {said} in the same step.", f"any part that {does} also {said}."]
        rule = self._stream.pick(forms)
        if "the other one" in rule and len(self._design.actors) > 2:
            return f"Between the {doers[0]} and the {doers[1]}, {rule}"
        return rule[0].upper() + rule[1:]

    def _rules_for_one(self) -> Iterator[str]:
        deeds: dict[tuple[str, Term], list[Step]] = {}
        for step in self._design.steps:
            for term in self._unstated(step, "when") if step.does not in self._design.told_apart else ():
                deeds.setdefault((step.actor, term), []).append(step)
        for (actor, term), steps in deeds.items():
            if len(steps) > 1:
                self._stated.update((step.event, "when", term[0]) for step in steps)
                listed = " nor ".join(step.does for step in steps)
                yield f"Unless {self._say.condition(term)}, the {actor} neither {listed}."

    def _routine(self, actor: str) -> str:
        if actor == self._design.missing:
            return f"The {actor} starts out {IDLE}. Its steps are still to be written."
        steps = [step for step in self._design.steps if step.actor == actor]
        exits, pick = Counter(step.source for step in steps), self._stream.pick
        sentences = [pick([f"The {actor} starts out {IDLE}.", f"At first, the {actor} is {IDLE}."])]
        stage, told = IDLE, set[str]()
        for step in sorted(steps, key=lambda step: list(exits).index(step.source)):  # a stage's choices stand together
            if step.source in told:
                opening = pick(["Alternatively, while {},", "As another option when it is {},"]).format(step.source)
            elif step.source == stage and exits[stage] == 1:
                opening = pick(["From there", "Next"] if told else ["From there", "To begin,"])
            else:
                opening = pick(["While {},", "When it is {},"]).format(step.source)
            sentences.append(f"{opening} {self._step(step, is_return=step.target in told)}")
            stage = step.target if exits[step.source] == 1 else ""  # after a choice, "there" could be either end
            told.add(step.source)
        return " ".join(sentences)

    def _step(self, step: Step, is_return: bool) -> str:
        pick, text = self._stream.pick, f"it {step.does}"
        if conditions := [self._say.condition(term, step.actor) for term in self._unstated(step, "when")]:
            text += pick([" if {}", ", provided that {}", ", but only when {}"]).format(joined(conditions))
        if effects := [self._say.effect(term, step.actor) for term in self._unstated(step, "then")]:
            done, happening = map(joined, zip(*effects, strict=True))
            text += pick([f". In doing so it {done}", f"; that step {done}", f". As it does, {happening}"])
        if step.does == f"starts {step.target}":  # which says where it then is
            return f"{text}."
        # After an effect, "it" could mean a thing.
        subject = f". The {step.actor}" if effects else ". It" if conditions else ", and"
        return f"{text}{subject} is {pick(['then', 'now'])} {step.target}{' again' if is_return else ''}."
