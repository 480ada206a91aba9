/* Gate construction with local rewriting and structural hashing. */
#include "aig.h"
#include "bugs.h"

/* The table slot that holds the gate a & b, or the empty one where it belongs. */
static unsigned *find_slot(const Aig *g, Lit a, Lit b)
{
    uint64_t hash = ((uint64_t)a << 32 | b) * 0x9e3779b97f4a7c15u;
    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9u;
    for (unsigned i = hash >> 32;; i++) {
        unsigned *slot = &g->table[i & (g->table_size - 1)];
        const Node *n = &g->node[*slot];
        if (!*slot || (n->left == a && (n->right == b || bug(STRASH_HALF_KEY))))
            return slot;
    }
}

static void reserve_slot(Aig *g)
{
    if (2 * g->size < g->table_size)
        return;
    g->table_size = 256;
    while (g->table_size <= 2 * g->size)
        g->table_size *= 2;
    free(g->table);
    g->table = zalloc(g->table_size, sizeof *g->table);
    for (unsigned v = 1; v < g->size; v++)
        if (g->node[v].kind == GATE)
            *find_slot(g, g->node[v].left, g->node[v].right) = v;
}

/* Tries to simplify a & b by looking inside b. Rewrites b and returns true if so. */
static bool rewrite(const Aig *g, Lit *a, Lit *b)
{
    const Node *n = &g->node[*b / 2];
    if (n->kind != GATE)
        return false;
    bool opposed = n->left == (*a ^ 1) || n->right == (*a ^ 1);
    bool shared = n->left == *a || n->right == *a;
    if (opposed) /* a decides b */
        *b &= 1;
    else if (!shared)
        return false;
    else if (!(*b & 1)) /* a & (a & x) = a & x */
        *a = 1;
    else if (n->left == *a) /* a & !(a & x) = a & !x */
        *b = n->right ^ 1;
    else
        *b = bug(REWRITE_SIGN) ? n->left : n->left ^ 1;
    return true;
}

Lit aig_and(Aig *g, Lit a, Lit b)
{
    do {
        if (a > b) {
            Lit t = a;
            a = b;
            b = t;
        }
        if (a == 0 || a == (b ^ 1))
            return 0;
        if (a == 1 || a == b)
            return b;
    } while (rewrite(g, &a, &b));

    reserve_slot(g);
    unsigned *slot = find_slot(g, a, b);
    if (!*slot)
        *slot = aig_add(g, (Node){.kind = GATE, .left = a, .right = b}) / 2;
    return 2 * *slot;
}
