/* Allocation, ordering and 64-lane simulation of circuits. */
#include "checker.h"

void die(const char *message)
{
    fprintf(stderr, "checker: %s\n", message);
    exit(1);
}

void *alloc(size_t count, size_t size)
{
    void *p = calloc(count + 1, size);
    if (!p) die("out of memory");
    return p;
}

Aig new_aig(int vars, int bads, int constraints)
{
    Aig c = {0};
    c.left = alloc(vars, sizeof(int));
    c.right = alloc(vars, sizeof(int));
    c.next = alloc(vars, sizeof(int));
    c.reset = alloc(vars, sizeof(int));
    c.origin = alloc(vars, sizeof(int));
    c.bad = alloc(bads, sizeof(int));
    c.bad_origin = alloc(bads, sizeof(int));
    c.constraint = alloc(constraints, sizeof(int));
    return c;
}

void free_aig(Aig *c)
{
    free(c->left); free(c->right); free(c->next); free(c->reset);
    free(c->origin); free(c->bad); free(c->bad_origin); free(c->constraint);
}

/* Lists variables 0..count-1 so that each follows its two child literals. */
int *topological_order(int count, const int *left, const int *right)
{
    int *order = alloc(count, sizeof(int)), *stack = alloc(count, sizeof(int)), n = 1;
    char *seen = alloc(count, 1);
    seen[0] = 1;
    for (int root = 1; root < count; root++) {
        int top = 0;
        if (!seen[root]) stack[top++] = root;
        while (top) {
            int v = stack[top - 1];
            seen[v] = 1;
            if (!seen[left[v] / 2]) stack[top++] = left[v] / 2;
            else if (!seen[right[v] / 2]) stack[top++] = right[v] / 2;
            else order[n++] = stack[--top];
        }
    }
    free(stack);
    free(seen);
    return order;
}

/* The evaluation order of frame 0, where latches depend on their resets. */
int *reset_order(const Aig *c)
{
    int n = var_count(c), *left = alloc(n, sizeof(int));
    memcpy(left, c->left, n * sizeof(int));
    for (int v = first_latch(c); v < first_gate(c); v++) {
        int r = c->reset[v] / 2;
        if (BUG(RESET_FILE_ORDER) && r > v && r < first_gate(c)) continue;
        if (!is_free(c, v)) left[v] = c->reset[v];
    }
    int *order = topological_order(n, left, c->right);
    free(left);
    return order;
}

void eval_gates(const Aig *c, Word *val)
{
    for (int v = first_gate(c), n = var_count(c); v < n; v++)
        val[v] = value(val, c->left[v]) & value(val, c->right[v]);
}

/* Evaluates frame 0, given the inputs and the uninitialised latches. */
void eval_initial(const Aig *c, const int *order, Word *val)
{
    for (int i = 1; i < var_count(c); i++) {
        int v = order[i];
        if (v >= first_gate(c)) val[v] = value(val, c->left[v]) & value(val, c->right[v]);
        else if (v >= first_latch(c)) val[v] = value(val, c->reset[v]);
    }
}
