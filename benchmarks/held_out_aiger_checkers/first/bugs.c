/* Names and descriptions of the modes. */
#include "bugs.h"

#include <stdio.h>
#include <string.h>

Mode current_mode = SOUND;

static const struct {
    const char *name, *description;
} modes[NUM_MODES] = {
    [SOUND] = {"sound", "no bug"},
    [PARSE_DELTA_SHIFT] = {"parse-delta-shift",
        "the third byte of a binary delta is shifted by 15 bits instead of 14"},
    [PARSE_EAT_SPACE] = {"parse-eat-space",
        "white space is skipped before the binary gates, eating delta bytes"},
    [PARSE_GATE_ORDER] = {"parse-gate-order",
        "ASCII gates are assumed to be defined before they are used"},
    [PARSE_SHORT_VAR] = {"parse-short-var",
        "ASCII variable numbers are kept in 16 bits"},
    [PARSE_OUTPUTS_BAD] = {"parse-outputs-bad",
        "outputs stay properties although there is a bad section"},
    [RESET_SIGN] = {"reset-sign",
        "a reset to a negated signal loses its negation in the first frame"},
    [RESET_ORDER] = {"reset-order",
        "a latch that resets to a later latch is evaluated before that latch"},
    [RESET_GATE_FREE] = {"reset-gate-free",
        "a latch that resets to a gate is taken as uninitialised"},
    [RESET_FREE_LIMIT] = {"reset-free-limit",
        "only the first eight uninitialised latches are free, the others start at 0"},
    [CONSTR_LAST_FRAME] = {"constr-last-frame",
        "constraints are not required in the failing frame"},
    [CONSTR_FIRST_FRAME] = {"constr-first-frame",
        "constraints do not restrict the step out of frame 0"},
    [CONSTR_OVERWRITE] = {"constr-overwrite",
        "each constraint overwrites the mask of the previous ones"},
    [CONSTR_FALSE_DROPPED] = {"constr-false-dropped",
        "constant constraints are dropped even when they are false"},
    [CONSTR_BLOCK_BREAK] = {"constr-block-break",
        "a block of inputs that the constraints exclude ends the state's expansion"},
    [PROP_RENUMBER] = {"prop-renumber",
        "properties are renumbered when trivial or repeated ones are dropped"},
    [PROP_DUP_SIGN] = {"prop-dup-sign",
        "repeated properties are found by variable, ignoring the sign"},
    [PROP_LIMIT] = {"prop-limit",
        "the search watches only the first 32 properties"},
    [PROP_WRONG_LANE] = {"prop-wrong-lane",
        "the failing inputs come from any property but the first one hit is named"},
    [COI_RESET] = {"coi-reset",
        "the cone of influence does not follow reset signals"},
    [COI_CONSTRAINT] = {"coi-constraint",
        "constraints outside the cone of the properties are dropped"},
    [TERNARY_UNINIT] = {"ternary-uninit",
        "ternary simulation starts uninitialised latches at 0"},
    [TERNARY_ROUNDS] = {"ternary-rounds",
        "ternary simulation takes its 64th round as the fixed point"},
    [EQUIV_RESET_SIGN] = {"equiv-reset-sign",
        "opposite latches are merged without negating the reset in the comparison"},
    [EQUIV_UNINIT] = {"equiv-uninit",
        "uninitialised latches with the same next state are merged"},
    [REWRITE_SIGN] = {"rewrite-sign",
        "a & !(a & b) becomes a & b when a is the inner gate's second operand"},
    [STRASH_HALF_KEY] = {"strash-half-key",
        "a structural hash probe compares only the first operand"},
    [UNIT_THROUGH_OR] = {"unit-through-or",
        "forced inputs are also collected below negated gates"},
    [UNATE_CONSTRAINT] = {"unate-constraint",
        "input polarity analysis misses constraints as readers"},
    [UNATE_RESET] = {"unate-reset",
        "input polarity analysis misses resets as readers"},
    [INDUCT_BASE_SHORT] = {"induct-base-short",
        "the base case of k-induction is one frame short"},
    [INDUCT_FIRST_PROP] = {"induct-first-prop",
        "the induction step assumes all properties but proves only the first"},
    [INDUCT_ONE_BLOCK] = {"induct-one-block",
        "the induction step tries only the first 64 input rows"},
    [SIZE_STATE_WORD] = {"size-state-word",
        "visited states are hashed and compared on their first 64 latches"},
    [SIZE_PARENT_SHORT] = {"size-parent-short",
        "a state's parent index is kept in 16 bits"},
    [SIZE_TRACE_BUFFER] = {"size-trace-buffer",
        "the path to a failure is cut to a buffer of 1024 frames"},
    [SIZE_ROW_LIMIT] = {"size-row-limit",
        "at most 4096 input rows are tried in a state"},
    [LIFT_FIXED_INPUT] = {"lift-fixed-input",
        "inputs that preprocessing fixed to 1 are printed as 0"},
    [LIFT_INPUT_INDEX] = {"lift-input-index",
        "inputs are printed at their positions in the reduced circuit"},
    [LIFT_REMOVED_LATCH] = {"lift-removed-latch",
        "latches that preprocessing removed are printed as 0"},
    [LIFT_RESET_FRAME] = {"lift-reset-frame",
        "reset signals are evaluated on the last frame's inputs"},
};

bool select_mode(const char *name)
{
    for (Mode m = SOUND; m < NUM_MODES; m++)
        if (!strcmp(name, modes[m].name)) {
            current_mode = m;
            return true;
        }
    return false;
}

void list_bugs(void)
{
    for (Mode m = SOUND + 1; m < NUM_MODES; m++)
        printf("%s\t%s\t%s\n", modes[m].name, modes[SOUND].name, modes[m].description);
}
