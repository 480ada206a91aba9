/* Constant latches by ternary simulation, and structurally equivalent latches. */
#include "bugs.h"
#include "preprocess.h"
#include "ternary.h"

static Ternary first_value(const Aig *g, unsigned v)
{
    Lit reset = g->node[v].reset;
    if (reset == 0 || (bug(TERNARY_UNINIT) && is_uninit(g, v)))
        return ZERO;
    return reset == 1 ? ONE : EITHER;
}

/* Joins each latch with its next value. Returns whether any changed. */
static bool widen(const Aig *g, Ternary *value)
{
    bool changed = false;
    for (unsigned v = 1; v < g->size; v++)
        if (g->node[v].kind == GATE)
            value[v] = ternary_gate(value, &g->node[v]);
    for (unsigned i = 0; i < g->latches.size; i++) {
        unsigned v = g->latches.at[i];
        Ternary joined = value[v] | ternary_lit(value, g->node[v].next);
        changed |= joined != value[v];
        value[v] = joined;
    }
    spend(g->size);
    return changed;
}

void constant_latches(Aig *g, Lit *subst)
{
    Ternary *value = zalloc(g->size, sizeof *value);
    value[0] = ZERO;
    for (unsigned v = 1; v < g->size; v++)
        value[v] = g->node[v].kind == LATCH ? first_value(g, v) : EITHER;
    for (unsigned round = 1; widen(g, value); round++)
        if (bug(TERNARY_ROUNDS) && round == 64)
            break;
    for (unsigned i = 0; i < g->latches.size; i++) {
        unsigned v = g->latches.at[i];
        if (value[v] != EITHER)
            subst[v] = value[v] == ONE;
    }
    free(value);
}

/* Whether latch v starts equal to latch u, or opposite to it if sign is 1. */
static bool same_start(const Aig *g, unsigned u, unsigned v, unsigned sign)
{
    if (is_uninit(g, u) || is_uninit(g, v))
        return bug(EQUIV_UNINIT) && is_uninit(g, u) && is_uninit(g, v);
    return g->node[v].reset == (g->node[u].reset ^ (bug(EQUIV_RESET_SIGN) ? 0 : sign));
}

/* Latches that agree in reset and next state, up to one common negation, are merged. */
void equivalent_latches(Aig *g, Lit *subst)
{
    /* Lists of the surviving latches, by the node that drives them. */
    unsigned *head = zalloc(g->size, sizeof *head), *link = zalloc(g->size, sizeof *link);
    for (unsigned i = 0; i < g->latches.size; i++) {
        unsigned v = g->latches.at[i];
        Lit next = g->node[v].next;
        unsigned u = head[next / 2];
        while (u && !same_start(g, u, v, next ^ g->node[u].next))
            u = link[u];
        if (u) {
            subst[v] = 2 * u + (next ^ g->node[u].next);
        } else {
            link[v] = head[next / 2];
            head[next / 2] = v;
        }
    }
    free(head);
    free(link);
}
