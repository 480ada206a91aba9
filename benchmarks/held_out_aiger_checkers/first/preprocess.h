/* Preprocessing. Each pass edits an identity substitution for aig_rebuild. */
#ifndef PREPROCESS_H
#define PREPROCESS_H

#include "aig.h"

void cone_of_influence(Aig *g, Lit *subst);
void constant_latches(Aig *g, Lit *subst);
void equivalent_latches(Aig *g, Lit *subst);
void forced_inputs(Aig *g, Lit *subst);
void unate_inputs(Aig *g, Lit *subst);

/* Returns a reduced graph, and marks in fixed_high the file's inputs tied to 1. */
Aig *preprocess(const Aig *original, bool *fixed_high);

#endif
