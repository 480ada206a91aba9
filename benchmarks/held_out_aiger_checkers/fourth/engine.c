/* Two-step induction and breadth-first search, 64 input vectors at a time. */
#include "checker.h"

/* The values of one counter bit across the 64 vectors of a block. */
static Word counter_bit(Word block, int bit)
{
    static const Word low[6] = {
        0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
        0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    return bit < 6 ? low[bit] : bit < 64 ? -(block >> (bit - 6) & 1) : 0;
}

static Word block_count(int bits)
{
    return bits <= 6 ? 1 : bits > 64 ? ONES : (Word)1 << (bits - 6);
}

static int lowest_lane(Word w)
{
    int lane = 0;
    for (; !(w & 255); w >>= 8) lane += 8;
    for (; !(w & 1); w >>= 1) lane++;
    return lane;
}

static int initial_bits(const Aig *c)
{
    int bits = c->inputs;
    for (int v = first_latch(c); v < first_gate(c); v++) bits += is_free(c, v);
    return bits;
}

/* Frame 0: the counter covers the inputs, then the uninitialised latches. */
static void simulate_initial(const Aig *c, const int *order, Word block, int with_free, Word *val)
{
    int bit = 0;
    for (int v = 1; v < first_gate(c); v++)
        if (v < first_latch(c)) val[v] = counter_bit(block, bit++);
        else val[v] = with_free && is_free(c, v) ? counter_bit(block, bit++) : 0;
    eval_initial(c, order, val);
}

static void simulate(const Aig *c, const Word *state, Word block, Word *val)
{
    int inputs = c->inputs, latches = c->latches;
    for (int i = 0; i < inputs; i++) val[1 + i] = counter_bit(block, i);
    for (int i = 0; i < latches; i++) val[1 + inputs + i] = -(state[i >> 6] >> (i & 63) & 1);
    eval_gates(c, val);
}

static Word allowed_lanes(const Aig *c, const Word *val)
{
    Word ok = ONES;
    for (int i = 0; i < c->constraints; i++) ok &= value(val, c->constraint[i]);
    return ok;
}

static Word bad_lanes(const Aig *c, const Word *val, int from, int to)
{
    Word bad = 0;
    for (int i = from; i < to; i++) bad |= value(val, c->bad[i]);
    return bad;
}

/* Extracts the current or next state of a lane; returns the lanes that share it. */
static Word extract(const Aig *c, const Word *val, int lane, int next, Word *state)
{
    Word same = ONES;
    int latches = c->latches, base = first_latch(c);
    memset(state, 0, (latches / 64 + 1) * sizeof(Word));
    for (int i = 0; i < latches; i++) {
        Word w = next ? value(val, c->next[base + i]) : val[base + i], bit = w >> lane & 1;
        state[i >> 6] |= bit << (i & 63);
        same &= ~(w ^ -bit);
    }
    return same;
}

/* Tries 2-induction on the full transition table of a small circuit. */
int prove_by_induction(const Aig *c)
{
    if (c->inputs + c->latches > 14) return 0;
    int states = 1 << c->latches, vectors = 1 << c->inputs, proved = 1;
    int *successor = alloc(states * vectors, sizeof(int)), *order = reset_order(c);
    char *fails = alloc(states * vectors, 1), *bad = alloc(states, 1);
    char *leads_to_bad = alloc(states, 1);
    Word *val = alloc(var_count(c), sizeof(Word)), t;

    for (Word s = 0; s < (Word)states; s++) {
        check_time();
        for (int in = 0; in < vectors; in++) {
            int lane = in % 64, edge = s * vectors + in;
            if (!lane) simulate(c, &s, in / 64, val);
            successor[edge] = -1;
            if (!(allowed_lanes(c, val) >> lane & 1)) continue;
            extract(c, val, lane, 1, &t);
            successor[edge] = (int)t;
            int from = BUG(PROP_INDUCT_LAST) ? c->bads - 1 : 0;
            fails[edge] = bad_lanes(c, val, from, c->bads) >> lane & 1;
            bad[s] |= fails[edge];
        }
    }
    for (int edge = 0; edge < states * vectors; edge++)
        if (successor[edge] >= 0 && bad[successor[edge]]) leads_to_bad[edge / vectors] = 1;

    /* Base: nothing fails in frames 0 and 1. */
    for (Word block = 0; block < block_count(initial_bits(c)); block++) {
        simulate_initial(c, order, block, !BUG(INDUCT_FREE_ZERO), val);
        for (int lane = 0; lane < 64; lane++) {
            extract(c, val, lane, 0, &t);
            if (bad[t] || (leads_to_bad[t] && !BUG(INDUCT_SHORT_BASE))) proved = 0;
        }
    }
    /* Step: two distinct good states in a row are never followed by a bad one. */
    for (int s = 0; s < (BUG(INDUCT_LAST_STATE) ? states - 1 : states); s++)
        for (int in = 0; in < vectors && !bad[s]; in++) {
            int u = successor[s * vectors + in];
            if (u == s && BUG(INDUCT_SELF_LOOP)) break;
            if (u < 0 || u == s || bad[u]) continue;
            if (BUG(INDUCT_SAME_INPUT)) {
                int w = successor[u * vectors + in];
                if (w >= 0 && fails[w * vectors + in]) proved = 0;
            } else if (leads_to_bad[u]) {
                proved = 0;
            }
        }
    free(successor); free(order); free(fails); free(bad); free(leads_to_bad); free(val);
    return proved;
}

/* A reached state. Parent -1 stands for frame 0, whose vector includes the free latches. */
typedef struct { int parent, depth; Word vector; } Node;

static Node *nodes;
static Word *states;
static int *slots, node_count, capacity, width;

static int *find_slot(const Word *state)
{
    int words = BUG(STATE_FIRST_WORD) ? 1 : width;
    Word h = 0, mask = 2 * (Word)capacity - 1;
    for (int i = 0; i < words; i++) {
        h = (h ^ state[i]) * 0x9e3779b97f4a7c15;
        h = (h ^ h >> 32) * 0x9e3779b97f4a7c15;
    }
    for (h = h >> 32 & mask; slots[h]; h = (h + 1) & mask)
        if (!memcmp(states + (size_t)(slots[h] - 1) * width, state, words * sizeof(Word))) break;
    return slots + h;
}

static void grow(void)
{
    capacity = capacity ? 2 * capacity : 1024;
    nodes = realloc(nodes, capacity * sizeof(Node));
    states = realloc(states, (size_t)capacity * width * sizeof(Word));
    if (!nodes || !states) die("out of memory");
    free(slots);
    slots = alloc(2 * (size_t)capacity, sizeof(int));
    for (int i = 0; i < node_count; i++) *find_slot(states + (size_t)i * width) = i + 1;
}

static void add_state(const Word *state, int parent, Word vector)
{
    if (node_count == capacity) grow();
    int *slot = find_slot(state);
    if (*slot) return;
    int depth = parent < 0 ? 1 : nodes[parent].depth + 1;
    if (BUG(PARENT_SHORT) && parent >= 0) parent = (uint16_t)parent;
    nodes[node_count] = (Node){parent, depth, vector};
    memcpy(states + (size_t)node_count * width, state, width * sizeof(Word));
    *slot = ++node_count;
}

/* Follows the parent links back from the failing frame. */
static void build_trace(const Aig *c, int node, Word vector, Trace *trace)
{
    int frames = 1;
    for (int n = node; n >= 0; n = nodes[n].parent) frames++;
    trace->input = alloc(frames, sizeof(Word));
    trace->frames = BUG(DEPTH_BYTE) ? (uint8_t)frames : frames;
    trace->input[--frames] = vector;
    for (int n = node; n >= 0; n = nodes[n].parent) trace->input[--frames] = nodes[n].vector;
    trace->free_values = c->inputs < 64 ? trace->input[0] >> c->inputs : 0;
}

/* Whether a block has the same successors as when its memo was last written. */
static int same_successors(const Aig *c, const Word *val, Word ok, Word *memo)
{
    Word differ = memo[0] ^ ok;
    const int *next = c->next + first_latch(c);
    memo[0] = ok;
    for (int i = 0; i < c->latches; i++) {
        Word w = value(val, next[i]);
        differ |= memo[1 + i] ^ w;
        memo[1 + i] = w;
    }
    return !differ;
}

int search(const Aig *c, Trace *trace)
{
    width = c->latches / 64 + 1;
    int *order = reset_order(c), watched = BUG(PROP_MASK_32) && c->bads > 32 ? 32 : c->bads;
    Word *val = alloc(var_count(c), sizeof(Word)), *state = alloc(width, sizeof(Word));
    Word *memo = alloc(256 * (size_t)(c->latches + 1), sizeof(Word));
    long work = 0;

    for (int node = -1; node < node_count; node++) {
        Word blocks = block_count(node < 0 ? initial_bits(c) : c->inputs);
        if (BUG(INPUT_BLOCKS_CAP) && blocks > 64) blocks = 64;
        if (BUG(DEPTH_BOUND_SAFE) && node >= 0 && nodes[node].depth >= 1000) break;
        if ((size_t)node_count * (width + 3) > 40000000) return UNKNOWN;
        for (Word block = 0; block < blocks; block++) {
            if ((work += var_count(c)) > 100000) {
                work = 0;
                check_time();
            }
            if (node < 0) simulate_initial(c, order, block, 1, val);
            else simulate(c, states + (size_t)node * width, block, val);
            if (node < 0 && BUG(RESET_INPUTS_LOOSE)) {
                /* Resets see a zero vector, unrelated to the inputs of the frame. */
                for (int i = 0; i < c->inputs; i++) val[1 + i] = 0;
                eval_initial(c, order, val);
                for (int i = 0; i < c->inputs; i++) val[1 + i] = counter_bit(block, i);
                eval_gates(c, val);
            }
            Word ok = allowed_lanes(c, val), counted = BUG(CONSTRAINT_LAST_FRAME) ? ONES : ok;
            for (int p = 0; p < watched; p++) {
                Word hit = value(val, c->bad[p]) & counted;
                if (!hit) continue;
                if (BUG(PROP_LANE_MIX)) hit = bad_lanes(c, val, 0, watched) & counted;
                trace->property = c->bad_origin[p];
                build_trace(c, node, block * 64 + lowest_lane(hit), trace);
                return UNSAFE;
            }
            if (node < 0 && BUG(CONSTRAINT_FIRST_FRAME)) ok = ONES;
            if (same_successors(c, val, ok, memo + block % 256 * (c->latches + 1))) continue;
            while (ok) {
                int lane = lowest_lane(ok);
                ok &= ~extract(c, val, lane, 1, state);
                add_state(state, node, block * 64 + lane);
            }
        }
    }
    return SAFE;
}
