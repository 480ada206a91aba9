#include "checker.h"

int domain_code(const Domain *d, int value) {
    if (is_int(value)) return in_range(value) ? d->int_code[value + LIMIT] - 1 : -1;
    for (int i = 0; i < d->n; i++)
        if (d->value[i] == value) return i;
    return -1;
}

static bool include(Domain *d, int value) {
    if (domain_code(d, value) >= 0) return false;
    d->value = resize(d->value, d->n + 1, sizeof(int));
    d->value[d->n++] = value;
    if (is_int(value)) d->int_code[value + LIMIT] = d->n;
    return true;
}

static bool may_hold(const Domains *ds, Atoms when) {
    for (int i = 0; i < when.n; i++)
        if (domain_code(&ds->field[when.at[i].field], when.at[i].value) < 0) return false;
    return true;
}

/* `done` counts the values this update has seen, so each is stepped only once. */
static bool widen(Domains *ds, const Rule *rule, int r, Atom u, int *done) {
    Domain *d = &ds->field[u.field];
    if (*done == d->n) return false;
    const Atom *pinned = atom_on(rule->when, u.field);
    bool grew = !u.add && include(d, u.value);
    for (; *done < d->n; ++*done) {
        int v = d->value[*done];
        if (!u.add || !is_int(v) || (pinned && pinned->value != v)) continue;
        v += u.value;
        if (in_range(v)) grew |= include(d, v);
        else {
            ds->rule_overflows[r] = ds->field_overflows[u.field] = true;
            if (BUG(overflow_saturates)) grew |= include(d, v < 0 ? -LIMIT : LIMIT);
        }
    }
    return grew;
}

Domains domains_of(const Model *m) {
    Domains ds = {alloc(m->nfields, sizeof(Domain)), alloc(m->nrules, sizeof(bool)),
                  alloc(m->nrules, sizeof(bool)), alloc(m->nfields, sizeof(bool))};
    int **done = alloc(m->nrules, sizeof *done);
    for (int f = 0; f < m->nfields; f++) include(&ds.field[f], m->initial[f]);
    for (bool grew = true; grew;) {
        grew = false;
        for (int r = 0; r < m->nrules; r++) {
            const Rule *rule = &m->rules[r];
            if (!ds.live[r]) {
                if (!may_hold(&ds, rule->when)) continue;
                ds.live[r] = true;
                done[r] = alloc(rule->set.n, sizeof(int));
            }
            for (int i = 0; i < rule->set.n; i++)
                grew |= widen(&ds, rule, r, rule->set.at[i], &done[r][i]);
        }
    }
    for (int r = 0; r < m->nrules; r++) free(done[r]);
    free(done);
    return ds;
}
