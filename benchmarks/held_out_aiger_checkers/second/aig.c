#include "aig.h"
#include "bugs.h"

static int *identity(int count) {
    int *index = NEW(int, count);
    for (int i = 0; i < count; i++) index[i] = i;
    return index;
}

Aig *aig_new(int inputs, int latches, int gates, int bads, int constraints) {
    Aig *g = NEW(Aig, 1);
    *g = (Aig){.inputs = inputs, .latches = latches, .gates = gates,
               .bads = bads, .constraints = constraints};
    g->next = NEW(Lit, latches);
    g->reset = NEW(Lit, latches);
    g->bad = NEW(Lit, bads);
    g->constraint = NEW(Lit, constraints);
    g->gate = NEW(Gate, gates);
    g->input_origin = identity(inputs);
    g->latch_origin = identity(latches);
    g->bad_origin = identity(bads);
    return g;
}

void aig_free(Aig *g) {
    void *blocks[] = {g->next, g->reset, g->bad, g->constraint, g->gate,
                      g->input_origin, g->latch_origin, g->bad_origin, g};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

Gate *first_frame_gates(const Aig *g, int *count) {
    int vars = var_count(g);
    Gate *order = NEW(Gate, vars);
    int *stack = NEW(int, vars);
    bool *seen = NEW(bool, vars);
    for (int v = 0; v <= g->inputs; v++) seen[v] = true;
    for (int i = 0; i < g->latches; i++) seen[latch_var(g, i)] = is_uninit(g, i);

    *count = 0;
    for (int root = 0; root < vars; root++) {
        int top = 0;
        if (!seen[root]) seen[stack[top++] = root] = true;
        while (top) {
            int v = stack[top - 1];
            Gate n = is_gate(g, v) ? *gate_of(g, v) : (Gate){v, g->reset[latch_index(g, v)], 1};
            int operand = seen[VAR(n.a)] ? VAR(n.b) : VAR(n.a);
            bool skip = BUG(RESET_ORDER) && is_latch(g, v) && is_latch(g, operand);
            if (seen[operand] || skip) {
                order[(*count)++] = n;
                top--;
            } else {
                seen[stack[top++] = operand] = true;
            }
        }
    }
    free(stack);
    free(seen);
    return order;
}
