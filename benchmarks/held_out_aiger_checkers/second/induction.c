/* The k-induction step, by enumerating every state and input of a small circuit. */
#include "bugs.h"
#include "engine.h"
#include "sim.h"

enum { MAX_K = 4, MAX_BITS = 16 };

static Word legal_lanes(const Aig *g, const Word *value) {
    Word legal = ALL_ONES;
    for (int i = 0; i < g->constraints; i++)
        legal &= word_of(value, BUG(IND_CONSTRAINT) ? g->constraint[i] & ~1u : g->constraint[i]);
    return legal;
}

static Word bad_lanes(const Aig *g, const Word *value, int bads) {
    Word bad = 0;
    for (int i = 0; i < bads; i++) bad |= word_of(value, g->bad[i]);
    return bad;
}

static unsigned successor(const Aig *g, const Word *value, int lane) {
    unsigned state = 0;
    for (int i = 0; i < g->latches; i++) state |= (word_of(value, g->next[i]) >> lane & 1) << i;
    return state;
}

/* Marks where good steps lead from a set of states; says whether any of the set can fail. */
static bool step(const Aig *g, const bool *from, bool *to, Word *value) {
    int bits = g->inputs + g->latches;
    int goals = BUG(IND_PROPERTY) ? 1 : g->bads;
    bool can_fail = false;
    for (uint32_t block = 0; block < block_count(bits); block++) {
        for (int i = 0; i < bits; i++) value[1 + i] = counting_pattern(i, block);
        simulate(g->gate, g->gates, value);
        Word legal = legal_lanes(g, value);
        Word good = ~bad_lanes(g, value, g->bads), failing = bad_lanes(g, value, goals);
        for (int lane = 0; lane < 64; lane++) {
            unsigned state = (block * 64 + lane) >> g->inputs & ((1u << g->latches) - 1);
            if (!from[state] || !(legal >> lane & 1)) continue;
            can_fail |= failing >> lane & 1;
            if (good >> lane & 1) to[successor(g, value, lane)] = true;
        }
    }
    return can_fail;
}

int frames_to_search(const Aig *g) {
    if (!g->bads) return 0;
    if (g->inputs + g->latches > MAX_BITS) return UNBOUNDED;
    size_t states = (size_t)1 << g->latches;
    bool *layer = NEW(bool, (MAX_K + 2) * states); /* layer k: states after k good steps */
    Word *value = NEW(Word, var_count(g));
    memset(layer, true, states);
    int k = 0;
    while (k <= MAX_K && step(g, layer + k * states, layer + (k + 1) * states, value)) k++;
    free(layer);
    free(value);
    if (k > MAX_K) return UNBOUNDED;
    return BUG(IND_BASE) && k > 1 ? k - 1 : k;
}
