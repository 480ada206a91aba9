/* Lifts a trace of the reduced circuit back to the circuit in the file. */
#include "bugs.h"
#include "engine.h"
#include "sim.h"

static void copy_inputs(const Aig *original, const Aig *reduced, const Trace *from, Trace *to) {
    for (size_t row = 0; row < (size_t)to->frames; row++)
        for (int i = 0; i < reduced->inputs; i++)
            to->input[row * original->inputs + reduced->input_origin[i]] =
                from->input[row * reduced->inputs + i];
}

static void fill_fixed_inputs(const Aig *original, const bool *fixed, Trace *t) {
    size_t rows = BUG(LIFT_FIXED) ? 1 : t->frames;
    for (size_t row = 0; row < rows; row++)
        for (int i = 0; i < original->inputs; i++)
            if (fixed[i]) t->input[row * original->inputs + i] = true;
}

/* Computes every latch's first value from the first inputs and the uninitialised latches. */
static void evaluate_resets(const Aig *g, Trace *t) {
    Word *value = NEW(Word, var_count(g));
    for (int i = 0; i < g->inputs; i++) value[input_var(i)] = t->input[i];
    for (int i = 0; i < g->latches; i++) value[latch_var(g, i)] = t->latch[i];
    int count;
    Gate *order = first_frame_gates(g, &count);
    simulate(order, count, value);
    for (int i = 0; i < g->latches; i++) t->latch[i] = value[latch_var(g, i)] & 1;
    free(order);
    free(value);
}

static void clear_dropped_latches(const Aig *original, const Aig *reduced, Trace *t) {
    for (int i = 0, kept = 0; i < original->latches; i++) {
        if (kept < reduced->latches && reduced->latch_origin[kept] == i) kept++;
        else t->latch[i] = false;
    }
}

Trace lift(const Aig *original, const Aig *reduced, const bool *fixed, const Trace *trace) {
    Trace t = {reduced->bad_origin[trace->bad], trace->frames, NEW(bool, original->latches),
               NEW(bool, (size_t)trace->frames * original->inputs)};
    copy_inputs(original, reduced, trace, &t);
    for (int i = 0; i < reduced->latches; i++)
        t.latch[BUG(LIFT_UNINIT) ? i : reduced->latch_origin[i]] = trace->latch[i];
    if (!BUG(LIFT_ORDER)) fill_fixed_inputs(original, fixed, &t);
    evaluate_resets(original, &t);
    if (BUG(LIFT_ORDER)) fill_fixed_inputs(original, fixed, &t);
    if (BUG(LIFT_DROPPED)) clear_dropped_latches(original, reduced, &t);
    return t;
}
