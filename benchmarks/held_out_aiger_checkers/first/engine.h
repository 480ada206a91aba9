/* The proof engines and their results. */
#ifndef ENGINE_H
#define ENGINE_H

#include "aig.h"

#include <limits.h>

#define UNBOUNDED UINT_MAX

/* A failure, in the positions of the graph that was searched. */
typedef struct {
    unsigned bad, frames;
    bool *start;  /* first values of the uninitialised latches */
    bool *inputs; /* frame by frame */
} Trace;

/* induct.c: how many frames must be searched for a proof, or UNBOUNDED. */
unsigned induction_depth(const Aig *g);

/* search.c: a shortest failure within the given number of frames, or NULL. */
Trace *search(const Aig *g, unsigned max_frames);

/* witness.c */
void print_witness(const Aig *original, const Aig *reduced, const bool *fixed_high, const Trace *t);
void print_safe(const Aig *original);

#endif
