#include "checker.h"

static bool touches(Atoms list, const bool *cone) {
    for (int i = 0; i < list.n; i++)
        if (cone[list.at[i].field]) return true;
    return false;
}

static bool absorb(Atoms list, bool *cone) {
    bool grew = false;
    for (int i = 0; i < list.n; i++) {
        grew |= !cone[list.at[i].field];
        cone[list.at[i].field] = true;
    }
    return grew;
}

static void restrict_to(Atoms *list, const bool *cone) {
    int n = 0;
    for (int i = 0; i < list->n; i++)
        if (cone[list->at[i].field]) list->at[n++] = list->at[i];
    list->n = n;
}

static bool *cone_of(const Model *m) {
    /* A counter that can overflow blocks steps and decides "unknown", so it always matters. */
    bool *cone = BUG(cone_drops_counters) ? alloc(m->nfields, sizeof(bool))
                                          : domains_of(m).field_overflows;
    absorb(m->property, cone);
    bool grew;
    do {
        grew = false;
        for (int r = 0; r < m->nrules; r++)
            if (touches(m->rules[r].set, cone)) grew |= absorb(m->rules[r].when, cone);
    } while (grew && !BUG(cone_single_pass));
    return cone;
}

static int original_rule(const Model *m, const Rule *rule) {
    if (BUG(trace_lifted_by_label) && rule->label)
        for (int r = 0; r < m->nrules; r++)
            if (m->rules[r].label && !strcmp(m->rules[r].label, rule->label)) return r;
    return rule->origin;
}

Result run_slice(const Model *m) {
    const bool *cone = cone_of(m);
    Model *s = model_copy(m);
    s->nrules = 0;
    for (int r = 0; r < m->nrules; r++) {
        Rule rule = s->rules[r];
        restrict_to(&rule.when, cone);
        restrict_to(&rule.set, cone);
        rule.origin = original_rule(m, &rule);
        if (rule.set.n) s->rules[s->nrules++] = rule;
    }
    Result res = run_bfs(s);
    for (int i = 0; i < res.steps; i++) res.rule[i] = s->rules[res.rule[i]].origin;
    return res;
}
