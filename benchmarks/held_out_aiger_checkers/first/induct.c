/* The step of k-induction, by enumerating all states of a small circuit. */
#include "bugs.h"
#include "engine.h"
#include "frame.h"

#include <string.h>

enum { MAX_K = 4, MAX_LATCHES = 12, MAX_INPUTS = 16, MAX_COST = 1 << 24 };

static bool affordable(const Aig *g)
{
    if (g->latches.size > MAX_LATCHES || g->inputs.size > MAX_INPUTS)
        return false;
    uint64_t rows = (uint64_t)1 << (g->latches.size + g->inputs.size);
    return rows <= MAX_COST / 16 && ((rows / 64) + (1u << g->latches.size)) * g->size <= MAX_COST;
}

/* Marks where a state leads without failing. Returns whether it can fail. */
static bool step(Frame *f, Word state, bool *image)
{
    unsigned assumed = f->g->bads.size;
    unsigned proved = bug(INDUCT_FIRST_PROP) ? 1 : assumed;
    unsigned blocks = frame_load(f, &state);
    bool can_fail = false;
    if (bug(INDUCT_ONE_BLOCK))
        blocks = 1;
    for (unsigned block = 0; block < blocks; block++) {
        Word lanes = frame_run(f, block);
        can_fail |= (lanes & frame_bad(f, proved)) != 0;
        for (lanes &= ~frame_bad(f, assumed); lanes;) {
            lanes = frame_take_successor(f, lanes);
            image[f->successor[0]] = true;
        }
    }
    return can_fail;
}

/* Finds the least k such that no failure follows k good frames from any state. */
unsigned induction_depth(const Aig *g)
{
    if (!affordable(g))
        return UNBOUNDED;
    bool current[1 << MAX_LATCHES], image[1 << MAX_LATCHES];
    unsigned states = 1u << g->latches.size, depth = UNBOUNDED;
    Frame *f = frame_new(g);
    memset(current, true, states);
    for (unsigned k = 0; k <= MAX_K && depth == UNBOUNDED; k++) {
        bool can_fail = false;
        memset(image, false, states);
        for (unsigned s = 0; s < states; s++)
            if (current[s])
                can_fail |= step(f, s, image);
        if (!can_fail)
            depth = bug(INDUCT_BASE_SHORT) && k > 1 ? k - 1 : k;
        memcpy(current, image, states);
    }
    frame_free(f);
    return depth;
}
