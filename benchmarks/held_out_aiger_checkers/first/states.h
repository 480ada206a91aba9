/* The visited states, in order of discovery. Entry 0 stands for frame 0. */
#ifndef STATES_H
#define STATES_H

#include "frame.h"

typedef struct {
    unsigned words, size, capacity;
    Word *bits;
    Vec parent, row; /* how each state was first reached */
    unsigned *table; /* twice capacity slots */
} States;

static inline Word *state_at(const States *s, unsigned i) { return s->bits + (size_t)i * s->words; }

States *states_new(unsigned words);
void states_free(States *s);

/* Appends a state unless it is already there. */
void states_add(States *s, const Word *state, unsigned parent, unsigned row);

#endif
