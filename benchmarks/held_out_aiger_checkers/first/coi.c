/* Cone of influence: drops what no property or constraint depends on. */
#include "bugs.h"
#include "preprocess.h"

static void mark_cone(const Aig *g, const Vec *roots, bool *needed)
{
    Vec stack = {0};
    for (unsigned i = 0; i < roots->size; i++)
        push(&stack, roots->at[i]);
    while (stack.size) {
        unsigned v = stack.at[--stack.size] / 2;
        const Node *n = &g->node[v];
        if (needed[v])
            continue;
        needed[v] = true;
        if (n->kind == GATE) {
            push(&stack, n->left);
            push(&stack, n->right);
        } else if (n->kind == LATCH) {
            push(&stack, n->next);
            if (!bug(COI_RESET))
                push(&stack, n->reset);
        }
    }
    free(stack.at);
}

static bool shares_cone(const Aig *g, Lit l, const bool *needed)
{
    bool *own = zalloc(g->size, sizeof *own), shared = l < 2;
    mark_cone(g, &(Vec){.at = &l, .size = 1}, own);
    for (unsigned v = 1; v < g->size; v++)
        shared |= own[v] && needed[v];
    free(own);
    return shared;
}

void cone_of_influence(Aig *g, Lit *subst)
{
    bool *needed = zalloc(g->size, sizeof *needed);
    mark_cone(g, &g->bads, needed);
    if (bug(COI_CONSTRAINT))
        for (unsigned i = 0; i < g->constraints.size; i++)
            if (!shares_cone(g, g->constraints.at[i], needed))
                g->constraints.at[i] = 1;
    mark_cone(g, &g->constraints, needed);
    for (unsigned v = 1; v < g->size; v++)
        if (!needed[v])
            subst[v] = DROPPED;
    free(needed);
}
