/* Finds constant latches by ternary simulation to a fixed point. */
#include "bugs.h"
#include "preprocess.h"
#include "sim.h"

static void set_first_frame(const Aig *g, Tern *value) {
    if (!BUG(TERNARY_INPUTS)) memset(value + input_var(0), TX, g->inputs);
    for (int i = 0; i < g->latches; i++)
        if (is_uninit(g, i) && !BUG(TERNARY_UNINIT)) value[latch_var(g, i)] = TX;
    int count;
    Gate *order = first_frame_gates(g, &count);
    simulate_ternary(order, count, value);
    free(order);
}

/* Makes unknown every latch whose next value differs. */
static bool widen(const Aig *g, Tern *value, Tern *next) {
    bool changed = false;
    memset(value + input_var(0), TX, g->inputs);
    simulate_ternary(g->gate, g->gates, value);
    for (int i = 0; i < g->latches; i++) next[i] = tern_of(value, g->next[i]);
    for (int i = 0; i < g->latches; i++) {
        Tern *now = &value[latch_var(g, i)];
        if (*now == TX || *now == next[i]) continue;
        *now = TX;
        changed = true;
    }
    return changed;
}

void find_constant_latches(const Aig *g, Lit *subst) {
    Tern *value = NEW(Tern, var_count(g)), *next = NEW(Tern, g->latches);
    set_first_frame(g, value);
    for (int round = 1; widen(g, value, next); round++)
        if (BUG(TERNARY_ROUNDS) && round == 64) break;
    for (int v = latch_var(g, 0); v < gate_var(g, 0); v++)
        if (value[v] != TX) subst[v] = value[v] == T1;
    free(value);
    free(next);
}
