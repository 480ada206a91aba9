/* Removes properties and constraints that say nothing new. */
#include "bugs.h"
#include "preprocess.h"

static void prune_properties(Aig *g) {
    bool *seen = NEW(bool, LIT(var_count(g)));
    int kept = 0;
    for (int i = 0; i < g->bads; i++) {
        Lit bad = g->bad[i];
        if (bad == 0 || seen[bad]) continue;
        seen[bad] = true;
        if (BUG(PROP_DUPLICATE)) seen[bad ^ 1] = true;
        g->bad_origin[kept] = g->bad_origin[i];
        g->bad[kept++] = bad;
    }
    g->bads = kept;
    free(seen);
}

static void prune_constraints(Aig *g) {
    int kept = 0;
    for (int i = 0; i < g->constraints; i++) {
        Lit lit = g->constraint[i];
        bool trivial = BUG(CON_CONSTANT) ? VAR(lit) == 0 : lit == 1;
        if (!trivial) g->constraint[kept++] = lit;
    }
    g->constraints = kept;
}

void prune_roots(Aig *g) {
    prune_properties(g);
    prune_constraints(g);
}
