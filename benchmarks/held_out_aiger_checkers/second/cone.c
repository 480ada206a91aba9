/* Cone of influence. */
#include "bugs.h"
#include "preprocess.h"

static void mark_cone(const Aig *g, const Lit *root, int roots, bool *mark) {
    Lit *stack = NEW(Lit, 2 * var_count(g) + roots);
    int top = roots;
    memcpy(stack, root, roots * sizeof *root);
    while (top) {
        int v = VAR(stack[--top]);
        if (mark[v]) continue;
        mark[v] = true;
        if (is_gate(g, v)) {
            stack[top++] = gate_of(g, v)->a;
            stack[top++] = gate_of(g, v)->b;
        } else if (is_latch(g, v)) {
            stack[top++] = g->next[latch_index(g, v)];
            if (!BUG(CONE_RESET)) stack[top++] = g->reset[latch_index(g, v)];
        }
    }
    free(stack);
}

/* Whether a signal is constant or shares a variable with the marked cone. */
static bool touches(const Aig *g, Lit lit, const bool *mark) {
    bool *own = NEW(bool, var_count(g)), shared = VAR(lit) == 0;
    mark_cone(g, &lit, 1, own);
    for (int v = 1; v < var_count(g); v++) shared |= own[v] && mark[v];
    free(own);
    return shared;
}

static int count_marked(const bool *mark, int first, int count) {
    int marked = 0;
    for (int i = 0; i < count; i++) marked += mark[first + i];
    return marked;
}

static void copy_marked(const Aig *g, const bool *mark, const Lit *map, Aig *r) {
    int inputs = 0, latches = 0, gates = 0;
    for (int i = 0; i < g->inputs; i++)
        if (mark[input_var(i)]) r->input_origin[inputs++] = g->input_origin[i];
    for (int i = 0; i < g->latches; i++) {
        if (!mark[latch_var(g, i)]) continue;
        r->next[latches] = map_lit(map, g->next[i]);
        r->reset[latches] = map_lit(map, g->reset[i]);
        r->latch_origin[latches++] = g->latch_origin[i];
    }
    for (const Gate *n = g->gate; n < g->gate + g->gates; n++)
        if (mark[n->out])
            r->gate[gates++] = (Gate){VAR(map[n->out]), map_lit(map, n->a), map_lit(map, n->b)};
    for (int i = 0; i < g->bads; i++) {
        r->bad[i] = map_lit(map, g->bad[i]);
        if (!BUG(PROP_INDEX)) r->bad_origin[i] = g->bad_origin[i];
    }
}

Aig *cone_of_influence(const Aig *g) {
    bool *mark = NEW(bool, var_count(g));
    Lit *map = NEW(Lit, var_count(g)), *constraint = NEW(Lit, g->constraints);
    int constraints = 0;
    mark_cone(g, g->bad, g->bads, mark);
    for (int i = 0; i < g->constraints; i++)
        if (!BUG(CON_OUTSIDE) || touches(g, g->constraint[i], mark))
            constraint[constraints++] = g->constraint[i];
    mark_cone(g, constraint, constraints, mark);

    for (int v = 1, fresh = 1; v < var_count(g); v++)
        if (mark[v]) map[v] = LIT(fresh++);
    Aig *r = aig_new(count_marked(mark, input_var(0), g->inputs),
                     count_marked(mark, latch_var(g, 0), g->latches),
                     count_marked(mark, gate_var(g, 0), g->gates), g->bads, constraints);
    copy_marked(g, mark, map, r);
    for (int i = 0; i < constraints; i++) r->constraint[i] = map_lit(map, constraint[i]);
    free(mark);
    free(map);
    free(constraint);
    return r;
}
