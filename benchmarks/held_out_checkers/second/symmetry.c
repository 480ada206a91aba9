/* Breadth-first search over one representative of each orbit. */
#include "engine.h"
#include "orbits.h"

static bool row_after(const Space *sp, const Word *s, const int *a, const int *b, int n)
{
    for (int i = 0; i < n; i++) {
        int x = get_code(sp, s, a[i]), y = get_code(sp, s, b[i]);
        if (x != y) return x > y;
    }
    return false;
}

/* Insertion sort on n columns from `first`: one step leaves the rows nearly sorted. */
static void sort_rows(const Space *sp, Word *s, const Group *g, int first, int n)
{
    for (int row = g->width; row < g->fields.n; row += g->width)
        for (int at = row; at > 0; at -= g->width) {
            const int *b = g->fields.at + at + first, *a = b - g->width;
            if (!row_after(sp, s, a, b, n)) break;
            for (int i = 0; i < n; i++) {
                int code = get_code(sp, s, a[i]);
                put_code(sp, s, a[i], get_code(sp, s, b[i]));
                put_code(sp, s, b[i], code);
            }
        }
}

static void canonicalise(const Space *sp, Word *s, const Group *groups, const Ints *which)
{
    for (int i = 0; i < which->n; i++) {
        const Group *g = &groups[which->at[i]];
        if (BUG(columns_sorted_separately))
            for (int column = 0; column < g->width; column++) sort_rows(sp, s, g, column, 1);
        else
            sort_rows(sp, s, g, 0, g->width);
    }
}

/* For each rule, the groups it writes: only those can fall out of order. */
static Ints *groups_written(const Model *m, const Group *groups, int ngroups)
{
    Ints *written = zalloc(m->nrules, sizeof(Ints));
    int *group_of = zalloc(m->nfields, sizeof(int));
    for (int f = 0; f < m->nfields; f++) group_of[f] = -1;
    for (int g = 0; g < ngroups; g++)
        for (int i = 0; i < groups[g].fields.n; i++) group_of[groups[g].fields.at[i]] = g;
    for (int r = 0; r < m->nrules; r++)
        for (int g = 0; g < ngroups; g++)
            for (int i = 0; i < m->rules[r].nupdates; i++)
                if (group_of[m->rules[r].updates[i].field] == g) {
                    push(&written[r], g);
                    break;
                }
    return written;
}

/* Follows the chain of orbits with real steps from the real initial state. */
static Ints concrete_path(const Space *sp, const Store *st, int id, const Group *groups, int ngroups)
{
    if (BUG(trace_not_unpermuted)) return store_path(st, id);
    Ints chain = {0}, all = {0}, path = {0};
    size_t bytes = sp->words * sizeof(Word);
    Word *here = copy_of(sp->initial, 1, bytes), *next = new_state(sp), *key = new_state(sp);
    for (int g = 0; g < ngroups; g++) push(&all, g);
    for (; id; id = st->entries[id].parent) push(&chain, id);
    while (chain.n) {
        const Word *goal = store_state(st, chain.at[--chain.n]);
        /* The recorded rule is often right, so start there. */
        int n = sp->model->nrules, r = st->entries[chain.at[chain.n]].rule;
        for (int tried = 0;; tried++, r = (r + 1) % n) {
            if (tried == n) die("cannot rebuild the trace");
            if (step(sp, r, here, next) != TAKEN) continue;
            memcpy(key, next, bytes);
            canonicalise(sp, key, groups, &all);
            if (!memcmp(key, goal, bytes)) break;
        }
        push(&path, r);
        memcpy(here, next, bytes);
    }
    return path;
}

Result run_symmetry(const Model *m)
{
    int ngroups;
    Group *groups = find_groups(m, &ngroups);
    Ints *written = groups_written(m, groups, ngroups);
    Space sp = space_build(m);
    Store st = store_new(&sp); /* rows start equal, so the initial state is canonical */
    Word *here = new_state(&sp), *next = new_state(&sp);
    bool overflow = false;
    if (is_bad(&sp, sp.initial)) return violation((Ints){0});
    for (int head = 0; head < st.n; head++) {
        store_load(&st, head, here);
        for (int r = 0, id; r < m->nrules; r++) {
            Step s = step(&sp, r, here, next);
            if (s == OUT_OF_RANGE) overflow = true;
            if (s != TAKEN) continue;
            canonicalise(&sp, next, groups, &written[r]);
            if (store_add(&st, next, head, r, &id) && is_bad(&sp, next))
                return violation(concrete_path(&sp, &st, id, groups, ngroups));
        }
    }
    return no_violation(overflow);
}
