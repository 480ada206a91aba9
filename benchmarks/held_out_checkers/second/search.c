/* The searches without reduction: breadth-first, depth-first, iterative deepening. */
#include "engine.h"
#include <limits.h>

Result bfs_to_depth(const Model *m, int depth)
{
    Space sp = space_build(m);
    Store st = store_new(&sp);
    Word *here = new_state(&sp), *next = new_state(&sp);
    bool overflow = false;
    if (is_bad(&sp, sp.initial)) return violation((Ints){0});
    for (int level = 0, head = 0; level < depth && head < st.n; level++)
        for (int end = st.n; head < end; head++) {
            store_load(&st, head, here);
            for (int r = 0, id; r < m->nrules; r++) {
                Step s = step(&sp, r, here, next);
                if (s == OUT_OF_RANGE) overflow = true;
                if (s == TAKEN && store_add(&st, next, head, r, &id) && is_bad(&sp, next))
                    return violation(store_path(&st, id));
            }
        }
    return no_violation(overflow);
}

Result run_bfs(const Model *m) { return bfs_to_depth(m, INT_MAX); }

/* An explicit stack, since paths are too long for recursion. */
typedef struct { Ints states, cursors; } Stack;

static void enter(Stack *k, int id)
{
    push(&k->states, id);
    push(&k->cursors, 0);
}

static void leave(Stack *k)
{
    k->states.n--;
    k->cursors.n--;
}

/* Takes the top state's next possible step and returns its rule, or -1. */
static int advance(const Space *sp, const Store *st, Stack *k, Word *next, bool *overflow)
{
    int top = k->states.n - 1;
    const Word *here = store_state(st, k->states.at[top]);
    for (int r = k->cursors.at[top]; r < sp->model->nrules; r++) {
        Step s = step(sp, r, here, next);
        if (s == TAKEN) {
            k->cursors.at[top] = r + 1;
            return r;
        }
        if (s == OUT_OF_RANGE) *overflow = true;
    }
    return -1;
}

Result run_dfs(const Model *m)
{
    Space sp = space_build(m);
    Store st = store_new(&sp);
    Word *next = new_state(&sp);
    Stack k = {0};
    bool overflow = false;
    if (!BUG(initial_state_unchecked) && is_bad(&sp, sp.initial)) return violation((Ints){0});
    enter(&k, 0);
    while (k.states.n) {
        int id, r = advance(&sp, &st, &k, next, &overflow);
        if (r < 0) {
            leave(&k);
            if (BUG(resume_skips_rule) && k.cursors.n) k.cursors.at[k.cursors.n - 1]++;
        } else if (store_add(&st, next, k.states.at[k.states.n - 1], r, &id)) {
            if (is_bad(&sp, next)) return violation(store_path(&st, id));
            if (BUG(silent_depth_limit) && k.states.n >= 10000) continue;
            enter(&k, id);
        }
    }
    return no_violation(overflow);
}

/* Revisits can make a round quadratic, so work is capped, in rough guard tests. */
enum { WORK_LIMIT = 500000000, STEP_COST = 20 };

/* Only a state whose best depth is the bound was left unexpanded. */
static bool cut_off(const Ints *depths, int bound)
{
    bool cut = false;
    for (int id = 0; id < depths->n; id++) {
        if (BUG(cutoff_flag_overwritten)) cut = false;
        cut |= depths->at[id] == bound;
    }
    return cut;
}

Result run_bounded(const Model *m)
{
    Space sp = space_build(m);
    Word *next = new_state(&sp);
    Stack k = {0};
    Ints depths = {0};
    bool overflow = false;
    long long work = 0;
    if (is_bad(&sp, sp.initial)) return violation((Ints){0});
    for (int bound = 1;; bound *= 2) {
        Store st = store_new(&sp);
        depths.n = 0;
        push(&depths, 0);
        enter(&k, 0);
        while (k.states.n) {
            int id, depth = k.states.n, r = advance(&sp, &st, &k, next, &overflow);
            work += r < 0 ? m->nrules : STEP_COST + 2 * sp.words;
            if (work > WORK_LIMIT) return no_violation(true);
            if (r < 0) {
                leave(&k);
                continue;
            }
            if (store_add(&st, next, k.states.at[depth - 1], r, &id)) {
                if (is_bad(&sp, next)) return violation(store_path(&st, id));
                push(&depths, depth);
            } else {
                if (depths.at[id] <= depth) continue;
                depths.at[id] = depth;
                if (BUG(shallower_revisit_not_expanded)) continue;
            }
            if (depth < bound) enter(&k, id);
        }
        store_free(&st);
        if (!cut_off(&depths, bound)) return no_violation(overflow);
    }
}
