"""Concurrent programs as a kind of task. docs/programs.md says what each of these features is."""

# What a program does. `evidence/features.py` finds these in it.
CONSTRUCTS = (
    "array-arguments", "arrays", "atomic", "bit-operators", "blocks", "channel-links", "channels", "choices",
    "conditional-arguments", "conditionals", "copies", "deadlock", "dependent-stores", "enum-arguments", "enums",
    "escapes", "for-loops", "functions", "global-arguments", "global-indexes", "gotos", "indirect-enums", "invariants",
    "keeping-receives", "label-references", "negative-numbers", "nested-guards", "polls", "printing", "priorities",
    "procedures", "provided", "quantifiers", "random-receives", "records", "rendezvous", "scoped-variables",
    "sorted-sends", "started-processes", "temporal-claims", "timeouts", "wide-numbers",
)  # fmt: skip
# How it is written. A program names its own.
SPELLINGS = (
    "action-properties", "aliases", "bare-masks", "bare-polls", "bare-truths", "braces", "braces-in-blocks",
    "c-operators", "channel-assertions", "channel-parameters", "channel-probes", "characters", "comments",
    "constant-expressions", "declaration-lists", "defined-enums", "deterministic-procs", "double-labels", "early-else",
    "error-statements", "exclusive-lengths", "few-brackets", "for-in", "goto-loops", "increments", "inline-returns",
    "late-declarations", "local-channels", "long-ends", "ltl-duals", "ltl-releases", "ltl-words", "message-brackets",
    "monitors", "named-constants", "named-types", "narrow-types", "never-claims", "no-semicolons", "numbered-locations",
    "process-records", "same-scoped-names", "sets", "several-claims", "specification", "stepped-loops", "switches",
    "symmetry", "synonyms", "type-invariant", "undefined-slots", "unicode", "upper-case", "visibility", "wide-types",
)  # fmt: skip
