/* And-inverter graphs. A literal is twice a node index, plus one if negated. */
#ifndef AIG_H
#define AIG_H

#include "util.h"

typedef unsigned Lit;
typedef enum { CONSTANT, INPUT, LATCH, GATE } Kind;

typedef struct {
    Kind kind;
    Lit left, right; /* gates */
    Lit next, reset; /* latches */
    unsigned origin; /* position among the file's inputs or latches */
} Node;

/* Node 0 is false. Except in a freshly parsed graph, gates follow their operands. */
typedef struct {
    Node *node;
    unsigned size, capacity;
    Vec inputs, latches;   /* node indices */
    Vec bads, constraints; /* literals */
    Vec bad_ids;           /* each bad signal's number in the file */
    unsigned *table;       /* structural hash table */
    unsigned table_size;
} Aig;

static inline bool is_uninit(const Aig *g, unsigned v) { return g->node[v].reset == 2 * v; }
static inline Lit map_lit(const Lit *map, Lit l) { return map[l / 2] ^ (l & 1); }

/* aig.c */
Aig *aig_new(void);
void aig_free(Aig *g);
Lit aig_add(Aig *g, Node n);
Vec aig_order(const Aig *g, bool through_resets);

/* strash.c */
Lit aig_and(Aig *g, Lit a, Lit b);

/* parse.c */
Aig *aig_read(const char *path);

/* rebuild.c */
#define DROPPED 0u /* substitute for a node that nothing needs */
Lit *identity_substitution(const Aig *g);
Aig *aig_rebuild(const Aig *g, const Lit *subst);

/* reset.c */
Aig *aig_first_frame(const Aig *g);

#endif
