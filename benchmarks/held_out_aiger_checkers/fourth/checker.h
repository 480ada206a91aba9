/* Shared types of the model checker. */
#ifndef CHECKER_H
#define CHECKER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "bugs.h"

typedef uint64_t Word;
#define ONES (~(Word)0)

/* Variables: 0 is false, then inputs, latches, and gates in topological order. */
typedef struct {
    int inputs, latches, gates, bads, constraints;
    int *left, *right;  /* by variable, for gates */
    int *next, *reset;  /* by variable, for latches */
    int *origin;        /* by variable: the original input or latch variable */
    int *bad, *bad_origin, *constraint;
} Aig;

/* A counterexample; bit i of input[f] is input i in frame f. */
typedef struct {
    int frames, property;
    Word *input;
    Word free_values;   /* one bit per uninitialised latch */
} Trace;

enum { SAFE, UNSAFE, UNKNOWN };

static inline int first_latch(const Aig *c) { return 1 + c->inputs; }
static inline int first_gate(const Aig *c) { return 1 + c->inputs + c->latches; }
static inline int var_count(const Aig *c) { return first_gate(c) + c->gates; }
static inline int is_free(const Aig *c, int v) { return c->reset[v] == 2 * v; }
static inline Word value(const Word *val, int lit) { return val[lit >> 1] ^ -(Word)(lit & 1); }

void die(const char *message);
void *alloc(size_t count, size_t size);
void check_time(void);
Aig new_aig(int vars, int bads, int constraints);
void free_aig(Aig *c);
int *topological_order(int count, const int *left, const int *right);
int *reset_order(const Aig *c);
void eval_gates(const Aig *c, Word *val);
void eval_initial(const Aig *c, const int *order, Word *val);

Aig parse(const char *path);
Aig preprocess(const Aig *original, char *fixed);
int prove_by_induction(const Aig *c);
int search(const Aig *c, Trace *trace);

#endif
