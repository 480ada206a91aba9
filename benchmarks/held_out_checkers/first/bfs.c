#include "checker.h"
#include <limits.h>

/* Examines the states within `depth` steps; the store doubles as the queue. */
Result search_to_depth(const Packed *p, int depth) {
    Store st = store_new(p->words);
    uint64_t s[p->words], t[p->words];
    bool fresh, overflow = false;
    store_add(&st, p->initial, 0, 0, &fresh);
    for (int id = 0, level = 0, level_end = 1; id < st.count; id++) {
        if (id == level_end) {
            level++;
            level_end = st.count;
        }
        if (level > depth) break;
        store_get(&st, id, s);
        if (is_bad(p, s)) return violation_at(&st, id);
        EACH_ENABLED(r, p, s) {
            if (!fire(p, s, r, t)) overflow = true;
            else if (memcmp(s, t, sizeof s)) store_add(&st, t, id, r, &fresh);
        }
    }
    store_free(&st);
    return no_violation(overflow);
}

Result run_bfs(const Model *m) { return search_to_depth(pack_model(m), INT_MAX); }
