/* A hash set of states that doubles as the search queue. */
#include "states.h"
#include "bugs.h"

#include <string.h>

enum { MAX_STATES = 1 << 22, MAX_WORDS = 1 << 26 };

static unsigned *find_slot(const States *s, const Word *state)
{
    unsigned words = bug(SIZE_STATE_WORD) ? 1 : s->words;
    Word hash = 0;
    for (unsigned w = 0; w < words; w++) {
        hash = (hash ^ state[w]) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    for (unsigned i = hash * 0xbf58476d1ce4e5b9u >> 32;; i++) {
        unsigned *slot = &s->table[i & (2 * s->capacity - 1)];
        if (!*slot || !memcmp(state_at(s, *slot), state, words * sizeof *state))
            return slot;
    }
}

static void grow(States *s)
{
    s->capacity = s->capacity ? 2 * s->capacity : 256;
    if (s->capacity > MAX_STATES || (size_t)s->capacity * s->words > MAX_WORDS)
        give_up();
    s->bits = resize(s->bits, (size_t)s->capacity * s->words, sizeof *s->bits);
    free(s->table);
    s->table = zalloc(2 * s->capacity, sizeof *s->table);
    for (unsigned i = 1; i < s->size; i++)
        *find_slot(s, state_at(s, i)) = i;
}

States *states_new(unsigned words)
{
    States *s = zalloc(1, sizeof *s);
    s->words = words;
    grow(s);
    memset(s->bits, 0, words * sizeof *s->bits);
    push(&s->parent, 0);
    push(&s->row, 0);
    s->size = 1;
    return s;
}

void states_free(States *s)
{
    free(s->bits);
    free(s->parent.at);
    free(s->row.at);
    free(s->table);
    free(s);
}

void states_add(States *s, const Word *state, unsigned parent, unsigned row)
{
    unsigned *slot = find_slot(s, state);
    if (*slot)
        return;
    *slot = s->size;
    memcpy(state_at(s, s->size), state, s->words * sizeof *state);
    push(&s->parent, bug(SIZE_PARENT_SHORT) ? (uint16_t)parent : parent);
    push(&s->row, row);
    if (++s->size == s->capacity)
        grow(s);
}
