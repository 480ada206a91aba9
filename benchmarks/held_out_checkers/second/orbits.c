/* Colour refinement proposes swaps of fields; each is then checked exactly. */
#include "orbits.h"
#include "bugs.h"

/* Rules and the property share one form: a sorted list of (field, kind, value). */
enum { TESTS, ASSIGNS, ADDS, PROPERTY, FIELD_SHIFT = 34, ROUNDS = 4 };
typedef uint64_t Atom;
typedef struct { Atom *atoms; int n; } Clause;

typedef struct {
    const Model *m;
    Clause *clauses; /* sorted, for bsearch */
    int nclauses, *image;
    Ints *uses;
    uint64_t *colour;
    Atom *scratch;
    bool *taken;
    Group *groups;
    int ngroups;
} Finder;

static Atom atom(int field, int kind, int value)
{
    if (kind == PROPERTY && BUG(symmetry_ignores_property_values)) value = 0;
    if (kind == ADDS && BUG(symmetry_ignores_step_size)) value = 0;
    return (Atom)field << FIELD_SHIFT | (Atom)kind << 32 | (uint32_t)value;
}

static int field_of(Atom a) { return (int)(a >> FIELD_SHIFT); }
static int kind_of(Atom a) { return (int)(a >> 32 & 3); }
static Atom role_of(Atom a) { return a & (((Atom)1 << FIELD_SHIFT) - 1); }

static int by_atom(const void *a, const void *b)
{
    Atom x = *(const Atom *)a, y = *(const Atom *)b;
    return (x > y) - (x < y);
}

static int by_clause(const void *a, const void *b)
{
    const Clause *x = a, *y = b;
    return x->n != y->n ? x->n - y->n : memcmp(x->atoms, y->atoms, x->n * sizeof(Atom));
}

static Clause clause(const Test *tests, int ntests, int kind, const Update *updates, int nupdates)
{
    Clause c = {zalloc(ntests + nupdates, sizeof(Atom)), 0};
    for (int i = 0; i < ntests; i++) c.atoms[c.n++] = atom(tests[i].field, kind, tests[i].value);
    for (int i = 0; i < nupdates; i++)
        c.atoms[c.n++] = atom(updates[i].field, updates[i].adds ? ADDS : ASSIGNS, updates[i].value);
    qsort(c.atoms, c.n, sizeof(Atom), by_atom);
    return c;
}

static void describe(Finder *x)
{
    const Model *m = x->m;
    x->clauses = zalloc(m->nrules + 1, sizeof(Clause));
    for (const Rule *r = m->rules; r < m->rules + m->nrules; r++)
        x->clauses[x->nclauses++] = clause(r->tests, r->ntests, TESTS, r->updates, r->nupdates);
    x->clauses[x->nclauses++] = clause(m->property, m->nproperty, PROPERTY, NULL, 0);
    qsort(x->clauses, x->nclauses, sizeof(Clause), by_clause);
    x->uses = zalloc(m->nfields, sizeof(Ints));
    for (int c = 0; c < x->nclauses; c++)
        for (int i = 0; i < x->clauses[c].n; i++) push(&x->uses[field_of(x->clauses[c].atoms[i])], c);
}

static void refine_colours(Finder *x)
{
    int n = x->m->nfields;
    x->colour = zalloc(n, sizeof(uint64_t));
    for (int f = 0; f < n; f++) x->colour[f] = mix(x->m->initial[f] + 1);
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t *old = copy_of(x->colour, n, sizeof(uint64_t));
        for (const Clause *c = x->clauses; c < x->clauses + x->nclauses; c++) {
            uint64_t sum = 0;
            for (int i = 0; i < c->n; i++) sum += mix(old[field_of(c->atoms[i])] + role_of(c->atoms[i]));
            for (int i = 0; i < c->n; i++) x->colour[field_of(c->atoms[i])] += mix(sum + role_of(c->atoms[i]));
        }
        free(old);
    }
}

static bool uses_preserved(Finder *x, int field)
{
    for (int k = 0; k < x->uses[field].n; k++) {
        const Clause *c = &x->clauses[x->uses[field].at[k]];
        Clause moved = {x->scratch, c->n};
        for (int i = 0; i < c->n; i++)
            moved.atoms[i] = (Atom)x->image[field_of(c->atoms[i])] << FIELD_SHIFT | role_of(c->atoms[i]);
        qsort(moved.atoms, moved.n, sizeof(Atom), by_atom);
        if (!bsearch(&moved, x->clauses, x->nclauses, sizeof(Clause), by_clause)) return false;
    }
    return true;
}

static bool swappable(Finder *x, const Ints *a, const Ints *b)
{
    if (a->n != b->n) return false;
    for (int i = 0; i < a->n; i++)
        if (x->colour[a->at[i]] != x->colour[b->at[i]] || x->m->initial[a->at[i]] != x->m->initial[b->at[i]])
            return false;
    for (int i = 0; i < a->n; i++) {
        x->image[a->at[i]] = b->at[i];
        x->image[b->at[i]] = a->at[i];
    }
    bool ok = true;
    for (int i = 0; i < a->n && ok; i++) ok = uses_preserved(x, a->at[i]) && uses_preserved(x, b->at[i]);
    for (int i = 0; i < a->n; i++) {
        x->image[a->at[i]] = a->at[i];
        x->image[b->at[i]] = b->at[i];
    }
    return ok;
}

/* Swaps with the first row generate every permutation, so no others are checked. */
static void group_rows(Finder *x, const Ints *rows)
{
    int n = x->m->nfields;
    for (int a = 0; a < n; a++) {
        if (!rows[a].n || x->taken[rows[a].at[0]]) continue;
        Group g = {.width = rows[a].n};
        for (int b = a; b < n; b++) {
            if (!rows[b].n || x->taken[rows[b].at[0]]) continue;
            if (b != a && !swappable(x, &rows[a], &rows[b])) continue;
            for (int i = 0; i < g.width; i++) push(&g.fields, rows[b].at[i]);
        }
        if (g.fields.n == g.width) continue;
        for (int i = 0; i < g.fields.n; i++) x->taken[g.fields.at[i]] = true;
        x->groups[x->ngroups++] = g;
    }
}

static int root(int *link, int f)
{
    while (link[f] != f) f = link[f] = link[link[f]];
    return f;
}

/* A process is a set of fields that rules link, leaving out the shared fields,
   which have a colour of their own. Sorting by colour lines up the rows. */
static Ints *processes(const Finder *x)
{
    int n = x->m->nfields, *link = copy_of(x->image, n, sizeof(int));
    bool *local = zalloc(n, sizeof(bool));
    for (int f = 0; f < n; f++)
        for (int g = 0; g < n; g++) local[f] |= f != g && x->colour[f] == x->colour[g];
    for (const Clause *c = x->clauses; c < x->clauses + x->nclauses; c++)
        for (int i = 0, first = -1; i < c->n; i++) {
            int f = field_of(c->atoms[i]);
            if (!local[f] || kind_of(c->atoms[i]) == PROPERTY) continue;
            if (first < 0) first = root(link, f);
            int top = root(link, f);
            link[top] = first;
        }
    Ints *rows = zalloc(n, sizeof(Ints));
    for (int f = 0; f < n; f++) {
        if (!local[f]) continue;
        Ints *row = &rows[root(link, f)];
        push(row, f);
        for (int i = row->n - 1; i && x->colour[row->at[i - 1]] > x->colour[f]; i--) {
            row->at[i] = row->at[i - 1];
            row->at[i - 1] = f;
        }
    }
    return rows;
}

Group *find_groups(const Model *m, int *count)
{
    int n = m->nfields;
    Finder x = {.m = m};
    x.image = zalloc(n, sizeof(int));
    x.scratch = zalloc(2 * (size_t)n, sizeof(Atom));
    x.taken = zalloc(n, sizeof(bool));
    x.groups = zalloc(n, sizeof(Group));
    for (int f = 0; f < n; f++) x.image[f] = f;
    describe(&x);
    refine_colours(&x);
    group_rows(&x, processes(&x));

    /* Processes that test each other merge into one, so try lone fields too. */
    Ints *singles = zalloc(n, sizeof(Ints));
    for (int f = 0; f < n; f++) push(&singles[f], f);
    group_rows(&x, singles);
    *count = x.ngroups;
    return x.groups;
}
