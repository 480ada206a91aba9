/* Simulates one frame from one state. The inputs that matter in that state are
 * enumerated as numbered rows, in blocks of 64 with a row in each bit of a word. */
#ifndef FRAME_H
#define FRAME_H

#include "ternary.h"

typedef uint64_t Word;

typedef struct {
    const Aig *g;
    unsigned state_words;
    Ternary *known;  /* what the state alone says of each node */
    bool *live;      /* undecided nodes that matter */
    Word *value;
    Vec inputs;      /* live inputs; the i-th is bit i of a row number */
    Vec gates;       /* live gates, last first */
    Vec varying;     /* positions of the latches whose next value is undecided */
    Word *successor; /* written by frame_take_successor */
} Frame;

static inline Word frame_value(const Frame *f, Lit l) { return f->value[l / 2] ^ -(Word)(l & 1); }
static inline unsigned first_lane(Word lanes) { return __builtin_ctzll(lanes); }

Frame *frame_new(const Aig *g);
void frame_free(Frame *f);

/* Sets the state and returns the number of blocks to try in it. */
unsigned frame_load(Frame *f, const Word *state);

/* Simulates a block and returns the lanes that satisfy the constraints. */
Word frame_run(Frame *f, unsigned block);

/* The lanes in which any of the first count bad signals is 1. */
Word frame_bad(const Frame *f, unsigned count);

/* Computes the first lane's successor and returns the lanes that lead elsewhere. */
Word frame_take_successor(Frame *f, Word lanes);

#endif
