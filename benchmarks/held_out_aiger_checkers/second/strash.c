/* Structural hashing with two-level rewriting. */
#include "bugs.h"
#include "preprocess.h"

typedef struct {
    Aig *g;
    int *slot; /* gate variables; 0 is empty */
    size_t mask;
} Builder;

static uint64_t key_of(Lit a, Lit b) { return (uint64_t)a << (BUG(STRASH_KEY) ? 10 : 32) | b; }

static Lit hashed_and(Builder *t, Lit a, Lit b) {
    uint64_t key = key_of(a, b);
    size_t at = (key * 0x9e3779b97f4a7c15u >> 32) & t->mask;
    for (; t->slot[at]; at = (at + 1) & t->mask) {
        const Gate *n = gate_of(t->g, t->slot[at]);
        if (key_of(n->a, n->b) == key) return LIT(n->out);
    }
    int v = t->slot[at] = var_count(t->g);
    t->g->gate[t->g->gates++] = (Gate){v, a, b};
    return LIT(v);
}

/* Rules for x & y that look inside gate x. On success the operands are replaced. */
static bool rewrite_one_side(const Aig *g, Lit *x, Lit *y) {
    if (!is_gate(g, VAR(*x))) return false;
    Gate n = *gate_of(g, VAR(*x));
    if (*y == (n.a ^ 1) || *y == (n.b ^ 1)) *x = SIGN(*x); /* y makes the gate 0 */
    else if (*y != n.a && *y != n.b) return false;
    else if (!SIGN(*x)) *y = 1; /* the gate implies y */
    else if (*y == n.a) *x = n.b ^ 1;
    else *x = BUG(REWRITE_SUBSTITUTE) ? n.a : n.a ^ 1;
    return true;
}

static bool same_operand(Lit p, Lit q) { return BUG(REWRITE_RESOLVE) ? VAR(p) == VAR(q) : p == q; }

/* !(p & q) & !(p & !q) is !p. */
static bool resolve(const Aig *g, Lit *x, Lit *y) {
    if (!SIGN(*x) || !SIGN(*y) || !is_gate(g, VAR(*x)) || !is_gate(g, VAR(*y))) return false;
    Gate m = *gate_of(g, VAR(*x)), n = *gate_of(g, VAR(*y));
    if (m.a == n.a && m.b == (n.b ^ 1)) *x = m.a ^ 1;
    else if (same_operand(m.b, n.b) && m.a == (n.a ^ 1)) *x = m.b ^ 1;
    else return false;
    *y = 1;
    return true;
}

static Lit make_and(Builder *t, Lit x, Lit y) {
    for (;;) {
        Lit a = x > y ? x : y, b = x > y ? y : x;
        if (b == 0 || a == (b ^ 1)) return 0;
        if (b == 1 || a == b) return a;
        if (!rewrite_one_side(t->g, &a, &b) && !resolve(t->g, &a, &b)) return hashed_and(t, a, b);
        x = a;
        y = b;
    }
}

Aig *rebuild(const Aig *g, const Lit *subst) {
    Aig *r = aig_new(g->inputs, g->latches, g->gates, g->bads, g->constraints);
    r->gates = 0;
    size_t slots = 16;
    while (slots < 2 * (size_t)g->gates) slots *= 2;
    Builder t = {r, NEW(int, slots), slots - 1};
    Lit *map = NEW(Lit, var_count(g));
    memcpy(map, subst, gate_var(g, 0) * sizeof *map);

    for (const Gate *n = g->gate; n < g->gate + g->gates; n++)
        map[n->out] = make_and(&t, map_lit(map, n->a), map_lit(map, n->b));
    for (int i = 0; i < g->latches; i++) {
        r->next[i] = map_lit(map, g->next[i]);
        r->reset[i] = map_lit(map, g->reset[i]);
    }
    for (int i = 0; i < g->bads; i++) r->bad[i] = map_lit(map, g->bad[i]);
    for (int i = 0; i < g->constraints; i++) r->constraint[i] = map_lit(map, g->constraint[i]);
    memcpy(r->input_origin, g->input_origin, g->inputs * sizeof(int));
    memcpy(r->latch_origin, g->latch_origin, g->latches * sizeof(int));
    memcpy(r->bad_origin, g->bad_origin, g->bads * sizeof(int));
    free(map);
    free(t.slot);
    return r;
}
