#include "space.h"
#include "bugs.h"

/* Codes follow id order, so a counter's integers have their ids as codes. */
static void lay_out(Space *sp)
{
    const Model *m = sp->model;
    bool *has = model_domains(m);
    int word = 0, used = 0;
    sp->slots = zalloc(m->nfields, sizeof(Slot));
    sp->codes = zalloc((size_t)m->nfields * m->nvalues, sizeof(int));
    for (int f = 0; f < m->nfields; f++) {
        size_t row = (size_t)f * m->nvalues;
        int count = 0, width = 1;
        for (int v = 0; v < m->nvalues; v++) sp->codes[row + v] = has[row + v] ? count++ : -1;
        if (BUG(width_one_value_short)) count--;
        while (1 << width < count) width++;
        if (BUG(field_straddles_word) ? used >= 64 : used + width > 64) {
            word++;
            used = 0;
        }
        sp->slots[f] = (Slot){word, used, ((Word)1 << width) - 1};
        used += width;
    }
    sp->words = word + 1;
    free(has);
}

int code_of(const Space *sp, int field, int value)
{
    return sp->codes[(size_t)field * sp->model->nvalues + value];
}

static void extend(const Space *sp, Pattern *p, int field, int code)
{
    const Slot *slot = &sp->slots[field];
    if (!p->n || p->pieces[p->n - 1].word != slot->word) p->pieces[p->n++].word = slot->word;
    p->pieces[p->n - 1].mask |= slot->mask << slot->shift;
    p->pieces[p->n - 1].bits |= ((Word)code & slot->mask) << slot->shift;
}

static Pattern compile_tests(const Space *sp, const Test *tests, int n)
{
    Pattern p = {zalloc(n, sizeof(Piece)), 0};
    for (int i = 0; i < n; i++) {
        int code = code_of(sp, tests[i].field, tests[i].value);
        if (code < 0 && BUG(unassigned_value_code_zero)) code = 0;
        if (code < 0) {
            p.pieces[0] = (Piece){0, 0, 1}; /* a bit outside the mask never matches */
            p.n = 1;
            break;
        }
        extend(sp, &p, tests[i].field, code);
    }
    return p;
}

static Action compile_rule(const Space *sp, const Rule *r)
{
    Action a = {.guard = compile_tests(sp, r->tests, r->ntests)};
    if (a.guard.n) a.first = a.guard.pieces[0];
    a.assign.pieces = zalloc(r->nupdates, sizeof(Piece));
    a.adds = zalloc(r->nupdates, sizeof(Update));
    for (const Update *u = r->updates; u < r->updates + r->nupdates; u++) {
        if (u->adds) a.adds[a.nadds++] = *u;
        else extend(sp, &a.assign, u->field, code_of(sp, u->field, u->value));
    }
    return a;
}

Word *new_state(const Space *sp) { return zalloc(sp->words, sizeof(Word)); }

Space space_build(const Model *m)
{
    Space sp = {.model = m};
    lay_out(&sp);
    sp.actions = zalloc(m->nrules, sizeof(Action));
    for (int r = 0; r < m->nrules; r++) sp.actions[r] = compile_rule(&sp, &m->rules[r]);
    sp.property = compile_tests(&sp, m->property, m->nproperty);
    sp.initial = new_state(&sp);
    for (int f = 0; f < m->nfields; f++) put_code(&sp, sp.initial, f, code_of(&sp, f, m->initial[f]));
    return sp;
}

int blocking_counter(const Space *sp, int rule, const Word *s)
{
    const Action *a = &sp->actions[rule];
    int end = BUG(upper_limit_off_by_one) ? INT_COUNT + 1 : INT_COUNT;
    for (const Update *u = a->adds; u < a->adds + a->nadds; u++) {
        int code = get_code(sp, s, u->field);
        if (is_int(code) && (code + u->value < 0 || code + u->value >= end)) return u->field;
    }
    return -1;
}

Step apply(const Space *sp, int rule, const Word *from, Word *to)
{
    const Action *a = &sp->actions[rule];
    if (blocking_counter(sp, rule, from) >= 0) return OUT_OF_RANGE;
    memcpy(to, from, sp->words * sizeof(Word));
    for (const Piece *p = a->assign.pieces; p < a->assign.pieces + a->assign.n; p++)
        to[p->word] = (to[p->word] & ~p->mask) | p->bits;
    for (const Update *u = a->adds; u < a->adds + a->nadds; u++) {
        int code = get_code(sp, from, u->field);
        if (is_int(code) || BUG(increment_applied_to_symbol)) put_code(sp, to, u->field, code + u->value);
    }
    return TAKEN;
}
