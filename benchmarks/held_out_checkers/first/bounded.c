#include "checker.h"

enum { MAX_BOUND = 1 << 22, BUDGET = 600000000, STEP_COST = 30 };

/* No shortest path is longer than the number of states. */
static double completeness_threshold(const Packed *p) {
    double size = 1;
    for (int f = 0; f < p->model->nfields && size <= MAX_BOUND; f++) {
        int n = p->dom.field[f].n;
        size = BUG(threshold_sums_domains) ? size + n : size * n;
    }
    return size;
}

/* A state is entered again when reached by a shorter path, which gives it more room. */
static Result search_round(const Packed *p, int bound, bool *cutoff, long *budget) {
    Store st = store_new(p->words);
    uint64_t s[p->words], t[p->words];
    bool fresh, overflow = false;
    int room = st.room, *best = alloc(room, sizeof(int));
    int id = store_add(&st, p->initial, 0, 0, &fresh), cursor = 0, depth = 0;
    store_get(&st, id, s);
    *cutoff = false;
    while (*budget > 0) {
        if (!cursor) {
            bool skip = BUG(bound_tested_before_property) && depth == bound;
            if (!skip && is_bad(p, s)) return violation_at(&st, id);
            *budget -= p->model->nrules;
        }
        int r = next_enabled(p, s, cursor);
        if (depth == bound) {
            *cutoff = r >= 0 || (*cutoff && !BUG(cutoff_flag_overwritten));
            r = -1;
        }
        if (r < 0) {
            if (!depth--) break;
            cursor = st.link[id].rule + 1;
            id = st.link[id].parent;
            store_get(&st, id, s);
            continue;
        }
        cursor = r + 1;
        *budget -= STEP_COST + 2 * p->words + 4 * p->adds[r].n;
        if (!fire(p, s, r, t)) {
            overflow = true;
            continue;
        }
        int child = store_add(&st, t, id, r, &fresh);
        if (room < st.room) best = resize(best, room = st.room, sizeof(int));
        if (!fresh && best[child] <= depth + 1) continue;
        st.link[child].parent = id;
        st.link[child].rule = r;
        best[child] = ++depth;
        memcpy(s, t, sizeof s);
        id = child;
        cursor = 0;
    }
    free(best);
    store_free(&st);
    return no_violation(overflow);
}

Result run_bounded(const Model *m) {
    const Packed *p = pack_model(m);
    double threshold = completeness_threshold(p);
    long budget = BUDGET;
    for (int bound = 1; bound <= MAX_BOUND; bound *= 2) {
        bool cutoff;
        Result res = search_round(p, bound, &cutoff, &budget);
        if (res.verdict == VIOLATED) return res;
        if (budget <= 0) break;
        if (!cutoff || bound >= threshold) return res;
    }
    return no_violation(true);
}
