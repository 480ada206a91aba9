"""The five shapes, as families with random structure. Slips are drawn before any label exists."""

from collections.abc import Callable

from .model import BOUND, Updates, Values
from .parts import Actor, Part, add, number_name

_CHORES = ("prepare", "check", "copy", "log", "flush", "sync", "tidy")
_Stage = tuple[str, Values, Updates]


def _cycle(part: Part, name: str, stages: list[_Stage], chores: int) -> Actor:
    """An actor that takes the stages in turn, with a few plain steps among them."""
    stages = list(stages)
    for verb in part.stream.sample(_CHORES, chores):
        stages.insert(part.stream.between(0, len(stages)), (verb, {}, {}))
    actor = part.actor(name, len(stages))
    for place, (verb, when, update) in enumerate(stages):
        part.move(actor, verb, place, place + 1, when, update)
    return actor


def mutual_exclusion(part: Part) -> None:
    stream = part.stream
    size = stream.between(2, 3) if part.scale > 1 else 2
    style = stream.pick(["lock", "turn", "nested"] if part.scale else ["lock", "turn", "flags"])
    slip = stream.pick(["sound", "barge", "expiry"])
    part.variant = f"{style}-{size}-{slip}"
    free, *owners = part.values(size + 1)
    lock = part.field("turn" if style == "turn" else "lock", owners[0] if style == "turn" else free)
    low, high = part.values(2)
    inner = part.field("latch" if style == "nested" else "dirty", low) if style != "lock" or part.scale else ""
    noun = stream.pick(["worker", "node", "thread"])
    for index, me in enumerate(owners):
        mark: Updates = {inner: high} if inner else {}
        clear: Updates = {inner: low} if inner else {}
        stages: list[_Stage]
        if style == "turn":
            stages = [("enter", {lock: me}, mark), ("pass", {}, {lock: owners[(index + 1) % size]})]
            stages.insert(stream.between(1, 2), ("commit", {}, clear))
        elif style == "nested":
            stages = stream.shuffled([("lock", {lock: free}, {lock: me}), ("latch", {inner: low}, mark)])
            stages += stream.shuffled([("unlock", {}, {lock: free}), ("unlatch", {}, clear)])
        elif style == "flags":
            stages = [
                ("claim", {inner: low}, {lock: me}),
                ("enter", {lock: me}, mark),
                ("exit", {}, {lock: free} | clear),
            ]
        else:
            stages = [("enter", {lock: free}, {lock: me}), ("write", {}, mark), ("exit", {}, {lock: free})]
            if inner and stream.chance(0.6):
                stages.insert(stream.between(2, 3), ("commit", {lock: me} if stream.chance(0.3) else {}, clear))
        actor = _cycle(part, f"{noun}{index}", stages, stream.between(0, min(2, part.scale)))
        if stream.chance(0.25):
            place = stream.between(0, len(actor.places) - 1)
            part.move(actor, "spin", place, place, {lock: owners[index - 1]})
    if slip == "barge":
        actor, other = stream.sample(part.actors, 2)
        place = stream.between(0, len(actor.places) - 2)
        part.move(actor, "barge", place, place + 2, {other.field: stream.pick(other.places)})
    elif slip == "expiry":
        holder = stream.pick(part.actors)
        when = {} if stream.chance(0.5) else {holder.field: stream.pick(holder.places)}
        part.rule("lease_expires", when, {lock: part.initial[lock]})


def bounded_retry(part: Part) -> None:
    stream = part.stream
    limit = stream.between(*((2, 3), (3, 5), (4, 8), (9, 14))[part.scale])
    stride = stream.pick([1, 1, 2, 3, -1, -2, -4] if limit < 9 else [1, 2, -1, -3])
    start = stream.pick([0, 1, -2, 9]) if stride > 0 else stream.pick([0, 3, 12, -stride * limit])
    if part.scale and stream.chance(0.1):
        start = (BOUND if stride > 0 else -BOUND) - stride * limit  # ends on the bound itself
    link_style, ending = stream.pick(["flaky", "outage"]), stream.pick(["reset", "refund", "stuck"])
    part.variant = f"{link_style}-{ending}"
    client = part.actor("client", 4 if part.scale else 3)
    tries = part.field("tries" if stride > 0 else "budget", start)
    up, down = part.values(2)
    link = part.field("link", stream.pick([up, down]))
    done = len(client.places) - 1
    for attempt in range(limit):
        part.move(client, f"attempt{attempt + 1}", 0, 1, {tries: start + attempt * stride}, {tries: add(stride)})
    if part.scale:
        part.move(client, "fail", 1, 2, {link: down})
        part.move(client, "back_off", 2, 0, {link: up} if stream.chance(0.6) else {})
    else:
        part.move(client, "fail", 1, 0, {link: down})
    part.move(client, "succeed", 1, done, {link: up}, {link: down} if stream.chance(0.4) else {})
    spent = start + limit * stride
    if ending == "reset":
        part.move(client, "give_up", 0, done, {tries: spent})
        part.move(client, "restart", done, 0, {}, {tries: start})
    elif ending == "refund":
        part.move(client, "refund", done, 0, {}, {tries: add(-stride)})
        part.move(client, "cool_down", 0, 0, {tries: spent, link: up}, {tries: add(-stride * stream.between(2, limit))})
    elif stream.chance(0.5):
        part.move(client, "restart", done, 0, {tries: start + stride * stream.between(1, limit)}, {tries: start})
    part.rule("link_drops", {} if link_style == "flaky" else {link: up, client.field: client.places[1]}, {link: down})
    part.rule("link_heals", {link: down, client.field: stream.pick(client.places[:3])}, {link: up})


def handshake(part: Part) -> None:
    stream = part.stream
    rounds = stream.between(*((1, 1), (1, 2), (2, 3), (3, 3))[part.scale])
    trouble = stream.pick(["calm", "lossy", "abort", "replay"])
    part.variant = f"{rounds}-{trouble}"
    quiet, *messages = part.values(2 * rounds + 1)
    caller, callee = stream.pick([("client", "server"), ("dialer", "listener"), ("leader", "follower")])
    first, second = part.actor(caller, 2 * rounds + 1), part.actor(callee, 2 * rounds + 1)
    wire = part.field("wire", quiet)
    absent, present = part.values(2)
    key = part.field("key", absent)
    installs_at = stream.between(0, rounds - 1)
    for index, (ask, reply) in enumerate([("hello", "welcome"), ("offer", "accept"), ("finish", "confirm")][:rounds]):
        question, answer, place = messages[2 * index], messages[2 * index + 1], 2 * index
        install: Updates = {key: present} if index == installs_at else {}
        part.move(first, f"send_{ask}", place, place + 1, {wire: quiet}, {wire: question})
        part.move(second, f"read_{ask}", place, place + 1, {wire: question}, {wire: quiet})
        part.move(second, f"send_{reply}", place + 1, place + 2, {wire: quiet}, {wire: answer} | install)
        part.move(first, f"read_{reply}", place + 1, place + 2, {wire: answer}, {wire: quiet})
        if trouble == "lossy":
            part.move(first, f"resend_{ask}", place + 1, place + 1, {wire: quiet}, {wire: question})
    last = 2 * rounds
    wiper = stream.pick([first, second])
    for actor in (first, second):
        part.move(actor, "close", last, 0, {}, {key: absent} if actor is wiper else {})
    if trouble == "lossy":
        part.rule("wire_loses", {}, {wire: quiet})
    elif trouble == "replay":
        part.rule("wire_replays", {wire: quiet, key: present}, {wire: stream.pick(messages)})
    elif trouble == "abort":
        part.move(stream.pick([first, second]), "abort", stream.between(1, last - 1) if rounds > 1 else 1, 0)
    if trouble != "calm":
        reset: Updates = {first.field: first.places[0], second.field: second.places[0], wire: quiet}
        part.rule("watchdog_resets", {first.field: first.places[1]} if part.scale < 2 else {key: present}, reset)


def sequence_window(part: Part) -> None:
    stream = part.stream
    modulus = stream.between(*((2, 3), (3, 4), (4, 6), (7, 9))[part.scale])
    window = stream.between(1, min(3, modulus)) if part.scale else 1
    stride, weight = stream.pick([1, 1, 2, 5, -1, -3]), stream.pick([1, 1, 2, 10, -1])
    numbers = [stream.pick([0, 1, -2, 10])]
    numbers += [numbers[0] + stride * step for step in range(1, modulus)]
    recovery = stream.pick(["plain", "go_back", "stray_ack"])
    part.variant = f"{window}-{recovery}"
    sender, receiver = part.actor("sender", 2), part.actor("receiver", 2)
    empty = stream.pick([0, 0, 1, -1])
    sent, flight = part.field("seq", numbers[0]), part.field("in_flight", empty)
    acked = part.field("acked", numbers[0]) if part.scale else ""
    for used in range(window):
        part.move(sender, f"reserve{used + 1}", 0, 1, {flight: empty + used * weight}, {flight: add(weight)})
        part.move(receiver, f"take{used + 1}", 0, 1, {flight: empty + (used + 1) * weight}, {flight: add(-weight)})
    for actor, counter, verb in ((sender, sent, "send"), (receiver, acked, "ack")):
        if not counter:
            part.move(actor, verb, 1, 0, {sender.field: sender.places[0]} if recovery == "plain" else {})
            continue
        for number in numbers:
            wrap = stream.pick([numbers[0], add(numbers[0] - number or 1)])
            part.move(
                actor,
                verb + number_name(number),
                1,
                0,
                {counter: number},
                {counter: wrap if number == numbers[-1] else add(stride)},
            )
    if recovery == "go_back":
        again = stream.pick(numbers)
        when = {acked: again} if acked else {receiver.field: receiver.places[1]}
        part.move(sender, "go_back", 0, 0, when, {sent: again, flight: empty})
    elif recovery == "stray_ack":
        part.move(receiver, "stray_ack", 0, 1, {flight: empty, sent: stream.pick(numbers[1:])})


def resource_pool(part: Part) -> None:
    stream = part.stream
    size = stream.between(*((2, 2), (2, 3), (3, 3), (3, 4))[part.scale])
    unit = stream.pick([1, 1, 2, 5])
    weights = [unit * stream.between(1, 3) for _ in range(size)]
    capacity = stream.between(max(weights) // unit, sum(weights) // unit) * unit
    policy = stream.pick(["checked", "racy", "overdraft"])
    part.variant = f"{size}-{policy}"
    free = part.field("free", capacity)
    levels = {capacity}
    for weight in weights:
        levels |= {level - weight for level in levels}
    noun = stream.pick(["job", "tenant", "query"])
    careless = stream.between(0, size - 1)
    for index, weight in enumerate(weights):
        actor = part.actor(f"{noun}{index}", stream.between(3, 4 if part.scale else 3))
        racy = policy == "racy" and (index == careless or stream.chance(0.4))
        allowed = stream.sample([level for level in sorted(levels) if level >= weight], 2 + min(part.scale, 1))
        if index == 0 and capacity not in allowed:
            allowed[0] = capacity
        if policy == "overdraft" and index == careless:
            allowed += [level for level in sorted(levels) if level < weight][-1:]
        take: Updates = {free: add(-weight)}
        for level in sorted(allowed, reverse=True):
            verb = f"{'sees' if racy else 'acquire_at'}_{number_name(level)}"
            part.move(actor, verb, 0, 1, {free: level}, {} if racy else take)
        part.move(actor, "take" if racy else "use", 1, 2, {}, take if racy else {})
        part.move(actor, "release", 2, 3, {}, {free: add(weight)})
        if len(actor.places) == 4:
            part.move(actor, "rest", 3, 0, {free: stream.pick(allowed)} if stream.chance(0.3) else {})


FAMILIES: dict[str, tuple[Callable[[Part], None], tuple[str, ...]]] = {
    "mutual_exclusion": (mutual_exclusion, ("disk", "table", "cache", "index")),
    "bounded_retry": (bounded_retry, ("upload", "rpc", "mail", "fetch")),
    "handshake": (handshake, ("tls", "login", "pairing", "tunnel")),
    "sequence_window": (sequence_window, ("stream", "feed", "replica", "uplink")),
    "resource_pool": (resource_pool, ("memory", "slots", "quota", "power")),
}
