/* Frame 0 as a circuit of its own, since resets may read that frame's inputs. */
#include "aig.h"
#include "bugs.h"

static bool starts_free(const Aig *g, unsigned v)
{
    if (bug(RESET_GATE_FREE) && g->node[g->node[v].reset / 2].kind == GATE)
        return true;
    return is_uninit(g, v);
}

/* Gives each free latch an input, whose origin is the latch's position in g. */
static void add_free_inputs(const Aig *g, Lit *map, Aig *h)
{
    unsigned count = 0;
    for (unsigned i = 0; i < g->latches.size; i++) {
        unsigned v = g->latches.at[i];
        if (starts_free(g, v) && !(bug(RESET_FREE_LIMIT) && count++ >= 8))
            map[v] = aig_add(h, (Node){.kind = INPUT, .origin = i});
    }
}

/* The result has g's inputs, then one for each uninitialised latch. Its latches
 * only carry the next-state functions: nothing reads them. */
Aig *aig_first_frame(const Aig *g)
{
    Aig *h = aig_new();
    Lit *map = zalloc(g->size, sizeof *map);
    for (unsigned i = 0; i < g->inputs.size; i++)
        map[g->inputs.at[i]] = aig_add(h, g->node[g->inputs.at[i]]);
    add_free_inputs(g, map, h);

    Vec order = aig_order(g, true);
    for (unsigned i = 0; i < order.size; i++) {
        unsigned v = order.at[i];
        const Node *n = &g->node[v];
        if (n->kind == GATE)
            map[v] = aig_and(h, map_lit(map, n->left), map_lit(map, n->right));
        else if (n->kind == LATCH && !starts_free(g, v))
            map[v] = bug(RESET_SIGN) && n->reset > 1 ? map[n->reset / 2] : map_lit(map, n->reset);
    }

    for (unsigned i = 0; i < g->latches.size; i++)
        aig_add(h, (Node){.kind = LATCH, .next = map_lit(map, g->node[g->latches.at[i]].next)});
    for (unsigned i = 0; i < g->bads.size; i++)
        push(&h->bads, map_lit(map, g->bads.at[i]));
    for (unsigned i = 0; i < g->constraints.size; i++)
        push(&h->constraints, map_lit(map, g->constraints.at[i]));
    free(order.at);
    free(map);
    return h;
}
