/* The visited states, numbered in order of discovery, with how each was reached. */
#ifndef STORE_H
#define STORE_H
#include "space.h"

typedef struct { int parent, rule; uint32_t hash; } Entry;

typedef struct {
    int words, n, cap;
    Word *states;
    Entry *entries;
    int *table; /* 2 * cap buckets, each a state number plus one */
} Store;

/* The initial state becomes number 0. */
Store store_new(const Space *sp);
void store_free(Store *st);
/* -1 if absent. */
int store_find(const Store *st, const Word *s);
/* True if the state is new; *id gets its number either way. */
bool store_add(Store *st, const Word *s, int parent, int rule, int *id);
/* The rules from the initial state to this one. */
Ints store_path(const Store *st, int id);

/* Valid only until the next store_add. */
static inline const Word *store_state(const Store *st, int id)
{
    return st->states + (size_t)id * st->words;
}

static inline void store_load(const Store *st, int id, Word *to)
{
    memcpy(to, store_state(st, id), st->words * sizeof(Word));
}

#endif
