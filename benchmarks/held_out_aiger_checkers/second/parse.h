/* Reading AIGER files. */
#ifndef PARSE_H
#define PARSE_H
#include "aig.h"

/* A circuit that still has the numbering and gate order of its file. */
typedef struct {
    int max_var;
    Lit *input, *latch;
    Aig *body;
} RawAig;

Aig *read_aiger(const char *path);
Aig *normalise(const RawAig *raw);

#endif
