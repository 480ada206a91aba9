#include "checker.h"

/* The parent links serve as the stack, so depth costs no extra memory. */
Result run_dfs(const Model *m) {
    const Packed *p = pack_model(m);
    Store st = store_new(p->words);
    uint64_t s[p->words], t[p->words];
    bool fresh, overflow = false;
    int id = store_add(&st, p->initial, 0, 0, &fresh), cursor = 0, frames = 1;
    store_get(&st, id, s);
    if (!BUG(root_not_checked) && is_bad(p, s)) return violation_at(&st, id);
    for (;;) {
        int r = next_enabled(p, s, cursor);
        if (r < 0) {
            if (!--frames) return no_violation(overflow);
            cursor = st.link[id].rule + (BUG(resume_skips_rule) ? 2 : 1);
            id = st.link[id].parent;
            store_get(&st, id, s);
            continue;
        }
        cursor = r + 1;
        if (!fire(p, s, r, t)) {
            overflow = true;
            continue;
        }
        if (!memcmp(s, t, sizeof s)) continue;
        if (BUG(stack_limit_silent) && frames == 10000) continue;
        int child = store_add(&st, t, id, r, &fresh);
        if (!fresh) continue;
        if (is_bad(p, t)) return violation_at(&st, child);
        memcpy(s, t, sizeof s);
        id = child;
        cursor = 0;
        frames++;
    }
}
