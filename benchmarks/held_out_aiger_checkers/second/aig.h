/* A circuit in normal form: constant, inputs, latches, then sorted gates. */
#ifndef AIG_H
#define AIG_H
#include "util.h"

typedef unsigned Lit;
#define VAR(lit) ((int)((lit) >> 1))
#define SIGN(lit) ((lit) & 1u)
#define LIT(var) ((Lit)(var) << 1)

typedef struct {
    int out;
    Lit a, b;
} Gate;

typedef struct {
    int inputs, latches, gates, bads, constraints;
    Lit *next, *reset, *bad, *constraint;
    Gate *gate;
    int *input_origin, *latch_origin, *bad_origin; /* positions in the file */
} Aig;

static inline int input_var(int i) { return 1 + i; }
static inline int latch_var(const Aig *g, int i) { return 1 + g->inputs + i; }
static inline int gate_var(const Aig *g, int i) { return 1 + g->inputs + g->latches + i; }
static inline int var_count(const Aig *g) { return gate_var(g, g->gates); }
static inline bool is_input(const Aig *g, int v) { return v >= 1 && v <= g->inputs; }
static inline bool is_gate(const Aig *g, int v) { return v >= gate_var(g, 0); }
static inline bool is_latch(const Aig *g, int v) { return v > g->inputs && !is_gate(g, v); }
static inline int latch_index(const Aig *g, int v) { return v - latch_var(g, 0); }
static inline const Gate *gate_of(const Aig *g, int v) { return &g->gate[v - gate_var(g, 0)]; }
static inline bool is_uninit(const Aig *g, int i) { return g->reset[i] == LIT(latch_var(g, i)); }
static inline Lit map_lit(const Lit *map, Lit lit) { return map[VAR(lit)] ^ SIGN(lit); }

Aig *aig_new(int inputs, int latches, int gates, int bads, int constraints);
void aig_free(Aig *g);

/* Gates in evaluation order for frame 0; an initialised latch is "reset & 1". */
Gate *first_frame_gates(const Aig *g, int *count);

#endif
