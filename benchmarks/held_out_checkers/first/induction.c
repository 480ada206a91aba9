/* k-induction over cubes (partial states): if walking back from the bad states yields nothing
   new after k steps, a violation can only lie within k - 1 steps of the initial state. */
#include "checker.h"
#include <limits.h>

enum { ANY = INT_MIN, MAX_K = 32, MAX_CUBES = 512, BUDGET = 50000000 };

typedef struct {
    const Model *m;
    const Domains *dom;
    int count, *work;
    long budget;
    Atoms cube[MAX_CUBES];
} Proof;

static void load(Proof *pr, Atoms cube) {
    for (int f = 0; f < pr->m->nfields; f++) pr->work[f] = ANY;
    for (int i = 0; i < cube.n; i++) pr->work[cube.at[i].field] = cube.at[i].value;
    pr->budget -= pr->m->nfields;
}

static void keep(Proof *pr) {
    int size = 0;
    for (int f = 0; f < pr->m->nfields; f++) {
        if (pr->work[f] == ANY) continue;
        if (domain_code(&pr->dom->field[f], pr->work[f]) < 0) return;
        size++;
    }
    for (int c = 0; c < pr->count; c++) {
        Atoms old = pr->cube[c];
        int shared = 0;
        for (int i = 0; i < old.n; i++) shared += pr->work[old.at[i].field] == old.at[i].value;
        pr->budget -= old.n + 1;
        if (shared == old.n || (BUG(subsumption_reversed) && shared == size)) return;
    }
    if (pr->count == MAX_CUBES) {
        pr->budget = 0;
        return;
    }
    Atoms cube = {0, alloc(size, sizeof(Atom))};
    for (int f = 0; f < pr->m->nfields; f++)
        if (pr->work[f] != ANY) cube.at[cube.n++] = (Atom){f, pr->work[f], false};
    pr->cube[pr->count++] = cube;
}

static bool constrain(Proof *pr, Atoms tests) {
    for (int i = 0; i < tests.n; i++) {
        int *v = &pr->work[tests.at[i].field];
        if (*v != ANY && *v != tests.at[i].value) return false;
        *v = tests.at[i].value;
    }
    return true;
}

static void seed_property(Proof *pr) {
    Atoms clauses = pr->m->property;
    if (pr->m->forbid) {
        load(pr, clauses);
        keep(pr);
        return;
    }
    for (int i = 0; i < clauses.n; i++) {
        Atom a = clauses.at[i];
        const Domain *d = &pr->dom->field[a.field];
        for (int c = 0; c < d->n && pr->budget > 0; c++) {
            if (d->value[c] == a.value) continue;
            load(pr, (Atoms){1, &(Atom){a.field, d->value[c], false}});
            keep(pr);
        }
    }
}

/* "Safe" also claims that no step overflows, so those states are targets too. */
static void seed_overflows(Proof *pr, const Rule *rule) {
    for (int i = 0; i < rule->set.n; i++) {
        Atom u = rule->set.at[i];
        const Domain *d = &pr->dom->field[u.field];
        for (int c = 0; u.add && c < d->n && pr->budget > 0; c++) {
            if (!is_int(d->value[c]) || in_range(d->value[c] + u.value)) continue;
            load(pr, (Atoms){1, &(Atom){u.field, d->value[c], false}});
            if (constrain(pr, rule->when)) keep(pr);
        }
    }
}

static void preimage(Proof *pr, Atoms cube, const Rule *rule) {
    load(pr, cube);
    for (int i = 0; i < rule->set.n; i++) {
        Atom u = rule->set.at[i];
        int *v = &pr->work[u.field];
        if (*v == ANY) continue;
        if (!u.add) {
            if (*v != u.value) return;
            *v = ANY;
        } else if (is_int(*v)) *v -= u.value;
        else if (BUG(preimage_forgets_non_integers)) return;
    }
    if (constrain(pr, rule->when)) keep(pr);
}

/* The k at which the step closes, or -1 on giving up. */
static int induction_depth(const Packed *p) {
    const Model *m = p->model;
    Proof pr = {.m = m, .dom = &p->dom, .work = alloc(m->nfields, sizeof(int)), .budget = BUDGET};
    seed_property(&pr);
    for (int r = 0; r < m->nrules; r++)
        if (p->dom.rule_overflows[r] && !BUG(proof_ignores_range)) seed_overflows(&pr, &m->rules[r]);
    for (int k = 0, c = 0; k <= MAX_K && pr.budget > 0; k++) {
        if (c == pr.count) return k;
        for (int end = pr.count; c < end; c++)
            for (int r = 0; r < m->nrules && pr.budget > 0; r++)
                if (p->dom.live[r]) preimage(&pr, pr.cube[c], &m->rules[r]);
    }
    return -1;
}

Result run_induction(const Model *m) {
    const Packed *p = pack_model(m);
    int k = induction_depth(p);
    if (k >= 0) {
        int depth = BUG(base_case_one_short) && k > 1 ? k - 2 : k - 1;
        Result base = search_to_depth(p, depth);
        if (base.verdict != UNKNOWN) return base;
    }
    return search_to_depth(p, INT_MAX);
}
