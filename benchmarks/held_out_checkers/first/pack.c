#include "checker.h"

static int width_of(int values) {
    if (BUG(width_from_largest_code) && values > 2) values--;
    int width = 0;
    while (1 << width < values) width++;
    return width;
}

static void lay_out(Packed *p) {
    int used = 0;
    p->slot = alloc(p->model->nfields, sizeof(Slot));
    p->words = 1;
    for (int f = 0; f < p->model->nfields; f++) {
        int width = width_of(p->dom.field[f].n);
        if (!width) continue;
        if (BUG(field_straddles_word) ? used >= 64 : used + width > 64) {
            p->words++;
            used = 0;
        }
        p->slot[f] = (Slot){p->words - 1, used, ((1ull << width) - 1) << used};
        used += width;
    }
}

int get_code(const Packed *p, const uint64_t *s, int field) {
    Slot k = p->slot[field];
    return (int)((s[k.word] & k.mask) >> k.shift);
}

void put_code(const Packed *p, uint64_t *s, int field, int code) {
    Slot k = p->slot[field];
    s[k.word] = (s[k.word] & ~k.mask) | ((uint64_t)code << k.shift & k.mask);
}

/* Atoms that share a word merge into one masked operation. */
static Terms compile(const Packed *p, Atoms list) {
    Terms t = {0, alloc(list.n, sizeof(Term))};
    for (int i = 0; i < list.n; i++) {
        Atom a = list.at[i];
        if (a.add) continue;
        int code = domain_code(&p->dom.field[a.field], a.value);
        if (code < 0 && BUG(unassigned_value_gets_code_zero)) code = 0;
        if (code < 0) {
            t.term[0] = (Term){0, 0, 1}; /* matches no state */
            t.n = 1;
            break;
        }
        Slot k = p->slot[a.field];
        int j = 0;
        while (j < t.n && t.term[j].word != k.word) j++;
        if (j == t.n) t.term[t.n++].word = k.word;
        t.term[j].mask |= k.mask;
        t.term[j].bits |= (uint64_t)code << k.shift & k.mask;
    }
    return t;
}

Packed *pack_model(const Model *m) {
    Packed *p = alloc(1, sizeof *p);
    p->model = m;
    p->dom = domains_of(m);
    lay_out(p);
    p->initial = alloc(p->words, sizeof(uint64_t)); /* initial values have code zero */
    p->filter = alloc(m->nrules, sizeof(Term));
    p->guard = alloc(m->nrules, sizeof(Terms));
    p->assign = alloc(m->nrules, sizeof(Terms));
    p->adds = alloc(m->nrules, sizeof(Atoms));
    p->property = compile(p, m->property);
    for (int r = 0; r < m->nrules; r++) {
        Atoms set = m->rules[r].set;
        p->guard[r] = compile(p, m->rules[r].when);
        p->filter[r] = p->guard[r].term[0];
        p->assign[r] = compile(p, set);
        p->adds[r].at = alloc(set.n, sizeof(Atom));
        for (int i = 0; i < set.n; i++)
            if (set.at[i].add) p->adds[r].at[p->adds[r].n++] = set.at[i];
    }
    return p;
}

static bool matches(Terms t, const uint64_t *s) {
    for (int i = 0; i < t.n; i++)
        if ((s[t.term[i].word] & t.term[i].mask) != t.term[i].bits) return false;
    return true;
}

/* The filters are contiguous, so most rules are rejected without chasing a pointer. */
int next_enabled(const Packed *p, const uint64_t *s, int from) {
    const Term *t = p->filter;
    for (int r = from, n = p->model->nrules; r < n; r++)
        if ((s[t[r].word] & t[r].mask) == t[r].bits && matches(p->guard[r], s)) return r;
    return -1;
}

/* False if the step would leave the integer range. */
bool fire(const Packed *p, const uint64_t *s, int rule, uint64_t *out) {
    for (int w = 0; w < p->words; w++) out[w] = s[w];
    for (int i = 0; i < p->assign[rule].n; i++) {
        Term t = p->assign[rule].term[i];
        out[t.word] = (out[t.word] & ~t.mask) | t.bits;
    }
    for (int i = 0; i < p->adds[rule].n; i++) {
        Atom a = p->adds[rule].at[i];
        const Domain *d = &p->dom.field[a.field];
        int code = get_code(p, s, a.field);
        if (code >= d->n || !is_int(d->value[code])) continue;
        int v = d->value[code] + a.value;
        if (!in_range(v)) {
            if (!BUG(overflow_saturates)) return false;
            v = v < 0 ? -LIMIT : LIMIT;
        }
        put_code(p, out, a.field, d->int_code[v + LIMIT] - 1);
    }
    return true;
}

bool is_bad(const Packed *p, const uint64_t *s) {
    return matches(p->property, s) == p->model->forbid;
}
