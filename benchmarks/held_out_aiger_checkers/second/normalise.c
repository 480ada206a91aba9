/* Renumbers a parsed circuit and sorts its gates. */
#include "bugs.h"
#include "parse.h"

typedef struct {
    Lit lit;          /* the new literal, once placed */
    int waiting_gate; /* 1 + index of its gate, until the sort reaches it */
} Entry;

typedef struct {
    Entry *entry;
    int max_var;
} Table;

static Entry *lookup(const Table *t, Lit lit) {
    if (VAR(lit) > t->max_var) die("literal out of range");
    return &t->entry[VAR(lit)];
}

static Lit renumber(const Table *t, Lit lit) { return lookup(t, lit)->lit ^ SIGN(lit); }

static void sort_gates(const Table *t, const Aig *old, Aig *g) {
    int *stack = NEW(int, old->gates), placed = 0;
    for (int i = 0; i < old->gates; i++) lookup(t, LIT(old->gate[i].out))->waiting_gate = i + 1;
    for (int root = 0; root < old->gates; root++) {
        Entry *start = lookup(t, LIT(old->gate[root].out));
        if (!start->waiting_gate) continue;
        start->waiting_gate = 0;
        int top = 0;
        stack[top++] = root;
        while (top) {
            Gate n = old->gate[stack[top - 1]];
            Entry *operand = lookup(t, n.a);
            if (!operand->waiting_gate && !BUG(PARSE_GATE_ORDER)) operand = lookup(t, n.b);
            if (operand->waiting_gate) {
                stack[top++] = operand->waiting_gate - 1;
                operand->waiting_gate = 0;
                continue;
            }
            int v = gate_var(g, placed);
            g->gate[placed++] = (Gate){v, renumber(t, n.a), renumber(t, n.b)};
            lookup(t, LIT(n.out))->lit = LIT(v);
            top--;
        }
    }
    free(stack);
}

Aig *normalise(const RawAig *raw) {
    const Aig *old = raw->body;
    Aig *g = aig_new(old->inputs, old->latches, old->gates, old->bads, old->constraints);
    Table t = {NEW(Entry, raw->max_var + 1), raw->max_var};
    for (int i = 0; i < g->inputs; i++) lookup(&t, raw->input[i])->lit = LIT(input_var(i));
    for (int i = 0; i < g->latches; i++) lookup(&t, raw->latch[i])->lit = LIT(latch_var(g, i));
    sort_gates(&t, old, g);
    for (int i = 0; i < g->latches; i++) {
        g->next[i] = renumber(&t, old->next[i]);
        g->reset[i] = renumber(&t, old->reset[i]);
        if (BUG(RESET_SIGN) && is_gate(g, VAR(g->reset[i]))) g->reset[i] &= ~1u;
    }
    for (int i = 0; i < g->bads; i++) g->bad[i] = renumber(&t, old->bad[i]);
    for (int i = 0; i < g->constraints; i++) g->constraint[i] = renumber(&t, old->constraint[i]);
    free(t.entry);
    return g;
}
