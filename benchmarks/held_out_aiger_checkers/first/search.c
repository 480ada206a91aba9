/* Breadth-first search of the reachable states. */
#include "bugs.h"
#include "engine.h"
#include "states.h"

typedef struct {
    const Aig *g;
    Frame *first, *later;
    States *states;
    unsigned bad, row; /* the failure, once found */
} Search;

static Frame *frame_for(const Search *s, unsigned state) { return state ? s->later : s->first; }

/* Looks for a failure among the given lanes of a simulated block. */
static bool find_failure(Search *s, const Frame *f, unsigned block, Word lanes)
{
    unsigned count = f->g->bads.size;
    if (bug(PROP_LIMIT) && count > 32)
        count = 32;
    Word failing = lanes & frame_bad(f, count);
    if (!failing)
        return false;
    Word own;
    for (s->bad = 0; !(own = lanes & frame_value(f, f->g->bads.at[s->bad]));)
        s->bad++;
    s->row = 64 * block + first_lane(bug(PROP_WRONG_LANE) ? failing : own);
    return true;
}

/* Queues a state's successors. Returns true if a property fails in it. */
static bool expand(Search *s, unsigned state)
{
    Frame *f = frame_for(s, state);
    unsigned blocks = frame_load(f, state_at(s->states, state));
    for (unsigned block = 0; block < blocks; block++) {
        Word lanes = frame_run(f, block);
        if (bug(CONSTR_BLOCK_BREAK) && !lanes)
            break;
        if (find_failure(s, f, block, bug(CONSTR_LAST_FRAME) ? ~(Word)0 : lanes))
            return true;
        if (bug(CONSTR_FIRST_FRAME) && state == 0)
            lanes = ~(Word)0;
        while (lanes) {
            unsigned row = 64 * block + first_lane(lanes);
            lanes = frame_take_successor(f, lanes);
            states_add(s->states, f->successor, state, row);
        }
    }
    return false;
}

/* Writes the values that a row stands for into one frame of the trace. */
static void decode_row(const Search *s, unsigned state, unsigned row, Trace *t, unsigned time)
{
    Frame *f = frame_for(s, state);
    unsigned width = s->g->inputs.size, bit = 0;
    frame_load(f, state_at(s->states, state));
    for (unsigned i = 0; bit < f->inputs.size; i++) {
        unsigned v = f->g->inputs.at[i];
        if (v != f->inputs.at[bit])
            continue;
        bool value = row >> bit++ & 1;
        if (i < width)
            t->inputs[(size_t)time * width + i] = value;
        else
            t->start[f->g->node[v].origin] = value;
    }
}

static Trace *trace_back(const Search *s, unsigned state)
{
    const unsigned *parent = s->states->parent.at;
    Trace *t = zalloc(1, sizeof *t);
    t->bad = s->bad;
    t->frames = 1;
    for (unsigned i = state; i; i = parent[i])
        t->frames++;
    if (bug(SIZE_TRACE_BUFFER) && t->frames > 1024)
        t->frames = 1024;
    t->start = zalloc(s->g->latches.size, sizeof *t->start);
    t->inputs = zalloc((size_t)t->frames * s->g->inputs.size, sizeof *t->inputs);
    for (unsigned time = t->frames, row = s->row; time--; state = parent[state]) {
        decode_row(s, state, row, t, time);
        row = s->states->row.at[state];
    }
    return t;
}

Trace *search(const Aig *g, unsigned max_frames)
{
    Aig *first = aig_first_frame(g);
    Search s = {.g = g, .first = frame_new(first), .later = frame_new(g)};
    s.states = states_new(s.later->state_words);
    Trace *t = NULL;
    unsigned state = 0;
    for (unsigned depth = 0; !t && depth < max_frames && state < s.states->size; depth++)
        for (unsigned end = s.states->size; !t && state < end; state++)
            if (expand(&s, state))
                t = trace_back(&s, state);
    states_free(s.states);
    frame_free(s.first);
    frame_free(s.later);
    aig_free(first);
    return t;
}
