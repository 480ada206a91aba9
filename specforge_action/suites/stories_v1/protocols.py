"""The protocols. Each is sound as drawn here, and gives its parts a stretch of their routines, from START to END."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..stream import Stream
from .design import NOBODY, Add, Requirement, Shared, Step, Update, Value
from .themes import Theme

START, END = "<start>", "<end>"
_USUALLY = 0.85  # for spare steps without which a protocol has few harmless edits


class Sketch:
    """One use of a protocol. In its phrases, `*` stands for the thing that it is about."""

    def __init__(self, stream: Stream, theme: Theme, noun: str, users: list[str]) -> None:
        self.stream, self.theme, self.noun, self.users = stream, theme, noun, users
        self._named = f"the {noun}"
        self.steps: list[Step] = []
        self.shared: dict[str, Shared] = {}
        self.pairs = [(users[0], users[1]), (users[1], users[0])]

    def spelt(self, phrase: str) -> str:
        return phrase.replace("*", self._named)

    def thing(self, role: str, *values: str, owner: str = "") -> str:
        """It starts with its first value."""
        name = f"{owner}'s {self.noun} {role}" if owner else f"{self.noun} {role}"
        self.shared[name] = Shared(role, values[0], values)
        return name

    def counter(self, role: str, start: int) -> str:
        self.shared[name := f"{self.noun} {role}"] = Shared(role, start)
        return name

    def step(
        self,
        actor: str,
        source: str,
        does: str,
        target: str,
        when: Mapping[str, Value] | None = None,
        then: Mapping[str, Update] | None = None,
    ) -> str:
        self.steps.append(Step(actor, self.spelt(does), self.spelt(source), self.spelt(target), when or {}, then or {}))
        return target

    def forbids(self, protocol: str, name: str, forbidden: Mapping[str, str]) -> Requirement:
        spelt = {key: self.spelt(value) for key, value in forbidden.items()}
        return Requirement(protocol, self.spelt(name), spelt, tuple(self.shared))

    def exclusive(self, protocol: str) -> Requirement:
        return self.forbids(protocol, "one at a time in *", dict.fromkeys(self.users[:2], "using *"))

    def maybe(self, actor: str, source: str, does: str, target: str, wanted: bool) -> str:
        return self.step(actor, source, does, target) if wanted else source

    def leave(self, actor: str, does: str, then: Mapping[str, Update], tidies: bool) -> None:
        self.step(actor, self.maybe(actor, "using *", "finishes with *", "clear of *", tidies), does, END, then=then)

    def options(self, number: int, chance: float = 0.5) -> list[bool]:
        return [self.stream.chance(chance) for _ in range(number)]


def _guarded_entry(
    s: Sketch, wait: Mapping[str, Value], take: Mapping[str, Update], give: Mapping[str, Update], verbs: tuple[str, str]
) -> None:
    queues, sets_up, tidies, is_impatient = s.options(4)
    for me in s.users:
        waiting = s.maybe(me, START, "queues for *", "awaiting *", queues)
        held = s.step(me, waiting, verbs[0], "holding *" if sets_up else "using *", wait, take)
        if queues and is_impatient:
            s.step(me, waiting, "gives up on *", START)
        s.maybe(me, held, "starts using *", "using *", sets_up)
        s.leave(me, verbs[1], give, tidies)


def lock(s: Sketch) -> Requirement:
    role, free, held = s.stream.pick(
        [("lock", "free", "held"), ("latch", "open", "shut"), ("sign", "vacant", "occupied")]
    )
    latch = s.thing(role, free, held)
    _guarded_entry(s, {latch: free}, {latch: held}, {latch: free}, ("takes *", "releases *"))
    return s.exclusive("lock")


def semaphore(s: Sketch) -> Requirement:
    role, start, amount = s.stream.pick([("permit count", 1, -1), ("user count", 0, 1)])
    count = s.counter(role, start)
    _guarded_entry(s, {count: start}, {count: Add(amount)}, {count: Add(-amount)}, ("acquires *", "gives back *"))
    return s.exclusive("semaphore")


def booking(s: Sketch) -> Requirement:
    (queues,), (tidies, may_cancel) = s.options(1, _USUALLY), s.options(2)
    booked = s.thing("booking", NOBODY, *s.users)
    for me in s.users:
        waiting = s.maybe(me, START, "applies for *", "awaiting *", queues)
        s.step(me, waiting, "books *", "booked for *", {booked: NOBODY}, {booked: me})
        s.step(me, "booked for *", "starts using *", "using *", {booked: me})
        if may_cancel:
            s.step(me, "booked for *", "cancels on *", START, then={booked: NOBODY})
        s.leave(me, "signs off *", {booked: NOBODY}, tidies)
    return s.exclusive("booking")


def back_off(s: Sketch) -> Requirement:
    (approaches,), (tidies, pauses) = s.options(1, _USUALLY), s.options(2)
    flags = {me: s.thing("flag", "lowered", "raised", owner=me) for me in s.users}
    for me, other in s.pairs:
        near = s.maybe(me, START, "heads for *", "near *", approaches)
        s.step(me, near, "bids for *", "bidding for *", then={flags[me]: "raised"})
        s.step(me, "bidding for *", "starts using *", "using *", {flags[other]: "lowered"})
        after = "pausing at *" if pauses else near
        s.step(me, "bidding for *", "backs off from *", after, {flags[other]: "raised"}, {flags[me]: "lowered"})
        s.maybe(me, after, "ends the pause at *", near, pauses)
        s.leave(me, "leaves *", {flags[me]: "lowered"}, tidies)
    return s.exclusive("back_off")


def peterson(s: Sketch) -> Requirement:
    (approaches,), (tidies,) = s.options(1, _USUALLY), s.options(1)
    flags = {me: s.thing("flag", "lowered", "raised", owner=me) for me in s.users}
    turn = s.thing("turn", *s.users)
    for me, other in s.pairs:
        s.step(
            me,
            s.maybe(me, START, "heads for *", "near *", approaches),
            "bids for *",
            "bidding for *",
            then={flags[me]: "raised"},
        )
        s.step(me, "bidding for *", "gives way at *", "awaiting *", then={turn: other})
        s.step(me, "awaiting *", "takes * unopposed", "using *", {flags[other]: "lowered"})
        s.step(me, "awaiting *", "takes * in turn", "using *", {turn: me})
        s.leave(me, "leaves *", {flags[me]: "lowered"}, tidies)
    return s.exclusive("peterson")


def token(s: Sketch) -> Requirement:
    queues, tidies, may_pass = s.options(3)
    held = s.thing("token", *s.users)
    for me, following in zip(s.users, [*s.users[1:], s.users[0]], strict=True):
        waiting = s.maybe(me, START, "queues for *", "awaiting *", queues)
        s.step(me, waiting, "starts using *", "using *", {held: me})
        if queues and may_pass:
            s.step(me, waiting, "passes up *", END, {held: me}, {held: following})
        s.leave(me, "hands over *", {held: following}, tidies)
    return s.exclusive("token")


def arbiter(s: Sketch) -> Requirement:
    (approaches,), (tidies,) = s.options(1, _USUALLY), s.options(1)
    judge, grant = f"{s.noun} arbiter", s.thing("grant", NOBODY, *s.users)
    for me in s.users:
        request = s.thing("request", "withdrawn", "pending", owner=me)
        s.step(
            me,
            s.maybe(me, START, "heads for *", "near *", approaches),
            "asks for *",
            "awaiting *",
            then={request: "pending"},
        )
        s.step(me, "awaiting *", "starts using *", "using *", {grant: me})
        s.leave(me, "leaves *", {request: "withdrawn"}, tidies)
        s.step(judge, START, f"admits the {me}", f"serving the {me}", {request: "pending"}, {grant: me})
        s.step(judge, f"serving the {me}", f"dismisses the {me}", END, {request: "withdrawn"}, {grant: NOBODY})
    return s.exclusive("arbiter")


def drain(s: Sketch) -> Requirement:
    registers_first, tidies, inspects = s.options(3)
    keeper, *visitors = s.users
    gate, count = s.thing("gate", "open", "closed"), s.counter("visitor count", 0)
    for me in visitors:
        if registers_first:
            s.step(me, START, "registers for *", "registered for *", then={count: Add(1)})
            s.step(me, "registered for *", "starts using *", "using *", {gate: "open"})
            s.step(me, "registered for *", "turns back from *", START, {gate: "closed"}, {count: Add(-1)})
        else:
            s.step(me, START, "signs in to *", "admitted to *", {gate: "open"}, {count: Add(1)})
            s.step(me, "admitted to *", "starts using *", "using *")
        s.leave(me, "signs out of *", {count: Add(-1)}, tidies)
    s.step(keeper, START, "cordons off *", "draining *", then={gate: "closed"})
    s.step(keeper, "draining *", "starts servicing *", "servicing *", {count: 0})
    s.step(
        keeper,
        s.maybe(keeper, "servicing *", "inspects *", "satisfied with *", inspects),
        "reopens *",
        END,
        then={gate: "open"},
    )
    return s.forbids("drain", "no service while * is used", {visitors[0]: "using *", keeper: "servicing *"})


def _work(s: Sketch, actor: str, verb: str, when: Mapping[str, Value], prepares: bool) -> str:
    return s.step(
        actor, s.maybe(actor, START, "heads for *", "near *", prepares), f"starts {verb} *", f"{verb} *", when
    )


def _never_both(s: Sketch, protocol: str) -> Requirement:
    working = {s.users[0]: f"{s.theme.filling} *", s.users[1]: f"{s.theme.emptying} *"}
    return s.forbids(protocol, "no clash at *", working)


def buffer(s: Sketch) -> Requirement:
    status = s.thing("status", "empty", "full")
    for me, verb, needs, marks in zip(
        s.users, (s.theme.filling, s.theme.emptying), ("empty", "full"), ("full", "empty"), strict=True
    ):
        prepares, tidies = s.options(2)
        done = s.maybe(me, _work(s, me, verb, {status: needs}, prepares), f"stops {verb} *", "clear of *", tidies)
        s.step(me, done, "hands on *" if marks == "full" else "hands back *", END, then={status: marks})
    return _never_both(s, "buffer")


def handshake(s: Sketch) -> Requirement:
    (sender, receiver), prepares = s.users, s.options(2)
    offer, receipt = s.thing("offer", "low", "high"), s.thing("receipt", "low", "high")
    filling = _work(s, sender, s.theme.filling, {receipt: "low"}, prepares[0])
    s.step(sender, filling, "presents *", "presenting *", then={offer: "high"})
    s.step(sender, "presenting *", "lets go of *", END, {receipt: "high"}, {offer: "low"})
    emptying = _work(s, receiver, s.theme.emptying, {offer: "high"}, prepares[1])
    s.step(receiver, emptying, "acknowledges *", "acknowledging *", then={receipt: "high"})
    s.step(receiver, "acknowledging *", "resets *", END, {offer: "low"}, {receipt: "low"})
    return _never_both(s, "handshake")


def interlock(s: Sketch) -> Requirement:
    (user, operator), (tidies, warms_up, cools) = s.users, s.options(3)
    power, call, light = (
        s.thing("power", "cut", "live"),
        s.thing("call", "quiet", "ringing"),
        s.thing("light", "red", "green"),
    )
    s.step(user, START, "calls for *", "awaiting *", then={call: "ringing"})
    s.step(user, "awaiting *", "starts using *", "using *", {light: "green"})
    s.leave(user, "leaves *", {call: "quiet", light: "red"}, tidies)
    s.step(operator, START, "attends to *", "attending *", {call: "ringing"})
    s.step(operator, "attending *", "powers up *", "priming *", then={power: "live"})
    ready = s.maybe(operator, "priming *", "warms up *", "happy with *", warms_up)
    s.step(operator, ready, "gives the signal for *", "minding *", then={light: "green"})
    if cools:
        s.step(operator, "minding *", "winds down *", "stopping *", {light: "red"})
    s.step(
        operator,
        "stopping *" if cools else "minding *",
        "powers down *",
        END,
        {} if cools else {light: "red"},
        {power: "cut"},
    )
    return s.forbids("interlock", "power while * is used", {user: "using *", power: "cut"})


def cache(s: Sketch) -> Requirement:
    (reader, writer), (looks, fetches, drafts) = s.users, s.options(3)
    copy, tag = s.thing("copy", "fresh", "stale"), s.thing("tag", "valid", "pinned", "frozen", "expired")
    looking = s.maybe(reader, START, "looks up *", "looking for *", looks)
    s.step(reader, looking, "starts quoting *", "quoting *", {tag: "valid"}, {tag: "pinned"})
    s.step(reader, "quoting *", "stops quoting *", END, then={tag: "valid"})
    s.step(reader, looking, "misses on *", "missing *", {tag: "expired"})
    if fetches:
        s.step(reader, "missing *", "fetches *", "storing *", then={copy: "fresh"})
        s.step(reader, "storing *", "validates *", looking, then={tag: "valid"})
    else:
        s.step(reader, "missing *", "refreshes *", looking, then={copy: "fresh", tag: "valid"})
    drafting = s.maybe(writer, START, "drafts *", "drafting *", drafts)
    s.step(writer, drafting, "freezes *", "editing *", {tag: "valid"}, {tag: "frozen"})
    s.step(writer, "editing *", "changes *", "reviewing *", then={copy: "stale"})
    s.step(writer, "reviewing *", "publishes *", END, then={tag: "expired"})
    return s.forbids("cache", "no stale *", {reader: "quoting *", copy: "stale"})


def commit(s: Sketch) -> Requirement:
    (leader, member), (drafts, considers, counts) = s.users, s.options(3, _USUALLY)
    vote = s.thing("vote", "blank", "aye", "nay")
    ruling = s.thing("ruling", "unset", "undecided", "go", "stop")
    drafting = s.maybe(leader, START, "drafts *", "drafting *", drafts)
    s.step(leader, drafting, "proposes *", "polling on *", then={ruling: "undecided"})
    if counts:
        s.step(leader, "polling on *", "tallies *", "sure of *", {vote: "aye"})
    s.step(
        leader,
        "sure of *" if counts else "polling on *",
        "commits *",
        "committed to *",
        {} if counts else {vote: "aye"},
        {ruling: "go"},
    )
    s.step(leader, "polling on *", "aborts *", "undoing *", {vote: "nay"}, {ruling: "stop"})
    s.step(leader, "committed to *", "closes *", END, {vote: "blank"}, {ruling: "unset"})
    s.step(leader, "undoing *", "shelves *", END, {vote: "blank"}, {ruling: "unset"})
    asked = s.step(member, START, "considers *", "weighing *", {ruling: "undecided"}) if considers else START
    for verb, stage, cast, outcome, ends in (
        ("accepts", "ready for *", "aye", "go", "carries out *"),
        ("refuses", "opposed to *", "nay", "stop", "forgets *"),
    ):
        s.step(member, asked, f"{verb} *", stage, {} if considers else {ruling: "undecided"}, {vote: cast})
        s.step(member, stage, ends, END, {ruling: outcome}, {vote: "blank"})
    return s.forbids("commit", "agreement on *", {leader: "committed to *", member: "opposed to *"})


class Protocol(NamedTuple):
    draw: Callable[[Sketch], Requirement]
    about: str  # the theme's list that its noun comes from
    most_users: int = 2


PROTOCOLS = (
    Protocol(lock, "places", 3),
    Protocol(semaphore, "places", 3),
    Protocol(booking, "places", 3),
    Protocol(back_off, "places"),
    Protocol(peterson, "places"),
    Protocol(token, "places", 3),
    Protocol(arbiter, "places"),
    Protocol(drain, "places", 3),
    Protocol(buffer, "stores"),
    Protocol(handshake, "stores"),
    Protocol(interlock, "devices"),
    Protocol(cache, "records"),
    Protocol(commit, "deals"),
)
