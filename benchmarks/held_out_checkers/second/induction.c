/* k-induction over cubes (partial states). Working back from the bad states, if
   step k finds nothing new then a shortest counterexample has fewer than k steps,
   and a bounded base case decides the task. Otherwise a full search does. */
#include "engine.h"

enum { ANY = -1, MAX_K = 32, MAX_CUBES = 512, WORK_LIMIT = 100000000 };

typedef struct {
    const Model *m;
    bool *domain, gave_up, inexact;
    int *cubes, n;
    long long work;
} Proof;

static int *cube_at(const Proof *p, int i) { return p->cubes + (size_t)i * p->m->nfields; }

static bool covers(Proof *p, const int *general, const int *specific)
{
    for (int f = 0; f < p->m->nfields; f++, p->work++)
        if (general[f] != ANY && general[f] != specific[f]) return false;
    return true;
}

static void add_cube(Proof *p, const int *cube)
{
    const Model *m = p->m;
    if (p->work > WORK_LIMIT) p->gave_up = true;
    if (p->gave_up) return;
    for (int f = 0; f < m->nfields; f++)
        if (cube[f] != ANY && !p->domain[(size_t)f * m->nvalues + cube[f]]) return;
    for (int i = 0; i < p->n; i++)
        if (BUG(cube_subsumption_reversed) ? covers(p, cube, cube_at(p, i)) : covers(p, cube_at(p, i), cube))
            return;
    if (p->n == MAX_CUBES) p->gave_up = true;
    else memcpy(cube_at(p, p->n++), cube, m->nfields * sizeof(int));
}

static void add_bad_cubes(Proof *p, int *cube)
{
    const Model *m = p->m;
    for (int f = 0; f < m->nfields; f++) cube[f] = ANY;
    for (const Test *t = m->property; t < m->property + m->nproperty; t++) {
        if (!m->require) {
            cube[t->field] = t->value;
            continue;
        }
        for (int v = 0; v < m->nvalues; v++) {
            if (v == t->value || !p->domain[(size_t)t->field * m->nvalues + v]) continue;
            cube[t->field] = v;
            add_cube(p, cube);
        }
        cube[t->field] = ANY;
    }
    if (!m->require) add_cube(p, cube);
}

/* Ignores the range of counters that the cube leaves open, which only adds states. */
static bool preimage(Proof *p, const Rule *r, const int *after, int *before)
{
    bool writes_cube = false;
    for (int i = 0; i < r->nupdates; i++) writes_cube |= after[r->updates[i].field] != ANY;
    if (!writes_cube) return false;

    memcpy(before, after, p->m->nfields * sizeof(int));
    for (const Update *u = r->updates; u < r->updates + r->nupdates; u++) {
        int v = after[u->field];
        if (!u->adds) {
            if (v != ANY && v != u->value) return false;
            before[u->field] = ANY;
        } else if (is_int(v)) {
            if (BUG(preimage_guard_before_update) && guard_value(r, u->field) >= 0) continue;
            if (!is_int(v - u->value)) return false;
            before[u->field] = v - u->value;
        }
    }
    for (const Test *t = r->tests; t < r->tests + r->ntests; t++) {
        if (before[t->field] != ANY && before[t->field] != t->value) return false;
        before[t->field] = t->value;
    }
    for (const Update *u = r->updates; u < r->updates + r->nupdates; u++) {
        int v = before[u->field];
        if (!u->adds) continue;
        if (is_int(v) && !is_int(v + u->value) && after[u->field] == ANY) return false;
        if (v == ANY && u->value) p->inexact = true;
    }
    return true;
}

static bool covers_initial(Proof *p)
{
    for (int i = 0; i < p->n; i++)
        if (covers(p, cube_at(p, i), p->m->initial)) return true;
    return false;
}

Result run_induction(const Model *m)
{
    Proof p = {.m = m, .domain = model_domains(m)};
    int *cube = zalloc(m->nfields, sizeof(int));
    p.cubes = zalloc((size_t)MAX_CUBES * m->nfields, sizeof(int));
    add_bad_cubes(&p, cube);
    for (int k = 1, head = 0; k <= MAX_K && !p.gave_up; k++) {
        for (int end = p.n; head < end && !p.gave_up; head++)
            for (int r = 0; r < m->nrules; r++)
                if (preimage(&p, &m->rules[r], cube_at(&p, head), cube)) add_cube(&p, cube);
        if (head < p.n || p.gave_up) continue;
        /* Inexact cubes still exclude states, but no longer bound the distance. */
        if (p.inexact && covers_initial(&p)) break;
        return bfs_to_depth(m, BUG(base_case_one_short) ? k - 2 : k - 1);
    }
    return run_bfs(m);
}
