/* A hash set of fixed-width bit vectors, numbered in order of insertion. */
#ifndef SET_H
#define SET_H
#include "sim.h"

typedef struct {
    size_t words, compared_words;
    uint32_t count, capacity;
    Word *data;
    uint32_t *slot; /* 1 + element number; twice the capacity */
} Set;

Set set_new(size_t bits);
void set_free(Set *set);
bool set_add(Set *set, const Word *key); /* true if it was new */

static inline Word *set_at(const Set *set, uint32_t i) { return set->data + i * set->words; }
static inline size_t set_bytes(const Set *set) { return set->count * (set->words + 2) * sizeof(Word); }

#endif
