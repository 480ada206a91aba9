#include "checker.h"

static void add_users(uint64_t *row, Atoms list, const uint64_t *users, int words) {
    for (int i = 0; i < list.n; i++)
        for (int w = 0; w < words; w++) row[w] |= users[list.at[i].field * words + w];
}

/* Two rules conflict if one writes a field that the other tests or writes. */
uint64_t *conflict_matrix(const Model *m) {
    int words = rule_words(m);
    uint64_t *readers = alloc((size_t)m->nfields * words, sizeof *readers);
    uint64_t *writers = alloc((size_t)m->nfields * words, sizeof *writers);
    uint64_t *matrix = alloc((size_t)m->nrules * words, sizeof *matrix);
    for (int r = 0; r < m->nrules; r++) {
        const Rule *rule = &m->rules[r];
        for (int i = 0; i < rule->when.n; i++) set_bit(readers + rule->when.at[i].field * words, r);
        for (int i = 0; i < rule->set.n; i++) set_bit(writers + rule->set.at[i].field * words, r);
    }
    for (int r = 0; r < m->nrules; r++) {
        const Rule *rule = &m->rules[r];
        uint64_t *row = matrix + r * words;
        add_users(row, rule->when, writers, words);
        if (!BUG(conflict_one_way)) add_users(row, rule->set, readers, words);
        if (!BUG(writes_assumed_to_commute)) add_users(row, rule->set, writers, words);
    }
    free(readers);
    free(writers);
    return matrix;
}
