#include "checker.h"

/* Full expansion is always sound, so reduction simply stops when its budget is spent. */
enum { BUDGET = 100000000 };

typedef struct {
    const Packed *p;
    int words, *stack;
    long budget;
    uint64_t *conflicts, **enablers;
    bool *visible;
} Reducer;

static bool changes_property(const Model *m, const Rule *rule) {
    for (int i = 0; i < rule->set.n; i++) {
        Atom u = rule->set.at[i];
        const Atom *clause = atom_on(m->property, u.field);
        if (clause && (!BUG(visible_only_if_matching) || u.add || u.value == clause->value)) return true;
    }
    return false;
}

/* One row per guard test: the rules that can make it true. */
static uint64_t **find_enablers(const Model *m, int words) {
    uint64_t **rows = alloc(m->nrules, sizeof *rows);
    Atom *writes = alloc((size_t)m->nfields * m->nrules, sizeof *writes);
    bool *written = alloc((size_t)m->nfields * m->nrules, sizeof *written);
    for (int q = 0; q < m->nrules; q++)
        for (int i = 0; i < m->rules[q].set.n; i++) {
            Atom u = m->rules[q].set.at[i];
            writes[u.field * m->nrules + q] = u;
            written[u.field * m->nrules + q] = true;
        }
    for (int r = 0; r < m->nrules; r++) {
        Atoms when = m->rules[r].when;
        rows[r] = alloc((size_t)when.n * words, sizeof(uint64_t));
        for (int i = 0; i < when.n; i++)
            for (int q = 0; q < m->nrules; q++) {
                int k = when.at[i].field * m->nrules + q;
                if (!written[k]) continue;
                if (writes[k].add ? !BUG(enablers_miss_increments) : writes[k].value == when.at[i].value)
                    set_bit(rows[r] + i * words, q);
            }
    }
    free(writes);
    free(written);
    return rows;
}

static const uint64_t *scapegoat(Reducer *rd, const uint64_t *s, int r) {
    Atoms when = rd->p->model->rules[r].when;
    int i = 0;
    for (; i < when.n - 1; i++) {
        int f = when.at[i].field;
        if (rd->p->dom.field[f].value[get_code(rd->p, s, f)] != when.at[i].value) break;
    }
    rd->budget -= 4 * i;
    return rd->enablers[r] + i * rd->words;
}

/* False if the closure takes in an enabled visible rule. */
static bool close_over(Reducer *rd, const uint64_t *s, const uint64_t *enabled, int seed, uint64_t *set) {
    int top = 0;
    memset(set, 0, rd->words * sizeof *set);
    set_bit(set, seed);
    rd->stack[top++] = seed;
    while (top) {
        int r = rd->stack[--top];
        const uint64_t *row = bit(enabled, r) ? rd->conflicts + r * rd->words : scapegoat(rd, s, r);
        rd->budget -= rd->words + 8;
        for (int w = 0; w < rd->words; w++) {
            uint64_t added = row[w] & ~set[w];
            set[w] |= added;
            for (int q = w * 64; added; added >>= 1, q++) {
                rd->budget--;
                if (!(added & 1)) continue;
                if (rd->visible[q] && bit(enabled, q)) return false;
                rd->stack[top++] = q;
            }
        }
    }
    return true;
}

static bool choose(Reducer *rd, const uint64_t *s, const int *list, int n, uint64_t *set) {
    if (n < 2 || rd->budget <= 0) return false;
    uint64_t enabled[rd->words];
    memset(enabled, 0, sizeof enabled);
    for (int i = 0; i < n; i++) set_bit(enabled, list[i]);
    for (int i = 0; i < n; i++)
        if (!rd->visible[list[i]] && close_over(rd, s, enabled, list[i], set)) return true;
    return false;
}

Result run_stubborn(const Model *m) {
    const Packed *p = pack_model(m);
    int words = rule_words(m), *list = alloc(m->nrules, sizeof(int));
    Reducer rd = {p, words, alloc(m->nrules, sizeof(int)), BUDGET, conflict_matrix(m),
                  find_enablers(m, words), alloc(m->nrules, sizeof(bool))};
    /* An overflow shows in the verdict, so a rule that risks one is visible. */
    for (int r = 0; r < m->nrules; r++)
        rd.visible[r] = p->dom.rule_overflows[r] || changes_property(m, &m->rules[r]);
    Store st = store_new(p->words);
    uint64_t s[p->words], t[p->words], set[words];
    bool fresh, overflow = false;
    store_add(&st, p->initial, 0, 0, &fresh);
    for (int id = 0; id < st.count; id++) {
        store_get(&st, id, s);
        if (is_bad(p, s)) return violation_at(&st, id);
        int n = 0, before = st.count;
        EACH_ENABLED(r, p, s) list[n++] = r;
        bool reduced = choose(&rd, s, list, n, set);
        for (int i = 0; reduced && i < n; i++)
            if (bit(set, list[i]) && fire(p, s, list[i], t)) store_add(&st, t, id, list[i], &fresh);
        /* Without a new state, the postponed rules could be postponed forever. */
        if (reduced && (st.count > before || BUG(no_cycle_proviso))) continue;
        for (int i = 0; i < n; i++) {
            if (reduced && bit(set, list[i])) continue;
            if (!fire(p, s, list[i], t)) overflow = true;
            else if (memcmp(s, t, sizeof s)) store_add(&st, t, id, list[i], &fresh);
        }
    }
    return no_violation(overflow);
}
