#include "checker.h"

/* Per state: the rules asleep in it and the rules already fired from it. */
typedef struct {
    int words, room, top, *stack;
    bool *waiting;
    uint64_t *asleep, *fired;
} Agenda;

static void schedule(Agenda *a, int id) {
    if (!a->waiting[id]) a->stack[a->top++] = id;
    a->waiting[id] = true;
}

static void first_visit(Agenda *a, int id, const uint64_t *sleep) {
    if (id == a->room) {
        a->room = a->room ? 2 * a->room : 64;
        a->stack = resize(a->stack, a->room, sizeof(int));
        a->waiting = resize(a->waiting, a->room, sizeof(bool));
        a->asleep = resize(a->asleep, (size_t)a->room * a->words, sizeof *sleep);
        a->fired = resize(a->fired, (size_t)a->room * a->words, sizeof *sleep);
    }
    memcpy(a->asleep + (size_t)id * a->words, sleep, a->words * sizeof *sleep);
    memset(a->fired + (size_t)id * a->words, 0, a->words * sizeof *sleep);
    a->waiting[id] = false;
    schedule(a, id);
}

/* A rule may stay asleep only if it sleeps on every path to the state. */
static void revisit(Agenda *a, int id, const uint64_t *sleep) {
    uint64_t *stored = a->asleep + (size_t)id * a->words, woken = 0;
    for (int w = 0; w < a->words; w++) {
        woken |= stored[w] & ~sleep[w];
        stored[w] &= sleep[w];
    }
    if (woken) schedule(a, id);
}

static bool sleeps(const uint64_t *sleep, int words, int r) {
    if (!BUG(sleep_mask_wraps)) return bit(sleep, r);
    uint64_t mask = 0;
    for (int w = 0; w < words; w++) mask |= sleep[w];
    return mask >> (r & 63) & 1;
}

Result run_sleep(const Model *m) {
    const Packed *p = pack_model(m);
    const uint64_t *conflicts = conflict_matrix(m);
    int words = rule_words(m);
    Agenda a = {.words = words};
    Store st = store_new(p->words);
    uint64_t s[p->words], t[p->words], sleep[words], inherited[words];
    bool fresh, overflow = false;
    memset(sleep, 0, sizeof sleep);
    first_visit(&a, store_add(&st, p->initial, 0, 0, &fresh), sleep);
    while (a.top) {
        int id = a.stack[--a.top];
        size_t row = (size_t)id * words;
        a.waiting[id] = false;
        store_get(&st, id, s);
        if (is_bad(p, s)) return violation_at(&st, id);
        memcpy(sleep, a.asleep + row, sizeof sleep);
        EACH_ENABLED(r, p, s) {
            if (sleeps(sleep, words, r) || bit(a.fired + row, r)) continue;
            set_bit(a.fired + row, r);
            if (!fire(p, s, r, t)) {
                overflow = true;
                continue;
            }
            if (!memcmp(s, t, sizeof s)) continue;
            for (int w = 0; w < words; w++) inherited[w] = sleep[w] & ~conflicts[r * words + w];
            int child = store_add(&st, t, id, r, &fresh);
            if (fresh) first_visit(&a, child, inherited);
            else if (!BUG(revisit_never_wakes)) revisit(&a, child, inherited);
            set_bit(sleep, r);
        }
    }
    return no_violation(overflow);
}
