/* Depth-first search with stubborn sets. A state is fully expanded if its set has
   an enabled visible rule or leads back to the stack. */
#include "engine.h"

enum { MAX_SEEDS = 2 };

typedef struct {
    Space sp;
    Store st;
    int set_words;
    Word *conflicts, *writers; /* rule sets, by rule and by field */
    Word **enablers;           /* rule sets, by rule and then by test */
    Word *chosen, *enabled_set, *next;
    bool *visible, overflow;
    Ints enabled, work, on_stack;
    Ints states, marks, pending; /* a stack entry owns the pending rules above its mark */
} Search;

static bool member(const Word *set, int r) { return set[r / 64] >> r % 64 & 1; }
static void insert(Word *set, int r) { set[r / 64] |= (Word)1 << r % 64; }
static Word *nth(const Search *x, Word *sets, int i) { return sets + (size_t)i * x->set_words; }
static Word *new_sets(const Search *x, int n) { return zalloc((size_t)n * x->set_words, sizeof(Word)); }

static void unite(const Search *x, Word *to, const Word *from)
{
    for (int w = 0; w < x->set_words; w++) to[w] |= from[w];
}

static bool is_visible(const Model *m, const Update *u)
{
    for (const Test *t = m->property; t < m->property + m->nproperty; t++) {
        if (t->field != u->field) continue;
        if (BUG(visible_only_towards_bad) && !u->adds) return (u->value == t->value) != m->require;
        return true;
    }
    return false;
}

static void analyse(Search *x, const Model *m)
{
    Word *readers = new_sets(x, m->nfields);
    Ints *writes = zalloc(m->nfields, sizeof(Ints)); /* pairs: rule, index of its update */
    x->writers = new_sets(x, m->nfields);
    x->conflicts = new_sets(x, m->nrules);
    x->enablers = zalloc(m->nrules, sizeof(Word *));
    x->visible = zalloc(m->nrules, sizeof(bool));
    for (int n = 0; n < m->nrules; n++) {
        const Rule *r = &m->rules[n];
        for (int i = 0; i < r->ntests; i++) insert(nth(x, readers, r->tests[i].field), n);
        for (int i = 0; i < r->nupdates; i++) {
            int f = r->updates[i].field;
            insert(nth(x, x->writers, f), n);
            push(&writes[f], n);
            push(&writes[f], i);
            x->visible[n] |= is_visible(m, &r->updates[i]);
        }
    }
    for (int n = 0; n < m->nrules; n++) {
        const Rule *r = &m->rules[n];
        Word *conflicts = nth(x, x->conflicts, n);
        for (int i = 0; i < r->nupdates; i++) {
            if (!BUG(conflicts_omit_readers)) unite(x, conflicts, nth(x, readers, r->updates[i].field));
            if (!BUG(write_write_conflict_missed)) unite(x, conflicts, nth(x, x->writers, r->updates[i].field));
        }
        x->enablers[n] = new_sets(x, r->ntests);
        for (int i = 0; i < r->ntests; i++) {
            const Test *t = &r->tests[i];
            const Ints *w = &writes[t->field];
            unite(x, conflicts, nth(x, x->writers, t->field));
            for (int k = 0; k < w->n; k += 2) {
                const Update *u = &m->rules[w->at[k]].updates[w->at[k + 1]];
                if (u->adds ? is_int(t->value) && !BUG(enablers_omit_increments) : u->value == t->value)
                    insert(nth(x, x->enablers[n], i), w->at[k]);
            }
        }
    }
}

/* Rules of which one must fire before this disabled rule can. */
static const Word *necessary_enablers(Search *x, int rule, const Word *s)
{
    const Rule *r = &x->sp.model->rules[rule];
    for (int i = 0; i < r->ntests; i++)
        if (get_code(&x->sp, s, r->tests[i].field) != code_of(&x->sp, r->tests[i].field, r->tests[i].value))
            return nth(x, x->enablers[rule], i);
    return nth(x, x->writers, blocking_counter(&x->sp, rule, s));
}

/* Builds the seed's set in `chosen`; false as soon as it cannot reduce. */
static bool close_over(Search *x, int seed, const Word *s)
{
    int enabled = 1;
    memset(x->chosen, 0, x->set_words * sizeof(Word));
    insert(x->chosen, seed);
    x->work.n = 0;
    push(&x->work, seed);
    for (int head = 0; head < x->work.n; head++) {
        int r = x->work.at[head];
        const Word *more = member(x->enabled_set, r) ? nth(x, x->conflicts, r) : necessary_enablers(x, r, s);
        for (int w = 0; w < x->set_words; w++) {
            Word fresh = more[w] & ~x->chosen[w];
            x->chosen[w] |= fresh;
            for (int q = 64 * w; fresh; fresh >>= 1, q++) {
                if (!(fresh & 1)) continue;
                if (member(x->enabled_set, q) && (x->visible[q] || ++enabled == x->enabled.n)) return false;
                push(&x->work, q);
            }
        }
    }
    return true;
}

static bool leads_to_stack(Search *x, int rule, const Word *s)
{
    apply(&x->sp, rule, s, x->next);
    int id = store_find(&x->st, x->next);
    return id >= 0 && x->on_stack.at[id];
}

static bool closes_cycle(Search *x, const Word *s)
{
    for (int i = 0; i < x->enabled.n; i++)
        if (member(x->chosen, x->enabled.at[i]) && leads_to_stack(x, x->enabled.at[i], s)) return true;
    return false;
}

static bool choose_subset(Search *x, const Word *s)
{
    if (x->enabled.n < 2) return false;
    for (int i = 0, tried = 0; i < x->enabled.n && tried < MAX_SEEDS; i++) {
        if (x->visible[x->enabled.at[i]]) continue;
        tried++;
        if (leads_to_stack(x, x->enabled.at[i], s)) continue; /* cheaper than the closure */
        if (close_over(x, x->enabled.at[i], s) && !closes_cycle(x, s)) return true;
    }
    return false;
}

static void enter(Search *x, int id)
{
    const Word *s = store_state(&x->st, id);
    x->enabled.n = 0;
    memset(x->enabled_set, 0, x->set_words * sizeof(Word));
    for (int r = 0, n = x->sp.model->nrules; r < n; r++) {
        if (!guard_holds(&x->sp, r, s)) continue;
        if (blocking_counter(&x->sp, r, s) >= 0) {
            x->overflow = true;
            continue;
        }
        push(&x->enabled, r);
        insert(x->enabled_set, r);
    }
    push(&x->on_stack, !BUG(proviso_misses_self_loop));
    bool reduced = choose_subset(x, s);
    x->on_stack.at[id] = true;
    push(&x->states, id);
    push(&x->marks, x->pending.n);
    for (int i = x->enabled.n - 1; i >= 0; i--)
        if (!reduced || member(x->chosen, x->enabled.at[i])) push(&x->pending, x->enabled.at[i]);
}

Result run_stubborn(const Model *m)
{
    Search x = {.sp = space_build(m), .set_words = m->nrules / 64 + 1};
    x.st = store_new(&x.sp);
    x.next = new_state(&x.sp);
    x.chosen = new_sets(&x, 1);
    x.enabled_set = new_sets(&x, 1);
    if (is_bad(&x.sp, x.sp.initial)) return violation((Ints){0});
    analyse(&x, m);
    enter(&x, 0);
    while (x.states.n) {
        int id, here = x.states.at[x.states.n - 1];
        if (x.pending.n == x.marks.at[x.marks.n - 1]) {
            x.on_stack.at[here] = false;
            x.states.n--;
            x.marks.n--;
            continue;
        }
        int r = x.pending.at[--x.pending.n];
        apply(&x.sp, r, store_state(&x.st, here), x.next);
        if (!store_add(&x.st, x.next, here, r, &id)) continue;
        if (is_bad(&x.sp, x.next)) return violation(store_path(&x.st, id));
        enter(&x, id);
    }
    return no_violation(x.overflow);
}
