/* The switchable bugs: identifier, name, description. */
#ifndef BUGS_H
#define BUGS_H

#define BUG_LIST \
    X(VARINT_SHIFT, "varint_shift", "The binary delta decoder never shifts by more than seven bits.") \
    X(ASCII_GATE_ORDER, "ascii_gate_order", "ASCII gates are assumed to be listed before their users.") \
    X(ASCII_INPUT_SORT, "ascii_input_sort", "ASCII inputs are numbered by variable index instead of file position.") \
    X(OUTPUTS_JOIN_BADS, "outputs_join_bads", "Outputs count as properties even when there is a bad section.") \
    X(BINARY_EATS_SPACE, "binary_eats_space", "White space is skipped before the binary gate section.") \
    X(BINARY_UNINIT_ZERO, "binary_uninit_zero", "Uninitialised latches of a binary file are read as reset to zero.") \
    X(RESET_FILE_ORDER, "reset_file_order", "Reset functions are evaluated in latch order instead of dependency order.") \
    X(RESET_OUTSIDE_CONE, "reset_outside_cone", "The cone of influence does not follow reset functions.") \
    X(RESET_TERNARY_SIGN, "reset_ternary_sign", "Ternary simulation takes the sign of a reset function for its value.") \
    X(RESET_INPUTS_LOOSE, "reset_inputs_loose", "The search evaluates reset functions with zero inputs instead of those of frame 0.") \
    X(CONSTRAINT_LAST_FRAME, "constraint_last_frame", "The search does not check constraints in the failing frame.") \
    X(CONSTRAINT_FIRST_FRAME, "constraint_first_frame", "The search does not apply constraints to the step out of frame 0.") \
    X(CONSTRAINT_OFF_CONE, "constraint_off_cone", "Constraints sharing no variable with the cone of the properties are dropped.") \
    X(CONSTRAINT_CONST_DROP, "constraint_const_drop", "Constraints that simplify to false are dropped like those that simplify to true.") \
    X(CONSTRAINT_PURE_SIGN, "constraint_pure_sign", "Pure input analysis treats constraints with the polarity of a negated property.") \
    X(PROP_INDEX_SHIFT, "prop_index_shift", "The reported property index ignores properties removed earlier.") \
    X(PROP_DEDUPE_SIGN, "prop_dedupe_sign", "A property is dropped as a duplicate of its own negation.") \
    X(PROP_LANE_MIX, "prop_lane_mix", "The failing input vector is taken from any property but the index from the first.") \
    X(PROP_INDUCT_LAST, "prop_induct_last", "Induction looks only at the last property.") \
    X(PROP_MASK_32, "prop_mask_32", "The search watches only the first 32 properties.") \
    X(REWRITE_SUBST_SIGN, "rewrite_subst_sign", "The substitution rewrite loses a negation when the second child matches.") \
    X(REWRITE_RESOLUTION, "rewrite_resolution", "The resolution rewrite does not check that the remaining children are complementary.") \
    X(MERGE_IGNORES_RESET, "merge_ignores_reset", "Latches with equal next-state functions are merged despite different constant resets.") \
    X(TERNARY_EARLY_STOP, "ternary_early_stop", "Ternary simulation stops after four rounds even without a fixed point.") \
    X(PURE_IGNORES_NEXT, "pure_ignores_next", "Pure input analysis treats next-state functions as positive uses only.") \
    X(INDUCT_SHORT_BASE, "induct_short_base", "Two-step induction checks only one base frame.") \
    X(INDUCT_FREE_ZERO, "induct_free_zero", "The induction base case sets uninitialised latches to zero.") \
    X(INDUCT_SAME_INPUT, "induct_same_input", "The induction step tests the successor only with the inputs that led to it.") \
    X(INDUCT_SELF_LOOP, "induct_self_loop", "The induction step abandons a state on meeting a self-loop.") \
    X(INDUCT_LAST_STATE, "induct_last_state", "The induction step skips the all-ones state.") \
    X(STATE_FIRST_WORD, "state_first_word", "The state table compares only the first 64 latches.") \
    X(DEPTH_BYTE, "depth_byte", "The length of a counterexample is counted in eight bits.") \
    X(PARENT_SHORT, "parent_short", "Parent links between states are stored in sixteen bits.") \
    X(INPUT_BLOCKS_CAP, "input_blocks_cap", "Only the first 4096 input vectors of a state are tried.") \
    X(DEPTH_BOUND_SAFE, "depth_bound_safe", "Reaching a depth of 1000 is reported as a proof.") \
    X(LIFT_DROPPED_ZERO, "lift_dropped_zero", "Removed latches that reset to one are printed as zero.") \
    X(LIFT_FORCED_LOST, "lift_forced_lost", "Inputs fixed by a unit constraint are printed as zero.") \
    X(LIFT_MAP_STALE, "lift_map_stale", "The input map is not composed across preprocessing rounds.") \
    X(LIFT_RESET_EARLY, "lift_reset_early", "Initial latch values are computed before eliminated inputs are restored.") \
    X(LIFT_FREE_INDEX, "lift_free_index", "Values of uninitialised latches are placed by their reduced index.")

enum {
    SOUND,
#define X(id, name, text) id,
    BUG_LIST
#undef X
    MODE_COUNT
};

extern int mode;
#define BUG(id) (mode == (id))

#endif
