/* Cone of influence, hashing, rewriting, and latch and input reductions.
   A substitution maps each variable to itself, a constant or an earlier latch. */
#include "checker.h"

static int *table;
static unsigned table_size;

static int mapped(const int *map, int lit) { return map[lit / 2] ^ (lit & 1); }

/* Returns a literal for a AND b, using two-level rules and structural hashing. */
static int make_and(Aig *c, int a, int b)
{
    if (a > b) return make_and(c, b, a);
    if (a == 0 || a == (b ^ 1)) return 0;
    if (a == 1 || a == b) return b;
    if (b / 2 >= first_gate(c)) {
        int x = c->left[b / 2], y = c->right[b / 2];
        if (a == (x ^ 1) || a == (y ^ 1)) return b & 1 ? a : 0;
        if (!(b & 1) && (a == x || a == y)) return b;
        if (a == x) return make_and(c, a, y ^ 1);
        if (a == y) return make_and(c, a, BUG(REWRITE_SUBST_SIGN) ? x : x ^ 1);
        /* Resolution: !(x & y) & !(x & !y) is !x. */
        if ((a & b & 1) && a / 2 >= first_gate(c) && c->left[a / 2] == x &&
            (c->right[a / 2] == (y ^ 1) || BUG(REWRITE_RESOLUTION)))
            return x ^ 1;
    }
    unsigned h = (a * 2654435761u + b * 40503u) % table_size;
    for (; table[h]; h = (h + 1) % table_size)
        if (c->left[table[h]] == a && c->right[table[h]] == b) return 2 * table[h];
    int v = table[h] = var_count(c);
    c->gates++;
    c->left[v] = a;
    c->right[v] = b;
    return 2 * v;
}

/* Marks what a literal depends on; returns whether it met a variable marked 1. */
static int mark_cone(const Aig *c, const int *subst, int lit, char *mark, char tag, int *stack)
{
    int top = 0, met = 0;
    stack[top++] = lit;
    while (top) {
        int v = subst[stack[--top] / 2] / 2;
        if (v && mark[v] == 1) met = 1;
        if (!v || mark[v]) continue;
        mark[v] = tag;
        if (v >= first_gate(c)) {
            stack[top++] = c->left[v];
            stack[top++] = c->right[v];
        } else if (v >= first_latch(c)) {
            stack[top++] = c->next[v];
            if (!BUG(RESET_OUTSIDE_CONE)) stack[top++] = c->reset[v];
        }
    }
    return met;
}

/* Copies the cone of the properties and constraints under a substitution. */
static Aig rebuild(const Aig *c, const int *subst)
{
    int n = var_count(c), *map = alloc(n, sizeof(int)), *stack = alloc(n + 2, sizeof(int));
    char *mark = alloc(n, 1), *related = alloc(c->constraints, 1), *listed = alloc(2 * n, 1);
    Aig r = new_aig(n, c->bads, c->constraints);
    for (int i = 0; i < c->bads; i++) mark_cone(c, subst, c->bad[i], mark, 1, stack);
    for (int i = 0; i < c->constraints; i++)
        related[i] = mark_cone(c, subst, c->constraint[i], mark, 2, stack);
    table_size = 2 * n + 1;
    table = alloc(table_size, sizeof(int));
    for (int v = 1; v < n; v++) {
        if (subst[v] != 2 * v) {
            map[v] = mapped(map, subst[v]);
        } else if (mark[v] && v >= first_gate(c)) {
            map[v] = make_and(&r, mapped(map, c->left[v]), mapped(map, c->right[v]));
        } else if (mark[v]) {
            int w = var_count(&r), input = v < first_latch(c);
            if (input) r.inputs++;
            else r.latches++;
            map[v] = 2 * w;
            r.origin[w] = BUG(LIFT_MAP_STALE) && input && w != v ? v : c->origin[v];
        }
    }
    for (int v = first_latch(c); v < first_gate(c); v++) {
        if (!mark[v]) continue;
        r.next[map[v] / 2] = mapped(map, c->next[v]);
        r.reset[map[v] / 2] = mapped(map, c->reset[v]);
    }
    /* Drop false and repeated properties, and true constraints. */
    for (int i = 0; i < c->bads; i++) {
        int lit = mapped(map, c->bad[i]), key = BUG(PROP_DEDUPE_SIGN) ? lit | 1 : lit;
        if (!lit || listed[key]) continue;
        listed[key] = 1;
        r.bad_origin[r.bads] = BUG(PROP_INDEX_SHIFT) ? r.bads : c->bad_origin[i];
        r.bad[r.bads++] = lit;
    }
    for (int i = 0; i < c->constraints; i++) {
        int lit = mapped(map, c->constraint[i]);
        if (lit == 1 || (BUG(CONSTRAINT_CONST_DROP) && lit == 0)) continue;
        if (BUG(CONSTRAINT_OFF_CONE) && lit && !related[i]) continue;
        r.constraint[r.constraints++] = lit;
    }
    free(map); free(stack); free(mark); free(related); free(listed); free(table);
    return r;
}

enum { TERNARY_X = 2 };

static int ternary(const char *val, int lit)
{
    return val[lit / 2] == TERNARY_X ? TERNARY_X : val[lit / 2] ^ (lit & 1);
}

/* Finds latches that keep their reset value, by ternary simulation. */
static void constant_latches(const Aig *c, int *subst)
{
    char *val = alloc(var_count(c), 1);
    memset(val + 1, TERNARY_X, var_count(c) - 1);
    for (int v = first_latch(c); v < first_gate(c); v++)
        if (c->reset[v] < 2 || (BUG(RESET_TERNARY_SIGN) && !is_free(c, v)))
            val[v] = c->reset[v] & 1;
    for (int round = 0, changed = 1; changed; round++) {
        if (BUG(TERNARY_EARLY_STOP) && round == 4) break;
        check_time();
        changed = 0;
        for (int v = first_gate(c); v < var_count(c); v++) {
            int a = ternary(val, c->left[v]), b = ternary(val, c->right[v]);
            val[v] = !a || !b ? 0 : a == 1 && b == 1 ? 1 : TERNARY_X;
        }
        for (int v = first_latch(c); v < first_gate(c); v++)
            if (val[v] != TERNARY_X && val[v] != ternary(val, c->next[v])) {
                val[v] = TERNARY_X;
                changed = 1;
            }
    }
    for (int v = first_latch(c); v < first_gate(c); v++)
        if (val[v] != TERNARY_X) subst[v] = val[v];
    free(val);
}

/* Merges latches with the same reset and next-state literals. */
static void equal_latches(const Aig *c, int *subst)
{
    for (int v = first_latch(c); v < first_gate(c); v++) {
        if (v % 256 == 0) check_time();
        for (int w = first_latch(c); w < v && subst[v] == 2 * v; w++) {
            if (c->next[v] != c->next[w] || is_free(c, v) || is_free(c, w)) continue;
            if (c->reset[v] == c->reset[w] ||
                (BUG(MERGE_IGNORES_RESET) && c->reset[v] < 2 && c->reset[w] < 2))
                subst[v] = subst[w];
        }
    }
}

/* Fixes inputs that a unit constraint forces, or for which one value is always best. */
static void reduce_inputs(const Aig *c, int *subst, char *fixed)
{
    char *wanted = alloc(2 * var_count(c), 1);  /* by literal: being true may help */
    for (int i = 0; i < c->bads; i++) wanted[c->bad[i]] = 1;
    for (int i = 0; i < c->constraints; i++) {
        int lit = c->constraint[i], v = lit / 2;
        wanted[BUG(CONSTRAINT_PURE_SIGN) ? lit ^ 1 : lit] = 1;
        if (v && v < first_latch(c)) {
            subst[v] = !(lit & 1);
            if (!BUG(LIFT_FORCED_LOST)) fixed[c->origin[v]] = subst[v];
        }
    }
    for (int v = first_latch(c); v < first_gate(c); v++) {
        wanted[c->reset[v]] = wanted[c->reset[v] ^ 1] = wanted[c->next[v]] = 1;
        if (!BUG(PURE_IGNORES_NEXT)) wanted[c->next[v] ^ 1] = 1;
    }
    for (int v = var_count(c) - 1; v >= first_gate(c); v--)
        for (int sign = 0; sign < 2; sign++)
            if (wanted[2 * v + sign]) wanted[c->left[v] ^ sign] = wanted[c->right[v] ^ sign] = 1;
    for (int v = 1; v < first_latch(c); v++)
        if (subst[v] == 2 * v && wanted[2 * v] != wanted[2 * v + 1])
            fixed[c->origin[v]] = subst[v] = wanted[2 * v];
    free(wanted);
}

/* Reduces until nothing shrinks; fixed[] gets the values of eliminated inputs. */
Aig preprocess(const Aig *original, char *fixed)
{
    int *subst = alloc(var_count(original), sizeof(int));
    Aig c = *original;
    for (int round = 0, shrunk = 1; shrunk && round < 50; round++) {
        for (int v = 0; v < var_count(&c); v++) subst[v] = 2 * v;
        if (round) {
            constant_latches(&c, subst);
            equal_latches(&c, subst);
            reduce_inputs(&c, subst, fixed);
        }
        Aig r = rebuild(&c, subst);
        shrunk = !round || var_count(&r) < var_count(&c) || r.bads < c.bads;
        if (round) free_aig(&c);
        c = r;
    }
    free(subst);
    return c;
}
