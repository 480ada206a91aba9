/* Deciding a circuit and reporting the answer. */
#ifndef ENGINE_H
#define ENGINE_H
#include "aig.h"

#define UNBOUNDED INT32_MAX

typedef enum { SAFE, VIOLATED, UNKNOWN } Verdict;

typedef struct {
    int bad, frames;
    bool *latch; /* first values; the search fills in only uninitialised ones */
    bool *input; /* one row for each frame */
} Trace;

/* How many frames must be searched: k if the k-induction step holds, else UNBOUNDED. */
int frames_to_search(const Aig *g);

/* Breadth-first search of that many frames. Fills in the trace of a violation. */
Verdict search(const Aig *g, int frames, Trace *trace);

/* Turns a trace of the reduced circuit into one of the original. */
Trace lift(const Aig *original, const Aig *reduced, const bool *fixed, const Trace *trace);

#endif
