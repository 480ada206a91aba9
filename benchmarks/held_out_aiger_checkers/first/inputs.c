/* Input elimination: ties an input to a constant when no failure is lost by it. */
#include "bugs.h"
#include "preprocess.h"

static void mark_all(const Vec *literals, bool *mark)
{
    for (unsigned i = 0; i < literals->size; i++)
        mark[literals->at[i]] = true;
}

/* Makes true each input literal that is marked while its negation is not. */
static void tie_inputs(const Aig *g, const bool *mark, Lit *subst)
{
    for (unsigned i = 0; i < g->inputs.size; i++) {
        unsigned v = g->inputs.at[i];
        if (mark[2 * v] != mark[2 * v + 1])
            subst[v] = mark[2 * v];
    }
}

/* An input that is a conjunct of a constraint has the same value in every frame. */
void forced_inputs(Aig *g, Lit *subst)
{
    bool *holds = zalloc(2 * g->size, sizeof *holds);
    mark_all(&g->constraints, holds);
    for (unsigned v = g->size; v--;) {
        const Node *n = &g->node[v];
        if (n->kind != GATE)
            continue;
        if (holds[2 * v])
            holds[n->left] = holds[n->right] = true;
        if (bug(UNIT_THROUGH_OR) && holds[2 * v + 1])
            holds[n->left ^ 1] = holds[n->right ^ 1] = true;
    }
    tie_inputs(g, holds, subst);
    free(holds);
}

/* An input that feeds no latch, and helps properties and constraints in only one
 * polarity, may as well always have that polarity. */
void unate_inputs(Aig *g, Lit *subst)
{
    bool *helps = zalloc(2 * g->size, sizeof *helps);
    mark_all(&g->bads, helps);
    if (!bug(UNATE_CONSTRAINT))
        mark_all(&g->constraints, helps);
    for (unsigned i = 0; i < g->latches.size; i++) {
        const Node *n = &g->node[g->latches.at[i]];
        helps[n->next] = helps[n->next ^ 1] = true;
        if (!bug(UNATE_RESET))
            helps[n->reset] = helps[n->reset ^ 1] = true;
    }
    for (Lit l = 2 * g->size; l--;) {
        const Node *n = &g->node[l / 2];
        if (n->kind == GATE && helps[l])
            helps[n->left ^ (l & 1)] = helps[n->right ^ (l & 1)] = true;
    }
    tie_inputs(g, helps, subst);
    free(helps);
}
