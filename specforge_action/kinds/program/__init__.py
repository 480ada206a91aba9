"""Concurrent programs as a kind of task. docs/programs.md says what each of these features is."""

# What a program does. `features.py` finds these in it.
CONSTRUCTS = (
    *("arrays", "atomic", "bit-operators", "blocks", "channel-links", "channels", "choices", "conditionals"),
    *("copies", "deadlock", "enums", "escapes", "for-loops", "functions", "gotos", "invariants", "keeping-receives"),
    *("label-references", "negative-numbers", "polls", "printing", "priorities", "procedures", "provided"),
    *("quantifiers", "random-receives", "records", "rendezvous", "scoped-variables", "sorted-sends"),
    *("started-processes", "temporal-claims", "timeouts", "wide-numbers"),
    *(
        "array-arguments",
        "enum-arguments",
        "dependent-stores",
        "global-indexes",
        "conditional-arguments",
        "nested-guards",
        "global-arguments",
        "indirect-enums",
    ),
)
# How it is written. A program names its own.
SPELLINGS = (
    *("action-properties", "aliases", "bare-truths", "braces", "c-operators", "channel-assertions", "channel-probes"),
    *("characters", "comments", "constant-expressions", "declaration-lists", "defined-enums", "deterministic-procs"),
    *("error-statements", "few-brackets", "for-in", "increments", "inline-returns", "late-declarations", "long-ends"),
    *("ltl-duals", "ltl-releases", "ltl-words", "message-brackets", "monitors", "named-constants", "named-types"),
    *("narrow-types", "never-claims", "no-semicolons", "numbered-locations", "process-records", "sets"),
    *("several-claims", "specification", "stepped-loops", "switches", "symmetry", "synonyms", "type-invariant"),
    *(
        "undefined-slots",
        "unicode",
        "upper-case",
        "visibility",
        "wide-types",
        "braces-in-blocks",
        "bare-masks",
        "bare-polls",
        "exclusive-lengths",
        "channel-parameters",
        "double-labels",
        "early-else",
        "goto-loops",
        "same-scoped-names",
        "local-channels",
    ),
)
