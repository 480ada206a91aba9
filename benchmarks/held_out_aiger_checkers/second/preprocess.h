/* Passes that shrink a circuit without changing its verdict. */
#ifndef PREPROCESS_H
#define PREPROCESS_H
#include "aig.h"

/* A substitution gives each input and latch the literal that replaces it. */
Lit *identity_substitution(const Aig *g);
void find_constant_latches(const Aig *g, Lit *subst);
void find_equivalent_latches(const Aig *g, Lit *subst);
void find_forced_inputs(const Aig *g, Lit *subst);
void find_unate_inputs(const Aig *g, Lit *subst);
void find_input_pairs(const Aig *g, Lit *subst);

/* A hashed and rewritten copy under a substitution; inputs and latches keep their numbers. */
Aig *rebuild(const Aig *g, const Lit *subst);

/* Removes trivial and repeated properties and constraints, in place. */
void prune_roots(Aig *g);

/* A copy with only what the properties and constraints depend on. */
Aig *cone_of_influence(const Aig *g);

/* Runs every pass. Sets fixed[i] for each original input that was tied to 1. */
Aig *preprocess(const Aig *original, bool *fixed);

#endif
