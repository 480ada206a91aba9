/* Removes dead rules, tests of constants, no-op updates and duplicate rules. */
#include "engine.h"

/* An over-estimate of the values each field can take and the rules that can fire. */
typedef struct {
    const Model *m;
    bool *possible, *live, changed;
    int *counts;
} Facts;

static bool may_hold(const Facts *x, int field, int value)
{
    return x->possible[(size_t)field * x->m->nvalues + value];
}

static void allow(Facts *x, int field, int value)
{
    if (may_hold(x, field, value)) return;
    x->possible[(size_t)field * x->m->nvalues + value] = x->changed = true;
    x->counts[field]++;
}

static bool satisfiable(const Facts *x, const Test *tests, int n)
{
    for (int i = 0; i < n; i++)
        if (!may_hold(x, tests[i].field, tests[i].value)) return false;
    return true;
}

static void allow_sums(Facts *x, const Rule *r, const Update *u)
{
    int pinned = guard_value(r, u->field);
    for (int i = 0; i < INT_COUNT; i++) {
        /* Sweeping the way the counter moves covers repeated steps at once. */
        int v = u->value > 0 ? i : INT_COUNT - 1 - i;
        if ((pinned < 0 || pinned == v) && may_hold(x, u->field, v) && is_int(v + u->value))
            allow(x, u->field, v + u->value);
    }
}

static Facts analyse(const Model *m)
{
    Facts x = {.m = m};
    x.possible = zalloc((size_t)m->nfields * m->nvalues, sizeof(bool));
    x.live = zalloc(m->nrules, sizeof(bool));
    x.counts = zalloc(m->nfields, sizeof(int));
    for (int f = 0; f < m->nfields; f++) allow(&x, f, m->initial[f]);
    do {
        x.changed = false;
        for (int n = 0; n < m->nrules; n++) {
            const Rule *r = &m->rules[n];
            if (x.live[n] && BUG(live_rule_not_revisited)) continue;
            if (!x.live[n] && !satisfiable(&x, r->tests, r->ntests)) continue;
            x.live[n] = true;
            for (const Update *u = r->updates; u < r->updates + r->nupdates; u++) {
                if (u->adds) allow_sums(&x, r, u);
                else allow(&x, u->field, u->value);
            }
        }
    } while (x.changed);
    return x;
}

/* The tests must be satisfiable, so those on constant fields are always true. */
static int drop_constant_tests(const Facts *x, Test *tests, int n)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (x->counts[tests[i].field] > 1) tests[kept++] = tests[i];
    return kept;
}

static bool is_noop(const Facts *x, const Rule *r, const Update *u)
{
    if (u->adds) return u->value == 0;
    int known = guard_value(r, u->field);
    if (known < 0 && (x->counts[u->field] == 1 || BUG(reset_to_initial_is_noop)))
        known = x->m->initial[u->field];
    return known == u->value;
}

static bool duplicates(const Rule *r, const Rule *earlier)
{
    if (r->ntests != earlier->ntests || r->nupdates < earlier->nupdates) return false;
    if (r->nupdates > earlier->nupdates && !BUG(duplicate_by_update_prefix)) return false;
    for (int i = 0; i < earlier->nupdates; i++) {
        const Update *a = &r->updates[i], *b = &earlier->updates[i];
        if (a->field != b->field || a->adds != b->adds || a->value != b->value) return false;
    }
    return !memcmp(r->tests, earlier->tests, r->ntests * sizeof(Test));
}

Result run_simplify(const Model *m)
{
    Facts x = analyse(m);
    if (!satisfiable(&x, m->property, m->nproperty))
        return m->require && !BUG(require_folded_like_forbid) ? violation((Ints){0}) : no_violation(false);

    Model simple = model_copy(m);
    Ints origin = {0};
    simple.nproperty = drop_constant_tests(&x, simple.property, simple.nproperty);
    for (int n = 0; n < m->nrules; n++) {
        if (!x.live[n]) continue;
        Rule r = simple.rules[n];
        int kept = 0;
        for (int i = 0; i < r.nupdates; i++)
            if (!is_noop(&x, &r, &r.updates[i])) r.updates[kept++] = r.updates[i];
        r.nupdates = kept;
        r.ntests = drop_constant_tests(&x, r.tests, r.ntests);
        bool useless = !kept;
        for (int i = 0; i < origin.n && !useless; i++) useless = duplicates(&r, &simple.rules[i]);
        if (useless) continue;
        simple.rules[origin.n] = r;
        push(&origin, n);
    }
    simple.nrules = origin.n;
    Result result = run_bfs(&simple);
    for (int i = 0; i < result.path.n; i++) result.path.at[i] = origin.at[result.path.at[i]];
    return result;
}
