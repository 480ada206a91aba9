/* Input elimination: three reasons to tie an input to a constant. */
#include "bugs.h"
#include "preprocess.h"

/* An input that is itself a constraint has only one legal value. */
void find_forced_inputs(const Aig *g, Lit *subst) {
    for (int i = 0; i < g->constraints; i++) {
        Lit lit = g->constraint[i];
        if (is_input(g, VAR(lit))) subst[VAR(lit)] = !SIGN(lit);
    }
}

/* An input for which only one value can help to reach a violation takes that value. */
void find_unate_inputs(const Aig *g, Lit *subst) {
    bool *helps = NEW(bool, LIT(var_count(g)));
    for (int i = 0; i < g->bads; i++) helps[g->bad[i]] = true;
    for (int i = 0; i < g->constraints; i++) helps[g->constraint[i] ^ BUG(UNATE_CONSTRAINT)] = true;
    for (int i = 0; i < g->latches; i++) {
        helps[g->next[i]] = helps[g->next[i] ^ 1] = true;
        if (!BUG(UNATE_RESET)) helps[g->reset[i]] = helps[g->reset[i] ^ 1] = true;
    }
    for (int i = g->gates - 1; i >= 0; i--) {
        Gate n = g->gate[i];
        for (Lit sign = 0; sign < 2; sign++)
            if (helps[LIT(n.out) ^ sign]) helps[n.a ^ sign] = helps[n.b ^ sign] = true;
    }
    for (int v = 1; v <= g->inputs; v++)
        if (helps[LIT(v)] != helps[LIT(v) ^ 1]) subst[v] = helps[LIT(v)];
    free(helps);
}

static void count_reads(int *reads, const Lit *lit, int count) {
    for (int i = 0; i < count; i++) reads[VAR(lit[i])]++;
}

/* The AND of two inputs that nothing else reads is as free as either of them. */
void find_input_pairs(const Aig *g, Lit *subst) {
    int *reads = NEW(int, var_count(g));
    count_reads(reads, g->bad, g->bads);
    count_reads(reads, g->constraint, g->constraints);
    count_reads(reads, g->reset, g->latches);
    if (!BUG(PAIR_NEXT)) count_reads(reads, g->next, g->latches);
    for (const Gate *n = g->gate; n < g->gate + g->gates; n++) {
        reads[VAR(n->a)]++;
        reads[VAR(n->b)]++;
    }
    for (const Gate *n = g->gate; n < g->gate + g->gates; n++) {
        int a = VAR(n->a), b = VAR(n->b);
        if (is_input(g, a) && is_input(g, b) && reads[a] == 1 && reads[b] == 1)
            subst[b] = !SIGN(n->b);
    }
    free(reads);
}
