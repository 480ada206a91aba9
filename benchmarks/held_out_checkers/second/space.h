/* Bit-packed states, and the rules compiled to act on them. */
#ifndef SPACE_H
#define SPACE_H
#include "model.h"

typedef uint64_t Word;
typedef struct { int word, shift; Word mask; } Slot;

/* The wanted bits of some fields, merged word by word. */
typedef struct { int word; Word mask, bits; } Piece;
typedef struct { Piece *pieces; int n; } Pattern;

typedef struct {
    Piece first; /* kept inline because most guards fail on it */
    Pattern guard, assign;
    Update *adds;
    int nadds;
} Action;

typedef struct {
    const Model *model;
    int words;
    Slot *slots;
    int *codes;
    Action *actions;
    Pattern property;
    Word *initial;
} Space;

typedef enum { DISABLED, OUT_OF_RANGE, TAKEN } Step;

Space space_build(const Model *m);
Word *new_state(const Space *sp);
/* -1 for a value that the field never holds. */
int code_of(const Space *sp, int field, int value);
Step apply(const Space *sp, int rule, const Word *from, Word *to);
/* A counter that the rule would take out of range, or -1. */
int blocking_counter(const Space *sp, int rule, const Word *s);

static inline int get_code(const Space *sp, const Word *s, int field)
{
    const Slot *p = &sp->slots[field];
    return (int)(s[p->word] >> p->shift & p->mask);
}

static inline void put_code(const Space *sp, Word *s, int field, int code)
{
    const Slot *p = &sp->slots[field];
    s[p->word] = (s[p->word] & ~(p->mask << p->shift)) | ((Word)code & p->mask) << p->shift;
}

static inline bool matches(const Pattern *p, const Word *s)
{
    for (int i = 0; i < p->n; i++)
        if ((s[p->pieces[i].word] & p->pieces[i].mask) != p->pieces[i].bits) return false;
    return true;
}

static inline bool is_bad(const Space *sp, const Word *s)
{
    return matches(&sp->property, s) != sp->model->require;
}

static inline bool guard_holds(const Space *sp, int rule, const Word *s)
{
    const Action *a = &sp->actions[rule];
    return (s[a->first.word] & a->first.mask) == a->first.bits && matches(&a->guard, s);
}

static inline Step step(const Space *sp, int rule, const Word *from, Word *to)
{
    return guard_holds(sp, rule, from) ? apply(sp, rule, from, to) : DISABLED;
}

#endif
