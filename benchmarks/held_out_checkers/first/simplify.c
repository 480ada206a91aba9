#include "checker.h"

static int by_field(const void *a, const void *b) {
    return ((const Atom *)a)->field - ((const Atom *)b)->field;
}

static void assume_written_values(Model *m) {
    for (int f = 0; f < m->nfields; f++) {
        const Atom *only = NULL;
        bool uniform = true;
        for (int r = 0; r < m->nrules; r++) {
            const Atom *u = atom_on(m->rules[r].set, f);
            if (!u) continue;
            if (u->add || (only && only->value != u->value)) uniform = false;
            only = u;
        }
        if (only && uniform) m->initial[f] = only->value;
    }
}

/* Drops tests that always hold; false if one never does. */
static bool fold_tests(Atoms *tests, const Domains *ds) {
    int n = 0;
    for (int i = 0; i < tests->n; i++) {
        const Domain *d = &ds->field[tests->at[i].field];
        if (domain_code(d, tests->at[i].value) < 0) return false;
        if (d->n > 1) tests->at[n++] = tests->at[i];
    }
    tests->n = n;
    return true;
}

static void drop_idle_updates(Rule *rule, const Domains *ds) {
    int n = 0;
    for (int i = 0; i < rule->set.n; i++) {
        Atom u = rule->set.at[i];
        const Atom *test = atom_on(rule->when, u.field);
        bool idle = u.add ? !u.value || (test && !is_int(test->value))
                          : ds->field[u.field].n == 1 || (test && test->value == u.value);
        if (!idle) rule->set.at[n++] = u;
    }
    rule->set.n = n;
}

/* Both lists are sorted by field. */
static bool subset(Atoms a, Atoms b) {
    for (int i = 0, j = 0; i < a.n; i++) {
        while (j < b.n && b.at[j].field < a.at[i].field) j++;
        if (j == b.n || b.at[j].field != a.at[i].field || b.at[j].value != a.at[i].value) return false;
        if (b.at[j].add != a.at[i].add && !BUG(duplicate_ignores_operator)) return false;
    }
    return true;
}

static bool covers(const Rule *a, const Rule *b) {
    if (a->set.n != b->set.n || !subset(a->set, b->set)) return false;
    return BUG(weaker_guard_removed) ? subset(b->when, a->when) : subset(a->when, b->when);
}

Result run_simplify(const Model *m) {
    Model *s = model_copy(m);
    if (BUG(constant_ignores_initial)) assume_written_values(s);
    Domains ds = domains_of(s);
    if (!fold_tests(&s->property, &ds)) {
        /* An empty forbid is always bad and an empty require never is. */
        s->forbid = !s->forbid && !BUG(false_require_folded_as_forbid);
        s->property.n = 0;
    }
    bool *kept = alloc(m->nrules, sizeof(bool));
    for (int r = 0; r < m->nrules; r++) {
        Rule *rule = &s->rules[r];
        if (!fold_tests(&rule->when, &ds)) continue;
        drop_idle_updates(rule, &ds);
        qsort(rule->when.at, rule->when.n, sizeof(Atom), by_field);
        qsort(rule->set.at, rule->set.n, sizeof(Atom), by_field);
        kept[r] = rule->set.n > 0;
    }
    for (int r = m->nrules - 1; r >= 0; r--)
        for (int q = 0; q < m->nrules && kept[r]; q++)
            if (q != r && kept[q] && covers(&s->rules[q], &s->rules[r])) kept[r] = false;
    s->nrules = 0;
    for (int r = 0; r < m->nrules; r++)
        if (kept[r]) s->rules[s->nrules++] = s->rules[r];
    Result res = run_bfs(s);
    for (int i = 0; i < res.steps; i++) res.rule[i] = s->rules[res.rule[i]].origin;
    return res;
}
