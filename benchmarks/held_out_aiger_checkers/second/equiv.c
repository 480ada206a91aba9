/* Equivalent latches: assume that latches which start alike stay alike, and split
 * classes until their next-state functions hash to the same literal. */
#include "bugs.h"
#include "preprocess.h"

enum { WORK_LIMIT = 4000000 }; /* variables rebuilt before the pass is abandoned */

typedef struct {
    int var;       /* a latch, or 0 for the constant */
    Lit phase;     /* the sign of its reset */
    int group;     /* class label */
    Lit signature; /* next state in phase, under the current classes */
} Member;

static int compare_members(const void *p, const void *q) {
    const Member *a = p, *b = q;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->signature != b->signature) return a->signature < b->signature ? -1 : 1;
    return a->var - b->var;
}

/* Splits by signature, maps each member to its class's first, and counts the classes. */
static int split(Member *member, int count, Lit *subst) {
    qsort(member, count, sizeof *member, compare_members);
    int classes = 0;
    Member first = {0};
    for (Member *m = member; m < member + count; m++) {
        if (!classes || m->group != first.group || m->signature != first.signature) {
            first = *m;
            classes++;
        }
        m->group = first.var;
        subst[m->var] = LIT(first.var) ^ first.phase ^ m->phase;
    }
    return classes;
}

static int constant_class_size(const Member *member, int count) {
    int size = 0;
    for (int i = 0; i < count; i++) size += member[i].group == 0;
    return size;
}

/* Returns false if the work ran out before the classes were stable. */
static bool refine(const Aig *g, Member *member, int count, Lit *subst) {
    int classes = split(member, count, subst);
    for (long work = 0; work < WORK_LIMIT; work += var_count(g)) {
        Aig *merged = rebuild(g, subst);
        for (Member *m = member; m < member + count; m++)
            if (m->var) m->signature = merged->next[latch_index(g, m->var)] ^ m->phase;
        aig_free(merged);
        int before = classes, constants = constant_class_size(member, count);
        classes = split(member, count, subst);
        if (classes == before) return true;
        if (BUG(EQUIV_EARLY) && constants == constant_class_size(member, count)) return true;
    }
    return false;
}

void find_equivalent_latches(const Aig *g, Lit *subst) {
    Member *member = NEW(Member, g->latches + 1);
    int count = 1;
    for (int i = 0; i < g->latches; i++) {
        int v = latch_var(g, i);
        if (!is_uninit(g, i)) member[count++] = (Member){v, SIGN(g->reset[i]), VAR(g->reset[i]), 0};
        else if (BUG(EQUIV_UNINIT)) member[count++] = (Member){v, 0, -1, 0};
    }
    bool stable = refine(g, member, count, subst);
    for (Member *m = member; m < member + count; m++) {
        if (!stable) subst[m->var] = LIT(m->var);
        else if (BUG(EQUIV_PHASE) && m->group != m->var) subst[m->var] = LIT(m->group) ^ m->phase;
    }
    free(member);
}
