/* The planted bugs. At most one is active in a run. */
#ifndef BUGS_H
#define BUGS_H

#define BUG_TABLE(X) \
X(field_prefix_match, bfs, "Field lookup compares only as many bytes as the key has, so a name resolves to an earlier field that starts with it.") \
X(quoted_literal_conflated, bfs, "Values are classified by their text without the quotes, so text that spells null or a small integer becomes that literal.") \
X(unicode_escape_low_byte, bfs, "A unicode escape keeps only the low byte of its code point.") \
X(decr_sign_forced, bfs, "A decrement is read as minus the magnitude of its amount, so a negative decr goes down instead of up.") \
X(unassigned_value_code_zero, bfs, "A tested value that is outside the field's domain is encoded as code 0 instead of making the test unsatisfiable.") \
X(width_one_value_short, bfs, "Field width is computed from the largest code rather than the number of codes, losing a bit for domains of 2^k+1 values.") \
X(field_straddles_word, bfs, "The packer starts a new word only when the current one is full, so a field across the boundary loses its high bits.") \
X(hash_equality_only, bfs, "The state table takes equal 32-bit hashes for equal states.") \
X(parent_index_16_bits, bfs, "Parent links are narrowed to 16 bits, which corrupts traces through states numbered above 65535.") \
X(initial_state_unchecked, dfs, "The property is checked only on newly generated successors, never on the initial state.") \
X(resume_skips_rule, dfs, "The rule cursor is advanced again on backtracking, so the rule after the one just explored is skipped.") \
X(increment_applied_to_symbol, dfs, "An increment is added to the packed code even when the field holds text or null, turning it into another value.") \
X(silent_depth_limit, dfs, "States beyond a stack depth of 10000 are not expanded and the search still claims to be complete.") \
X(memcmp_word_count, dfs, "State comparison passes the number of words to memcmp as the number of bytes.") \
X(shallower_revisit_not_expanded, bounded, "A state reached again by a shorter path has its depth lowered but is not expanded again.") \
X(cutoff_flag_overwritten, bounded, "The flag saying that the bound cut something off is assigned rather than accumulated, so only the last state counts.") \
X(upper_limit_off_by_one, bounded, "The range check on increments is off by one at the top and lets a counter reach 65.") \
X(base_case_one_short, induction, "The base case searches one step less than the inductive step assumes.") \
X(preimage_guard_before_update, induction, "The pre-image tests a rule's guard on a counter against the value after the increment rather than before it.") \
X(cube_subsumption_reversed, induction, "A new cube is discarded when it is more general than a known one, rather than more specific.") \
X(cone_single_pass, slice, "The cone of influence is built in one pass over the rules instead of to a fixed point.") \
X(cone_omits_blocking_counter, slice, "Counters that a kept rule increments are left out of the cone, although their range can block the rule.") \
X(sliced_rule_numbers_in_trace, slice, "The counterexample is replayed on the full model with the rule numbers of the sliced one.") \
X(live_rule_not_revisited, simplify, "The possible-value analysis applies each rule once, so increments miss values that the field gains later.") \
X(duplicate_by_update_prefix, simplify, "Duplicate detection omits the length check, so a rule whose updates extend those of an earlier rule is dropped.") \
X(require_folded_like_forbid, simplify, "A property that tests an impossible value is declared safe even when it is a require.") \
X(reset_to_initial_is_noop, simplify, "An assignment of a field's initial value is removed as a no-op when the guard does not test that field.") \
X(symmetry_ignores_property_values, symmetry, "Symmetry detection checks which fields the property tests but not the values it tests them for.") \
X(symmetry_ignores_step_size, symmetry, "Symmetry detection treats all increments of a field as alike whatever their amounts.") \
X(columns_sorted_separately, symmetry, "Canonicalisation sorts each field of the symmetric processes on its own, mixing their local states.") \
X(trace_not_unpermuted, symmetry, "The trace uses the rules fired from the representatives without undoing the permutations between them.") \
X(proviso_misses_self_loop, stubborn, "A state is marked as on the stack only after its set is chosen, so the cycle proviso misses self-loops.") \
X(visible_only_towards_bad, stubborn, "Assignments that move a property field away from the bad condition are treated as invisible.") \
X(write_write_conflict_missed, stubborn, "Two rules that write the same field are treated as independent unless one of them tests it.") \
X(enablers_omit_increments, stubborn, "The necessary enabling set of a false guard has the rules that assign the value but not those that count to it.") \
X(conflicts_omit_readers, stubborn, "An enabled rule pulls in the rules that can disable it but not the rules that it can disable.") \
X(revisit_does_not_wake, sleep, "A cached state reached with a smaller sleep set is pruned without exploring the rules that slept on the first visit.") \
X(increment_commutes_with_assignment, sleep, "An increment is taken to commute with every other write of its field, assignments included.") \
X(inherited_sleepers_unfiltered, sleep, "Only explored siblings are filtered by independence; rules inherited in the sleep set never wake.") \
X(sleep_bit_32_bit_shift, sleep, "The bit for a rule in a sleep set is made with a 32-bit shift, so rules 32 apart share it.")

typedef enum {
    NO_BUG,
#define X(name, engine, text) BUG_##name,
    BUG_TABLE(X)
#undef X
    BUG_END
} Bug;

extern Bug active_bug;
#define BUG(name) (active_bug == BUG_##name)

#endif
