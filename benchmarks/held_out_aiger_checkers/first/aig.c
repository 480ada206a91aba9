/* Graph storage and topological ordering. */
#include "aig.h"
#include "bugs.h"

Aig *aig_new(void)
{
    Aig *g = zalloc(1, sizeof *g);
    aig_add(g, (Node){.kind = CONSTANT});
    return g;
}

void aig_free(Aig *g)
{
    free(g->node);
    free(g->inputs.at);
    free(g->latches.at);
    free(g->bads.at);
    free(g->constraints.at);
    free(g->bad_ids.at);
    free(g->table);
    free(g);
}

Lit aig_add(Aig *g, Node n)
{
    if (g->size == g->capacity) {
        g->capacity = 2 * g->capacity + 16;
        g->node = resize(g->node, g->capacity, sizeof *g->node);
    }
    if (n.kind == INPUT)
        push(&g->inputs, g->size);
    if (n.kind == LATCH)
        push(&g->latches, g->size);
    g->node[g->size] = n;
    return 2 * g->size++;
}

/* Stores the nodes that must be evaluated before v and returns their number. */
static int operands(const Aig *g, unsigned v, bool through_resets, unsigned out[2])
{
    const Node *n = &g->node[v];
    if (n->kind == GATE) {
        out[0] = n->left / 2;
        out[1] = n->right / 2;
        return bug(PARSE_GATE_ORDER) ? 0 : 2;
    }
    if (n->kind != LATCH || !through_resets || is_uninit(g, v))
        return 0;
    out[0] = n->reset / 2;
    return bug(RESET_ORDER) && g->node[out[0]].kind == LATCH ? 0 : 1;
}

/* All nodes, operands first. With through_resets a latch follows its reset signal. */
Vec aig_order(const Aig *g, bool through_resets)
{
    enum { NEW, OPEN, DONE };
    char *status = zalloc(g->size, 1);
    Vec order = {0}, stack = {0};
    for (unsigned root = 0; root < g->size; root++) {
        push(&stack, root);
        while (stack.size) {
            unsigned v = stack.at[stack.size - 1], in[2];
            if (status[v] == NEW) {
                status[v] = OPEN;
                for (int i = operands(g, v, through_resets, in); i--;) {
                    if (status[in[i]] == OPEN)
                        die("cyclic definition");
                    if (status[in[i]] == NEW)
                        push(&stack, in[i]);
                }
                continue;
            }
            if (status[v] == OPEN)
                push(&order, v);
            status[v] = DONE;
            stack.size--;
        }
    }
    free(status);
    free(stack.at);
    return order;
}
