/* Runs the passes until the graph stops shrinking. */
#include "preprocess.h"

enum { MAX_ROUNDS = 8 };

typedef void Pass(Aig *g, Lit *subst);

static Pass *const passes[] = {
    cone_of_influence, forced_inputs, constant_latches,
    equivalent_latches, unate_inputs, cone_of_influence,
};

static Aig *apply(Pass *pass, Aig *g, bool *fixed_high)
{
    Lit *subst = identity_substitution(g);
    pass(g, subst);
    for (unsigned i = 0; i < g->inputs.size; i++)
        if (subst[g->inputs.at[i]] == 1)
            fixed_high[g->node[g->inputs.at[i]].origin] = true;
    Aig *h = aig_rebuild(g, subst);
    free(subst);
    aig_free(g);
    return h;
}

Aig *preprocess(const Aig *original, bool *fixed_high)
{
    Lit *identity = identity_substitution(original);
    Aig *g = aig_rebuild(original, identity);
    free(identity);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        unsigned before = g->size;
        for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
            g = apply(passes[i], g, fixed_high);
        if (g->size == before)
            break;
    }
    return g;
}
