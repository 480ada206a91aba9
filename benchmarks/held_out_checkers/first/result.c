#include "checker.h"

Result no_violation(bool inconclusive) { return (Result){inconclusive ? UNKNOWN : SAFE, 0, NULL}; }

Result violation_at(const Store *st, int id) {
    int steps = 0;
    for (int i = id; i; i = st->link[i].parent) steps++;
    Result res = {VIOLATED, steps, alloc(steps, sizeof(int))};
    for (int i = id; i; i = st->link[i].parent) res.rule[--steps] = st->link[i].rule;
    return res;
}

/* One printed state, edited in place because traces can hold tens of millions of values. */
typedef struct { int n; char *text; size_t *start, room; } Row;

static void row_set(Row *row, int f, int value) {
    char digits[16];
    const char *s = digits;
    if (is_int(value)) sprintf(digits, "%d", value);
    else s = symbol_spelling(value);
    size_t len = strlen(s), old = row->start[f + 1] - row->start[f] - 1, end = row->start[row->n];
    if (end + len > row->room) row->text = resize(row->text, row->room = 2 * (end + len), 1);
    char *cell = row->text + row->start[f];
    if (len != old) {
        memmove(cell + len, cell + old, end - row->start[f] - old);
        for (int g = f + 1; g <= row->n; g++) row->start[g] += len - old;
    }
    memcpy(cell, s, len);
}

static void print_trace(const Model *m, Result res) {
    int n = m->nfields, *state = alloc(n, sizeof(int));
    Row row = {n, alloc(n, 1), alloc(n + 1, sizeof(size_t)), n};
    memset(row.text, ',', n);
    for (int f = 0; f <= n; f++) row.start[f] = f;
    for (int f = 0; f < n; f++) row_set(&row, f, state[f] = m->initial[f]);
    for (int step = 0;; step++) {
        fputs(step ? ",[" : "[", stdout);
        if (n) fwrite(row.text, 1, row.start[n] - 1, stdout);
        putchar(']');
        if (step == res.steps) break;
        Atoms set = m->rules[res.rule[step]].set;
        for (int i = 0; i < set.n; i++) {
            Atom u = set.at[i];
            int old = state[u.field], v = !u.add ? u.value : is_int(old) ? old + u.value : old;
            if (BUG(overflow_saturates) && is_int(v) && !in_range(v)) v = v < 0 ? -LIMIT : LIMIT;
            if (v != old) row_set(&row, u.field, state[u.field] = v);
        }
    }
}

void result_print(const Model *m, Result res) {
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (res.verdict == VIOLATED) {
        fputs("{\"violated\": true, \"trace\": [", stdout);
        print_trace(m, res);
        puts("]}");
    } else puts(res.verdict == SAFE ? "{\"violated\": false}" : "{\"violated\": \"unknown\"}");
}
