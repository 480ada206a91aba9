#include "preprocess.h"

enum { MAX_ROUNDS = 4 };

typedef void Pass(const Aig *g, Lit *subst);
static Pass *const passes[] = {find_constant_latches, find_equivalent_latches,
                               find_forced_inputs, find_unate_inputs, find_input_pairs};

Lit *identity_substitution(const Aig *g) {
    Lit *subst = NEW(Lit, var_count(g));
    for (int v = 0; v < var_count(g); v++) subst[v] = LIT(v);
    return subst;
}

/* Applies what a pass finds, if one is given, and tidies up. */
static Aig *reduce(const Aig *g, Pass *pass, bool *fixed) {
    Lit *subst = identity_substitution(g);
    if (pass) pass(g, subst);
    for (int i = 0; i < g->inputs; i++)
        if (subst[input_var(i)] == 1) fixed[g->input_origin[i]] = true;
    Aig *rebuilt = rebuild(g, subst);
    prune_roots(rebuilt);
    Aig *reduced = cone_of_influence(rebuilt);
    aig_free(rebuilt);
    free(subst);
    return reduced;
}

Aig *preprocess(const Aig *original, bool *fixed) {
    Aig *g = reduce(original, NULL, fixed);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        int before = var_count(g);
        for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
            Aig *reduced = reduce(g, passes[i], fixed);
            aig_free(g);
            g = reduced;
        }
        if (var_count(g) == before) break;
    }
    return g;
}
