/* One frame of a circuit, specialised to a state so that only undecided logic is simulated. */
#ifndef FRAME_H
#define FRAME_H
#include "sim.h"

typedef struct {
    const Aig *g;
    Gate *first_order; /* evaluation order of frame 0 */
    int first_count;
    Tern *known;       /* what the state alone decides */
    bool *read;        /* variables that the undecided logic or the roots read */
    Gate *live;        /* the undecided gates, within live_buffer */
    Gate *live_buffer;
    int *free_var;     /* the inputs and uninitialised latches that matter */
    int *varying;      /* latches whose next value is undecided */
    int lives, free_vars, varyings;
    Word *value;
} Frame;

Frame frame_new(const Aig *g);
void frame_free(Frame *f);

/* Specialises to a state, or to frame 0 if it is NULL. */
void frame_enter(Frame *f, const Word *state);

/* Simulates 64 assignments ("choices") of the free variables. */
void frame_simulate(Frame *f, uint32_t block);

/* Two bits a variable; frames with equal fingerprints behave alike. */
void frame_fingerprint(const Frame *f, Word *key);

#endif
