/* Depth-first search with sleep sets. Each cached state remembers the rules not
   yet tried from it, so that a later visit can make up for them. */
#include "engine.h"

typedef struct { Word *words; size_t cap; } Sets;

typedef struct {
    Space sp;
    int set_words;
    Sets independent;     /* by rule */
    Sets untried;         /* by state */
    Sets inherited, done; /* by stack depth */
    Ints states, marks, pending;
    bool overflow;
} Search;

static Word bit(int r) { return (Word)1 << (r & (BUG(sleep_bit_32_bit_shift) ? 31 : 63)); }
static bool member(const Word *set, int r) { return set[r / 64] & bit(r); }
static void insert(Word *set, int r) { set[r / 64] |= bit(r); }

static Word *nth(const Search *x, Sets *sets, size_t i)
{
    if (i >= sets->cap) {
        sets->cap = 2 * i + 16;
        sets->words = resize(sets->words, sets->cap * x->set_words, sizeof(Word));
    }
    return sets->words + i * x->set_words;
}

enum { TESTED = 1, ASSIGNED = 2, ADDED = 4 };

/* `use` says what the other rule does to each field. */
static bool conflicts(const Rule *r, const char *use)
{
    for (int i = 0; i < r->ntests; i++)
        if (use[r->tests[i].field] & (ASSIGNED | ADDED)) return true;
    for (const Update *u = r->updates; u < r->updates + r->nupdates; u++) {
        if (BUG(increment_commutes_with_assignment) && u->adds && !(use[u->field] & TESTED)) continue;
        if (use[u->field]) return true;
    }
    return false;
}

static void find_independent(Search *x, const Model *m)
{
    char *use = zalloc(m->nfields, 1);
    for (int a = 0; a < m->nrules; a++) {
        const Rule *r = &m->rules[a];
        Word *set = memset(nth(x, &x->independent, a), 0, x->set_words * sizeof(Word));
        memset(use, 0, m->nfields);
        for (int i = 0; i < r->ntests; i++) use[r->tests[i].field] |= TESTED;
        for (int i = 0; i < r->nupdates; i++) use[r->updates[i].field] |= r->updates[i].adds ? ADDED : ASSIGNED;
        for (int b = 0; b < m->nrules; b++)
            if (a != b && !conflicts(&m->rules[b], use)) insert(set, b);
    }
}

static void visit(Search *x, int id, const Word *s, bool first, const Word *asleep)
{
    Word *untried = nth(x, &x->untried, id), woken = 0;
    size_t bytes = x->set_words * sizeof(Word);
    if (first) memset(untried, 0xff, bytes);
    else if (BUG(revisit_does_not_wake)) return;
    for (int w = 0; w < x->set_words; w++) woken |= untried[w] & ~asleep[w];
    if (!woken) return;

    push(&x->marks, x->pending.n);
    for (int r = x->sp.model->nrules - 1; r >= 0; r--)
        if (guard_holds(&x->sp, r, s) && member(untried, r) && !member(asleep, r)) push(&x->pending, r);
    for (int w = 0; w < x->set_words; w++) untried[w] &= asleep[w];
    memcpy(nth(x, &x->inherited, x->states.n), untried, bytes);
    memset(nth(x, &x->done, x->states.n), 0, bytes);
    push(&x->states, id);
}

Result run_sleep(const Model *m)
{
    Search x = {.sp = space_build(m), .set_words = m->nrules / 64 + 1};
    Store st = store_new(&x.sp);
    Word *next = new_state(&x.sp), *asleep = zalloc(x.set_words, sizeof(Word));
    if (is_bad(&x.sp, x.sp.initial)) return violation((Ints){0});
    find_independent(&x, m);
    visit(&x, 0, x.sp.initial, true, asleep);
    while (x.states.n) {
        int id, top = x.states.n - 1, here = x.states.at[top];
        if (x.pending.n == x.marks.at[top]) {
            x.states.n--;
            x.marks.n--;
            continue;
        }
        int r = x.pending.at[--x.pending.n];
        if (apply(&x.sp, r, store_state(&st, here), next) == OUT_OF_RANGE) {
            x.overflow = true;
            continue;
        }
        Word *inherited = nth(&x, &x.inherited, top), *done = nth(&x, &x.done, top);
        const Word *independent = nth(&x, &x.independent, r);
        for (int w = 0; w < x.set_words; w++) {
            asleep[w] = (inherited[w] | done[w]) & independent[w];
            if (BUG(inherited_sleepers_unfiltered)) asleep[w] |= inherited[w];
        }
        insert(done, r);
        bool first = store_add(&st, next, here, r, &id);
        if (first && is_bad(&x.sp, next)) return violation(store_path(&st, id));
        visit(&x, id, next, first, asleep);
    }
    return no_violation(x.overflow);
}
