/* Cone-of-influence slicing: search only what can affect the property. */
#include "engine.h"

static bool writes_cone(const Rule *r, const bool *cone)
{
    for (int i = 0; i < r->nupdates; i++)
        if (cone[r->updates[i].field]) return true;
    return false;
}

static bool *find_cone(const Model *m)
{
    bool *cone = zalloc(m->nfields, sizeof(bool)), *seen = zalloc(m->nrules, sizeof(bool));
    bool grew;
    for (int i = 0; i < m->nproperty; i++) cone[m->property[i].field] = true;
    do {
        grew = false;
        for (int n = 0; n < m->nrules; n++) {
            const Rule *r = &m->rules[n];
            if (seen[n] || !writes_cone(r, cone)) continue;
            seen[n] = grew = true;
            for (int i = 0; i < r->ntests; i++) cone[r->tests[i].field] = true;
            /* An increment also reads its field: it cannot leave the range. */
            for (int i = 0; i < r->nupdates; i++)
                if (r->updates[i].adds && !BUG(cone_omits_blocking_counter)) cone[r->updates[i].field] = true;
        }
    } while (grew && !BUG(cone_single_pass));
    return cone;
}

Result run_slice(const Model *m)
{
    bool *cone = find_cone(m);
    Model sliced = model_copy(m);
    Ints origin = {0};
    for (int n = 0; n < m->nrules; n++) {
        Rule r = sliced.rules[n];
        int kept = 0;
        for (int i = 0; i < r.nupdates; i++)
            if (cone[r.updates[i].field]) r.updates[kept++] = r.updates[i];
        if (!(r.nupdates = kept)) continue;
        sliced.rules[origin.n] = r;
        push(&origin, n);
    }
    sliced.nrules = origin.n;
    Result result = run_bfs(&sliced);
    if (!BUG(sliced_rule_numbers_in_trace))
        for (int i = 0; i < result.path.n; i++) result.path.at[i] = origin.at[result.path.at[i]];
    return result;
}
