#include "frame.h"

Frame frame_new(const Aig *g) {
    int vars = var_count(g);
    Frame f = {.g = g, .known = NEW(Tern, vars), .read = NEW(bool, vars),
               .live_buffer = NEW(Gate, vars), .free_var = NEW(int, vars),
               .varying = NEW(int, g->latches), .value = NEW(Word, vars)};
    f.first_order = first_frame_gates(g, &f.first_count);
    return f;
}

void frame_free(Frame *f) {
    void *blocks[] = {f->first_order, f->known, f->read, f->live_buffer,
                      f->free_var, f->varying, f->value};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

static inline void note_read(Frame *f, Lit lit) {
    f->read[VAR(lit)] = true;
    f->value[VAR(lit)] = -(Word)(f->known[VAR(lit)] == T1);
}

static void collect_live_gates(Frame *f, const Gate *order, int count) {
    const Aig *g = f->g;
    memset(f->read, false, var_count(g));
    for (int i = 0; i < g->bads; i++) note_read(f, g->bad[i]);
    for (int i = 0; i < g->constraints; i++) note_read(f, g->constraint[i]);
    for (int i = 0; i < g->latches; i++) note_read(f, g->next[i]);
    f->live = f->live_buffer + count;
    for (int i = count - 1; i >= 0; i--) {
        if (f->known[order[i].out] != TX || !f->read[order[i].out]) continue;
        note_read(f, order[i].a);
        note_read(f, order[i].b);
        *--f->live = order[i];
    }
    f->lives = (int)(f->live_buffer + count - f->live);
}

void frame_enter(Frame *f, const Word *state) {
    const Aig *g = f->g;
    const Gate *order = state ? g->gate : f->first_order;
    int count = state ? g->gates : f->first_count;
    Tern *latch = f->known + latch_var(g, 0);
    memset(f->known + input_var(0), TX, g->inputs);
    for (int i = 0, latches = g->latches; i < latches; i++)
        latch[i] = state ? T1 * (state[i / 64] >> i % 64 & 1) : is_uninit(g, i) ? TX : T0;
    simulate_ternary(order, count, f->known);
    collect_live_gates(f, order, count);

    f->free_vars = f->varyings = 0;
    for (int v = 1; v <= g->inputs; v++)
        if (f->read[v]) f->free_var[f->free_vars++] = v;
    for (int i = 0; i < g->latches; i++) {
        if (!state && is_uninit(g, i) && f->read[latch_var(g, i)])
            f->free_var[f->free_vars++] = latch_var(g, i);
        if (f->known[VAR(g->next[i])] == TX) f->varying[f->varyings++] = i;
    }
}

void frame_simulate(Frame *f, uint32_t block) {
    for (int i = 0; i < f->free_vars; i++) f->value[f->free_var[i]] = counting_pattern(i, block);
    simulate(f->live, f->lives, f->value);
}

void frame_fingerprint(const Frame *f, Word *key) {
    int vars = var_count(f->g);
    memset(key, 0, (vars + 31) / 32 * sizeof *key);
    for (int v = 0; v < vars; v++)
        if (f->read[v]) key[v / 32] |= (Word)(f->known[v] + 1) << v % 32 * 2;
}
