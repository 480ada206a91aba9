"""A story's core: the one protocol that its property is about, with its edit, whatever anything is called.

The core settles the label, and there are few of them. This reads it from the names that `stories-v1` gives things.
"""

from functools import lru_cache

from ...basics.hashing import content_hash
from ..machine.model import Machine, Spec

Term = tuple[str, str, str]  # "when" or "set", the field, and its value


@lru_cache(maxsize=8)
def parts_of(machine: Machine) -> list[str]:
    return [name for name, start in zip(machine.fields, machine.initial, strict=True) if start == "idle"]


@lru_cache(maxsize=8)
def things_of(machine: Machine) -> tuple[str, list[str]]:
    """The noun that the property's name has, and the shared fields about it."""
    parts, words = parts_of(machine), machine.property_name.split("_")
    shared = [name for name in machine.fields if name not in parts]
    noun = max(words, key=lambda word: sum(word in name.split("_")[:-1] for name in shared))
    return noun, [name for name in shared if noun in name.split("_")[:-1]]


def nameless(text: object, machine: Machine, rule: Spec) -> str:
    """With the rule's own part as "me", any other as "other", and the noun as "it"."""
    said = f"_{text}_"
    for part in sorted(parts_of(machine), key=len, reverse=True):
        said = said.replace(f"_{part}_", "_me_" if part in rule["set"] else "_other_")
    return said.replace(f"_{things_of(machine)[0]}_", "_it_").strip("_")


def terms_of(machine: Machine, rule: Spec) -> frozenset[Term]:
    return frozenset(
        (key, nameless(name, machine, rule), nameless(value, machine, rule))
        for name in things_of(machine)[1]
        for key in ("when", "set")
        if (value := (rule.get(key) or {}).get(name)) is not None
    )


def core_of(machine: Machine) -> list[list[Term]]:
    """Each distinct thing that a rule does with the protocol's fields. Empty if the names fit no such protocol."""
    return sorted(map(sorted, {terms_of(machine, rule) for rule in machine.spec["transitions"]} - {frozenset()}))


def core_name(machine: Machine) -> str | None:
    terms = core_of(machine)
    return content_hash(terms)[:10] if terms else None
