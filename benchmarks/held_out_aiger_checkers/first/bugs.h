/* Switchable bugs. At most one is on in a run. */
#ifndef BUGS_H
#define BUGS_H

#include <stdbool.h>

typedef enum {
    SOUND,
    PARSE_DELTA_SHIFT,
    PARSE_EAT_SPACE,
    PARSE_GATE_ORDER,
    PARSE_SHORT_VAR,
    PARSE_OUTPUTS_BAD,
    RESET_SIGN,
    RESET_ORDER,
    RESET_GATE_FREE,
    RESET_FREE_LIMIT,
    CONSTR_LAST_FRAME,
    CONSTR_FIRST_FRAME,
    CONSTR_OVERWRITE,
    CONSTR_FALSE_DROPPED,
    CONSTR_BLOCK_BREAK,
    PROP_RENUMBER,
    PROP_DUP_SIGN,
    PROP_LIMIT,
    PROP_WRONG_LANE,
    COI_RESET,
    COI_CONSTRAINT,
    TERNARY_UNINIT,
    TERNARY_ROUNDS,
    EQUIV_RESET_SIGN,
    EQUIV_UNINIT,
    REWRITE_SIGN,
    STRASH_HALF_KEY,
    UNIT_THROUGH_OR,
    UNATE_CONSTRAINT,
    UNATE_RESET,
    INDUCT_BASE_SHORT,
    INDUCT_FIRST_PROP,
    INDUCT_ONE_BLOCK,
    SIZE_STATE_WORD,
    SIZE_PARENT_SHORT,
    SIZE_TRACE_BUFFER,
    SIZE_ROW_LIMIT,
    LIFT_FIXED_INPUT,
    LIFT_INPUT_INDEX,
    LIFT_REMOVED_LATCH,
    LIFT_RESET_FRAME,
    NUM_MODES
} Mode;

extern Mode current_mode;

static inline bool bug(Mode m) { return current_mode == m; }

bool select_mode(const char *name);
void list_bugs(void);

#endif
