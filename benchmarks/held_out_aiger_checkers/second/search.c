/* Breadth-first reachability. Frame 0 is not a stored state: resets may tie it to the inputs. */
#include "bugs.h"
#include "engine.h"
#include "frame.h"
#include "set.h"

#define TIME_LIMIT 5.0
enum { MAX_FREE_VARS = 26, MAX_BYTES = 1 << 28, MEMO_FROM_FREE_VARS = 7, FRAME_ZERO = -1 };

typedef struct {
    int from;        /* a state's number, or FRAME_ZERO */
    uint32_t choice; /* the values of that frame's free variables */
} Edge;

typedef struct {
    const Aig *g;
    Frame frame;
    Set states, expanded; /* states reached; fingerprints of costly frames already done */
    Edge *edge;           /* how each state was first reached */
    uint32_t edge_room;
    Word *next, *key;
    Edge failure;
    int bad;
    unsigned blocks_done;
} Search;

static void enter(Search *s, int from) {
    frame_enter(&s->frame, from == FRAME_ZERO ? NULL : set_at(&s->states, from));
}

static void add_state(Search *s, const Word *state, Edge edge) {
    if (!set_add(&s->states, state)) return;
    if (s->edge_room < s->states.capacity) {
        s->edge_room = s->states.capacity;
        s->edge = resized(s->edge, s->edge_room, sizeof(Edge));
    }
    if (BUG(SIZE_PARENT) && edge.from != FRAME_ZERO) edge.from = (uint16_t)edge.from;
    if (BUG(SIZE_CHOICE)) edge.choice = (uint8_t)edge.choice;
    s->edge[s->states.count - 1] = edge;
}

static bool find_failure(Search *s, Word legal, int from, uint32_t block) {
    const Aig *g = s->g;
    int bads = BUG(PROP_LIMIT) && g->bads > 32 ? 32 : g->bads;
    Word failing = 0;
    for (int i = 0; i < bads; i++) failing |= word_of(s->frame.value, g->bad[i]);
    if (!BUG(CON_LAST_FRAME)) failing &= legal;
    if (!failing) return false;
    int lane = __builtin_ctzll(failing);
    Word chosen = BUG(PROP_LANE) ? failing : (Word)1 << lane;
    for (s->bad = 0; !(word_of(s->frame.value, g->bad[s->bad]) & chosen);) s->bad++;
    s->failure = (Edge){from, block * 64 + lane};
    return true;
}

/* Adds each distinct successor among the lanes. The decided bits are already in s->next. */
static void add_successors(Search *s, Word lanes, int from, uint32_t block) {
    const Frame *f = &s->frame;
    while (lanes) {
        int lane = __builtin_ctzll(lanes);
        Word different = 0;
        for (int k = 0; k < f->varyings; k++) {
            unsigned i = f->varying[k];
            Word next = word_of(f->value, s->g->next[i]), bit = next >> lane & 1;
            s->next[i / 64] = (s->next[i / 64] & ~((Word)1 << i % 64)) | bit << i % 64;
            different |= next ^ -bit;
        }
        add_state(s, s->next, (Edge){from, block * 64 + lane});
        lanes &= different;
    }
}

static bool already_expanded(Search *s) {
    if (s->frame.free_vars < MEMO_FROM_FREE_VARS || set_bytes(&s->expanded) > MAX_BYTES / 4)
        return false;
    frame_fingerprint(&s->frame, s->key);
    return !set_add(&s->expanded, s->key);
}

static bool exhausted(Search *s) {
    return set_bytes(&s->states) > MAX_BYTES ||
           (++s->blocks_done % 256 == 0 && seconds_used() > TIME_LIMIT);
}

/* Tries every choice in one frame. */
static Verdict expand(Search *s, int from) {
    const Aig *g = s->g;
    Frame *f = &s->frame;
    enter(s, from);
    if (f->free_vars > MAX_FREE_VARS || exhausted(s)) return UNKNOWN;
    if (from != FRAME_ZERO && already_expanded(s)) return SAFE;
    memset(s->next, 0, s->states.words * sizeof(Word));
    for (int i = 0; i < g->latches; i++)
        s->next[i / 64] |= (word_of(f->value, g->next[i]) & 1) << i % 64;

    for (uint32_t block = 0; block < block_count(f->free_vars); block++) {
        if (exhausted(s)) return UNKNOWN;
        frame_simulate(f, block);
        Word legal = ALL_ONES;
        for (int i = 0; i < g->constraints; i++) legal &= word_of(f->value, g->constraint[i]);
        if (find_failure(s, legal, from, block)) return VIOLATED;
        if (BUG(CON_FIRST_FRAME) && from == FRAME_ZERO) legal = ALL_ONES;
        add_successors(s, legal, from, block);
    }
    return SAFE;
}

/* Stores the first state that the all-zero choice gives, without queueing it. */
static void mark_first_state(Search *s) {
    const Aig *g = s->g;
    Word *value = NEW(Word, var_count(g));
    simulate(s->frame.first_order, s->frame.first_count, value);
    for (int i = 0; i < g->latches; i++) s->next[i / 64] |= (value[latch_var(g, i)] & 1) << i % 64;
    add_state(s, s->next, (Edge){FRAME_ZERO, 0});
    free(value);
}

static Trace build_trace(Search *s) {
    const Aig *g = s->g;
    int frames = 1;
    for (Edge e = s->failure; e.from != FRAME_ZERO; e = s->edge[e.from]) frames++;
    if (BUG(SIZE_DEPTH) && frames > 1000) frames = 1000;
    Trace t = {s->bad, frames, NEW(bool, g->latches), NEW(bool, (size_t)frames * g->inputs)};
    Edge e = s->failure;
    for (size_t row = frames; row-- > 0;) {
        enter(s, e.from);
        for (int i = 0; i < s->frame.free_vars; i++) {
            int v = s->frame.free_var[i];
            if (is_input(g, v)) t.input[row * g->inputs + v - 1] = e.choice >> i & 1;
            else t.latch[latch_index(g, v)] = e.choice >> i & 1;
        }
        if (e.from != FRAME_ZERO) e = s->edge[e.from];
    }
    return t;
}

Verdict search(const Aig *g, int frames, Trace *trace) {
    if (!frames) return SAFE;
    Search s = {.g = g, .frame = frame_new(g), .states = set_new(g->latches),
                .expanded = set_new(2 * (size_t)var_count(g))};
    s.next = NEW(Word, s.states.words);
    s.key = NEW(Word, s.expanded.words);
    if (BUG(SIZE_STATE) && g->latches > 64) s.states.compared_words = g->latches / 64;
    if (BUG(RESET_VISITED)) mark_first_state(&s);

    uint32_t head = s.states.count;
    Verdict verdict = expand(&s, FRAME_ZERO);
    for (int depth = 1; verdict == SAFE && depth < frames && head < s.states.count; depth++)
        for (uint32_t end = s.states.count; verdict == SAFE && head < end; head++)
            verdict = expand(&s, (int)head);
    if (verdict == VIOLATED) *trace = build_trace(&s);

    frame_free(&s.frame);
    set_free(&s.states);
    set_free(&s.expanded);
    free(s.edge);
    free(s.next);
    free(s.key);
    return verdict;
}
