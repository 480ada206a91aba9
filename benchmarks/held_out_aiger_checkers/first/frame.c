/* Bit-parallel simulation of one frame. */
#include "frame.h"
#include "bugs.h"

enum { LANE_BITS = 6, MAX_LIVE_INPUTS = 31 };

static const Word lane_pattern[LANE_BITS] = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
};

Frame *frame_new(const Aig *g)
{
    Frame *f = zalloc(1, sizeof *f);
    f->g = g;
    f->state_words = g->latches.size / 64 + 1;
    f->known = zalloc(g->size, sizeof *f->known);
    f->live = zalloc(g->size, sizeof *f->live);
    f->value = zalloc(g->size, sizeof *f->value);
    f->successor = zalloc(f->state_words, sizeof *f->successor);
    f->known[0] = ZERO;
    for (unsigned i = 0; i < g->inputs.size; i++)
        f->known[g->inputs.at[i]] = EITHER;
    return f;
}

void frame_free(Frame *f)
{
    free(f->known);
    free(f->live);
    free(f->value);
    free(f->inputs.at);
    free(f->gates.at);
    free(f->varying.at);
    free(f->successor);
    free(f);
}

/* Notes that a literal will be read. Returns whether it depends on the inputs. */
static inline bool need(Frame *f, Lit l)
{
    unsigned v = l / 2;
    f->value[v] = -(Word)(f->known[v] == ONE);
    return f->live[v] = f->known[v] == EITHER;
}

static void collect_live_nodes(Frame *f)
{
    const Aig *g = f->g;
    f->inputs.size = f->gates.size = f->varying.size = 0;
    for (unsigned w = 0; w < f->state_words; w++)
        f->successor[w] = 0;
    for (unsigned i = 0; i < g->latches.size; i++) {
        Lit next = g->node[g->latches.at[i]].next;
        if (need(f, next))
            push(&f->varying, i);
        else
            f->successor[i / 64] |= (frame_value(f, next) & 1) << i % 64;
    }
    for (unsigned i = 0; i < g->bads.size; i++)
        need(f, g->bads.at[i]);
    for (unsigned i = 0; i < g->constraints.size; i++)
        need(f, g->constraints.at[i]);
    for (unsigned v = g->size; v--;)
        if (f->live[v] && g->node[v].kind == GATE) {
            f->live[v] = false;
            need(f, g->node[v].left);
            need(f, g->node[v].right);
            push(&f->gates, v);
        }
    for (unsigned i = 0; i < g->inputs.size; i++)
        if (f->live[g->inputs.at[i]]) {
            f->live[g->inputs.at[i]] = false;
            push(&f->inputs, g->inputs.at[i]);
        }
}

unsigned frame_load(Frame *f, const Word *state)
{
    const Aig *g = f->g;
    const Node *node = g->node;
    Ternary *known = f->known;
    for (unsigned i = 0; i < g->latches.size; i++)
        known[g->latches.at[i]] = state[i / 64] >> i % 64 & 1 ? ONE : ZERO;
    for (unsigned v = 1, end = g->size; v < end; v++)
        if (node[v].kind == GATE)
            known[v] = ternary_gate(known, &node[v]);
    collect_live_nodes(f);
    spend(g->size);

    unsigned bits = f->inputs.size;
    if (bits > MAX_LIVE_INPUTS)
        give_up();
    if (bug(SIZE_ROW_LIMIT) && bits > 12)
        bits = 12;
    return bits > LANE_BITS ? 1u << (bits - LANE_BITS) : 1;
}

Word frame_run(Frame *f, unsigned block)
{
    const Aig *g = f->g;
    for (unsigned i = 0; i < f->inputs.size; i++)
        f->value[f->inputs.at[i]] =
            i < LANE_BITS ? lane_pattern[i] : -(Word)(block >> (i - LANE_BITS) & 1);
    for (unsigned i = f->gates.size; i--;) {
        const Node *n = &g->node[f->gates.at[i]];
        f->value[f->gates.at[i]] = frame_value(f, n->left) & frame_value(f, n->right);
    }
    Word allowed = ~(Word)0;
    for (unsigned i = 0; i < g->constraints.size; i++) {
        Word holds = frame_value(f, g->constraints.at[i]);
        allowed = bug(CONSTR_OVERWRITE) ? holds : allowed & holds;
    }
    spend(f->gates.size + g->constraints.size + g->bads.size);
    return allowed;
}

Word frame_bad(const Frame *f, unsigned count)
{
    Word lanes = 0;
    for (unsigned i = 0; i < count; i++)
        lanes |= frame_value(f, f->g->bads.at[i]);
    return lanes;
}

Word frame_take_successor(Frame *f, Word lanes)
{
    unsigned lane = first_lane(lanes);
    Word different = 0;
    for (unsigned k = 0; k < f->varying.size; k++) {
        unsigned i = f->varying.at[k];
        Word next = frame_value(f, f->g->node[f->g->latches.at[i]].next);
        Word bit = next >> lane & 1, *word = &f->successor[i / 64];
        *word = (*word & ~((Word)1 << i % 64)) | bit << i % 64;
        different |= next ^ -bit;
    }
    spend(f->varying.size + f->state_words);
    return lanes & different;
}
