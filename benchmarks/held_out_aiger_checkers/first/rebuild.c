/* Copies a graph under a substitution, simplifying gates, properties and constraints. */
#include "aig.h"
#include "bugs.h"

Lit *identity_substitution(const Aig *g)
{
    Lit *subst = zalloc(g->size, sizeof *subst);
    for (unsigned v = 0; v < g->size; v++)
        subst[v] = 2 * v;
    return subst;
}

/* Properties that are false or repeat an earlier one are left out. */
static void copy_properties(const Aig *g, const Lit *map, Aig *h)
{
    bool *seen = zalloc(2 * h->size, sizeof *seen);
    for (unsigned i = 0; i < g->bads.size; i++) {
        Lit bad = map_lit(map, g->bads.at[i]);
        Lit key = bug(PROP_DUP_SIGN) ? bad / 2 : bad;
        if (bad == 0 || seen[key])
            continue;
        seen[key] = true;
        push(&h->bad_ids, bug(PROP_RENUMBER) ? h->bads.size : g->bad_ids.at[i]);
        push(&h->bads, bad);
    }
    free(seen);
}

static void copy_constraints(const Aig *g, const Lit *map, Aig *h)
{
    for (unsigned i = 0; i < g->constraints.size; i++) {
        Lit c = map_lit(map, g->constraints.at[i]);
        bool trivial = bug(CONSTR_FALSE_DROPPED) ? c < 2 : c == 1;
        if (!trivial)
            push(&h->constraints, c);
    }
}

/* subst maps each node to itself, a constant, or an earlier latch that stays. */
Aig *aig_rebuild(const Aig *g, const Lit *subst)
{
    Aig *h = aig_new();
    Lit *map = zalloc(g->size, sizeof *map);
    Vec order = aig_order(g, false);
    for (unsigned i = 1; i < order.size; i++) {
        unsigned v = order.at[i];
        const Node *n = &g->node[v];
        if (subst[v] != 2 * v)
            map[v] = map_lit(map, subst[v]);
        else if (n->kind == GATE)
            map[v] = aig_and(h, map_lit(map, n->left), map_lit(map, n->right));
        else
            map[v] = aig_add(h, *n);
    }
    for (unsigned i = 0; i < h->latches.size; i++) {
        Node *n = &h->node[h->latches.at[i]];
        n->next = map_lit(map, n->next);
        n->reset = map_lit(map, n->reset);
    }
    copy_properties(g, map, h);
    copy_constraints(g, map, h);
    spend(16 * (size_t)g->size);
    free(order.at);
    free(map);
    return h;
}
