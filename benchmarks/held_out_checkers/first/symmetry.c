#include "orbits.h"

static int row_width;

static int compare_rows(const void *a, const void *b) {
    const int *x = a, *y = b;
    for (int i = 0; i < row_width; i++)
        if (x[i] != y[i]) return x[i] < y[i] ? -1 : 1;
    return 0;
}

/* Sorts values, not codes, because twin fields may number their values differently. */
static void sort_blocks(const Packed *p, const Family *fam, int first, int width, uint64_t *s) {
    int rows[fam->blocks * width];
    for (int b = 0; b < fam->blocks; b++)
        for (int i = 0; i < width; i++) {
            int f = fam->field[b * fam->width + first + i];
            rows[b * width + i] = p->dom.field[f].value[get_code(p, s, f)];
        }
    row_width = width;
    qsort(rows, fam->blocks, width * sizeof(int), compare_rows);
    for (int b = 0; b < fam->blocks; b++)
        for (int i = 0; i < width; i++) {
            int f = fam->field[b * fam->width + first + i];
            int code = domain_code(&p->dom.field[f], rows[b * width + i]);
            put_code(p, s, f, code < 0 ? 0 : code);
        }
}

static void canonicalise(const Packed *p, Families fs, uint64_t *s) {
    for (const Family *fam = fs.family; fam < fs.family + fs.n; fam++) {
        int width = BUG(columns_sorted_separately) ? 1 : fam->width;
        for (int first = 0; first < fam->width; first += width) sort_blocks(p, fam, first, width, s);
    }
}

/* A family of constants has nothing to sort. */
static Families without_constants(const Packed *p, Families fs) {
    int n = 0;
    for (int k = 0; k < fs.n; k++) {
        bool varies = false;
        for (int i = 0; i < fs.family[k].width; i++) varies |= p->dom.field[fs.family[k].field[i]].n > 1;
        if (varies) fs.family[n++] = fs.family[k];
    }
    fs.n = n;
    return fs;
}

/* Expanding the first real state met in each orbit keeps traces valid as they are. */
Result run_symmetry(const Model *m) {
    const Packed *p = pack_model(m);
    Families fs = without_constants(p, find_families(p));
    Store st = store_new(p->words), orbits = store_new(p->words);
    uint64_t s[p->words], t[p->words], key[p->words];
    bool fresh, overflow = false;
    store_add(&st, p->initial, 0, 0, &fresh);
    store_add(&orbits, p->initial, 0, 0, &fresh);
    for (int id = 0; id < st.count; id++) {
        store_get(&st, id, s);
        if (is_bad(p, s)) return violation_at(&st, id);
        EACH_ENABLED(r, p, s) {
            if (!fire(p, s, r, t)) {
                overflow = true;
                continue;
            }
            if (!memcmp(s, t, sizeof s) || store_find(&st, t) >= 0) continue;
            memcpy(key, t, sizeof key);
            canonicalise(p, fs, key);
            store_add(&orbits, key, 0, 0, &fresh);
            if (fresh) store_add(&st, BUG(trace_left_permuted) ? key : t, id, r, &fresh);
        }
    }
    return no_violation(overflow);
}
