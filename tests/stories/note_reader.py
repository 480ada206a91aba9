"""Reads a design note back into a spec. It sees only the text, shares no code with the suite, and skips no sentence."""

import re

GROUND_RULES = re.compile(
    r"They move one at a time|A part may take one of its steps|Any of them may move|Their steps have no conditions"
    r"|Steps are atomic|Every condition and every effect|Some rules apply|The parts are bound"
    r"|A part that starts an activity|A part with several steps open"
)
CAST = r"(?:\w+ parts work side by side: |The parts are |This note covers )(.*)"
STARTS = (
    r"The (.+) can be .+, and starts out (.+)",
    r"At first the (.+?) is (.+); it can also be .+",
    r"The (.+), initially (.+), is always .+",
    r"The (.+) is a (?:number that starts at|counter, initially) (\d+)",
    r"The (.+) starts out (idle)",
    r"At first, the (.+) is (idle)",
)
REQUIREMENT = (
    r"(?:It must never happen that|The design is meant to rule out any moment at which"
    r"|What we need is that there is no state in which) (.+) (?:while|and) (.+)"
)
FOR_ALL = (
    ("when", r"nobody (.+) unless (.+)"),
    ("when", r"a part (.+) only if (.+)"),
    ("set", r"whoever (.+?) ((?:sets|marks|adds|subtracts|assigns) .+) in the same step"),
    ("set", r"any part that (.+) also (.+)"),
)
STEP = (
    r"(?:From there|Next|To begin,|(?:While|When it is|Alternatively, while|As another option when it is)"
    r" (?P<source>[^,]+),)"
    r" it (?P<deed>.+?)(?:(?: if|, provided that|, but only when) (?P<when>.+?))?(?:; that step (?P<set>.+?))?"
    r"(?:, and is (?:then|now) (?P<target>.+))?"
)
CHANGES = (
    (r"(?:sets|marks|assigns) (.+) (?:to|as) (.+)|(.+) (?:becomes|is assigned to) (.+)", None),
    (r"adds one to (.+)|(.+) goes up by one", {"incr": 1}),
    (r"subtracts one from (.+)|(.+) goes down by one", {"decr": 1}),
)


def name(phrase):
    return re.sub(r"\bthe |'s\b", "", phrase).replace(" ", "_")


def first_match(patterns, text):
    return next(filter(None, (re.fullmatch(pattern, text) for pattern in patterns)), None)


def field(phrase, me=None, other=None):
    phrase = phrase.replace("its own ", f"{me} ").replace("the other one's ", f"{other} ")
    return name(phrase)


def value(phrase, me=None, other=None):
    phrase = phrase.removeprefix("with ")
    return int(phrase) if phrase.isdigit() else {"that same part": me, "the other one": other}.get(phrase, name(phrase))


def terms(part, text, me=None, other=None):
    found = {}
    for clause in re.split(r", | and ", text):
        if part == "when":
            thing, held = re.fullmatch(r"(.+?) (?:is|stands at) (.+)", clause).groups()
            found[field(thing, me, other)] = value(held, me, other)
            continue
        match, change = next((each, change) for form, change in CHANGES if (each := re.fullmatch(form, clause)))
        thing, *new = filter(None, match.groups())
        found[field(thing, me, other)] = change or value(new[0], me, other)
    return found


class Note:
    def __init__(self, text):
        self.actors, self.initial, self.rules, self.house_rules, self.forbidden = [], {}, [], [], {}
        self.actor = None
        _title, *paragraphs = text.partition("\n\nFields, with their values:")[0].split("\n\n")
        for sentence in (each for paragraph in paragraphs for each in paragraph.removesuffix(".").split(". ")):
            if not GROUND_RULES.match(sentence):
                self.read(sentence)
        for part, deed, said, only in self.house_rules:
            rules = [rule for rule in self.rules if rule["deed"] == deed and only in (None, rule["actor"])]
            assert rules, deed
            for rule in rules:
                others = [each["actor"] for each in rules if each is not rule]
                more = terms(part, said, rule["actor"], others[0] if len(others) == 1 else None)
                assert not more.keys() & rule[part].keys(), f"{deed} is told twice"
                rule[part] |= more

    def read(self, sentence):
        house = re.sub(r"^Between .+?, ", "", sentence)
        house = house[0].lower() + house[1:]
        if found := re.fullmatch(CAST, sentence):
            self.actors = list(map(name, re.split(r", | and ", found[1])))
        elif found := first_match(STARTS, sentence):
            self.initial[name(found[1])] = value(found[2])
            if name(found[1]) in self.actors:
                self.actor, self.stage = name(found[1]), "idle"
        elif found := re.fullmatch(REQUIREMENT, sentence):
            self.forbidden = terms("when", f"{found[1]} and {found[2]}")
        elif rule := next(((part, each) for part, form in FOR_ALL if (each := re.fullmatch(form, house))), None):
            self.house_rules.append((rule[0], rule[1][1], rule[1][2], None))
        elif found := re.fullmatch(r"Unless (.+), the (.+) neither (.+)", sentence):
            self.house_rules += [("when", deed, found[1], name(found[2])) for deed in found[3].split(" nor ")]
        elif found := re.fullmatch(STEP, sentence):
            self.step(**found.groupdict())
        elif found := re.fullmatch(r"(?:In doing so it|As it does,) (.+)", sentence):
            self.rules[-1]["set"] |= terms("set", found[1], self.actor)
        else:
            who, target = re.fullmatch(r"(It|The .+?) is (?:then|now) (.+)", sentence).groups()
            assert who == "It" or name(who.lower()) == self.actor
            self.arrive(target)

    def step(self, source, deed, when, set, target):
        guards = {self.actor: name(source) if source else self.stage} | (
            terms("when", when, self.actor) if when else {}
        )
        updates = terms("set", set, self.actor) if set else {}
        self.rules.append({"actor": self.actor, "deed": deed, "when": guards, "set": updates})
        if target or deed.startswith("starts "):
            self.arrive(target or deed.removeprefix("starts "))

    def arrive(self, target):
        self.stage = self.rules[-1]["set"][self.actor] = name(target.removesuffix(" again"))


def read_note(text):
    note = Note(text)
    return {
        "fields": list(note.initial),
        "initial": note.initial,
        "transitions": [
            {"label": name(f"{rule['actor']} {rule['deed']}"), "when": rule["when"], "set": rule["set"]}
            for rule in note.rules
        ],
        "invariants": {"p": {"forbid": note.forbidden}},
    }
