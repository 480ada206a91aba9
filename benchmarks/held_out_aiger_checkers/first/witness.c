/* Lifts a trace of the reduced circuit to the original one, and prints results. */
#include "bugs.h"
#include "engine.h"

#include <stdio.h>

static void print_bits(const bool *bits, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        putchar('0' + bits[i]);
    putchar('\n');
}

/* All frames' inputs. Removed ones are 0 unless they were tied to 1. */
static bool *lift_inputs(const Aig *original, const Aig *reduced, const bool *fixed_high,
                         const Trace *t)
{
    size_t width = original->inputs.size, kept = reduced->inputs.size;
    bool *inputs = zalloc(t->frames * width, sizeof *inputs);
    for (unsigned time = 0; time < t->frames; time++) {
        bool *row = inputs + time * width;
        for (unsigned i = 0; i < width; i++)
            row[i] = fixed_high[i] && !bug(LIFT_FIXED_INPUT);
        for (unsigned i = 0; i < kept; i++) {
            unsigned origin = reduced->node[reduced->inputs.at[i]].origin;
            row[bug(LIFT_INPUT_INDEX) ? i : origin] = t->inputs[time * kept + i];
        }
    }
    return inputs;
}

static bool value_of(const bool *value, Lit l) { return value[l / 2] ^ (l & 1); }

/* Completes the uninitialised latches' values by evaluating all other resets. */
static void evaluate_resets(const Aig *g, const bool *inputs, bool *latches)
{
    bool *value = zalloc(g->size, sizeof *value);
    Vec order = aig_order(g, true);
    for (unsigned i = 0; i < order.size; i++) {
        unsigned v = order.at[i];
        const Node *n = &g->node[v];
        if (n->kind == INPUT) {
            value[v] = inputs[n->origin];
        } else if (n->kind == GATE) {
            value[v] = value_of(value, n->left) && value_of(value, n->right);
        } else if (n->kind == LATCH) {
            if (!is_uninit(g, v))
                latches[n->origin] = value_of(value, n->reset);
            value[v] = latches[n->origin];
        }
    }
    free(order.at);
    free(value);
}

static bool *lift_latches(const Aig *original, const Aig *reduced, const bool *inputs,
                          const Trace *t)
{
    unsigned count = original->latches.size;
    bool *latches = zalloc(count, sizeof *latches), *kept = zalloc(count, sizeof *kept);
    for (unsigned i = 0; i < reduced->latches.size; i++) {
        unsigned origin = reduced->node[reduced->latches.at[i]].origin;
        latches[origin] = t->start[i];
        kept[origin] = true;
    }
    size_t time = bug(LIFT_RESET_FRAME) ? t->frames - 1 : 0;
    evaluate_resets(original, inputs + time * original->inputs.size, latches);
    if (bug(LIFT_REMOVED_LATCH))
        for (unsigned i = 0; i < count; i++)
            latches[i] &= kept[i];
    free(kept);
    return latches;
}

void print_witness(const Aig *original, const Aig *reduced, const bool *fixed_high, const Trace *t)
{
    size_t width = original->inputs.size;
    bool *inputs = lift_inputs(original, reduced, fixed_high, t);
    bool *latches = lift_latches(original, reduced, inputs, t);
    printf("1\nb%u\n", reduced->bad_ids.at[t->bad]);
    print_bits(latches, original->latches.size);
    for (unsigned time = 0; time < t->frames; time++)
        print_bits(inputs + time * width, width);
    puts(".");
    free(inputs);
    free(latches);
}

void print_safe(const Aig *original)
{
    puts("0");
    for (unsigned i = 0; i < original->bads.size; i++)
        printf(i ? " b%u" : "b%u", i);
    puts("\n.");
}
