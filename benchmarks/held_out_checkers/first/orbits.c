/* Colour refinement proposes interchangeable blocks, and each swap is then checked exactly. */
#include "orbits.h"

typedef struct {
    const Model *m;
    uint64_t *colour, *signature;
    int *perm;
    bool *taken;
    Families found;
} Finder;

static int operand(Atom a) { return a.add && BUG(symmetry_ignores_amounts) ? 0 : a.value; }

static uint64_t atom_hash(Atom a, int role) {
    return mix((uint64_t)operand(a) * 8 + (uint64_t)(role * 2 + a.add));
}

static uint64_t rule_hash(const Rule *rule, const uint64_t *tag) {
    uint64_t h = 0;
    for (int i = 0; i < rule->when.n; i++)
        h += mix(atom_hash(rule->when.at[i], 0) ^ tag[rule->when.at[i].field]);
    for (int i = 0; i < rule->set.n; i++)
        h += mix(atom_hash(rule->set.at[i], 1) ^ tag[rule->set.at[i].field]);
    return h;
}

static void spread(Atoms list, int role, uint64_t h, uint64_t *colour) {
    for (int i = 0; i < list.n; i++) colour[list.at[i].field] += mix(h ^ atom_hash(list.at[i], role));
}

static void colour_fields(Finder *fd) {
    const Model *m = fd->m;
    uint64_t *next = alloc(m->nfields, sizeof *next);
    for (int f = 0; f < m->nfields; f++) fd->colour[f] = mix((uint64_t)m->initial[f]);
    if (!BUG(symmetry_ignores_property)) spread(m->property, 2, 0, fd->colour);
    for (int round = 0; round < 4; round++) {
        for (int f = 0; f < m->nfields; f++) next[f] = mix(fd->colour[f]);
        for (int r = 0; r < m->nrules; r++) {
            uint64_t h = rule_hash(&m->rules[r], fd->colour);
            spread(m->rules[r].when, 0, h, next);
            spread(m->rules[r].set, 1, h, next);
        }
        memcpy(fd->colour, next, m->nfields * sizeof *next);
    }
    free(next);
}

static bool maps_to(Atoms a, Atoms b, const int *perm) {
    if (a.n != b.n) return false;
    for (int i = 0; i < a.n; i++) {
        const Atom *image = atom_on(b, perm[a.at[i].field]);
        if (!image || image->add != a.at[i].add || operand(*image) != operand(a.at[i])) return false;
    }
    return true;
}

static bool moves(Atoms list, const int *perm) {
    for (int i = 0; i < list.n; i++)
        if (perm[list.at[i].field] != list.at[i].field) return true;
    return false;
}

static bool is_automorphism(const Finder *fd) {
    const Model *m = fd->m;
    uint64_t tag[m->nfields];
    for (int f = 0; f < m->nfields; f++) tag[f] = (uint64_t)fd->perm[f];
    for (int r = 0; r < m->nrules; r++) {
        const Rule *a = &m->rules[r];
        if (!moves(a->when, fd->perm) && !moves(a->set, fd->perm)) continue;
        uint64_t h = rule_hash(a, tag);
        bool found = false;
        for (int q = 0; q < m->nrules && !found; q++)
            found = fd->signature[q] == h && maps_to(a->when, m->rules[q].when, fd->perm) &&
                    maps_to(a->set, m->rules[q].set, fd->perm);
        if (!found) return false;
    }
    return BUG(symmetry_ignores_property) || maps_to(m->property, m->property, fd->perm);
}

static bool can_swap(Finder *fd, const int *a, const int *b, int width) {
    for (int i = 0; i < width; i++)
        if (fd->colour[a[i]] != fd->colour[b[i]]) return false;
    for (int f = 0; f < fd->m->nfields; f++) fd->perm[f] = f;
    for (int i = 0; i < width; i++) {
        fd->perm[a[i]] = b[i];
        fd->perm[b[i]] = a[i];
    }
    return is_automorphism(fd);
}

/* Sorted by colour so that corresponding fields of two blocks line up. */
static int members(const Finder *fd, const int *block, int id, int *out) {
    int n = 0;
    for (int f = 0; f < fd->m->nfields; f++) {
        if (block[f] != id || fd->taken[f]) continue;
        int i = n++;
        for (; i && fd->colour[out[i - 1]] > fd->colour[f]; i--) out[i] = out[i - 1];
        out[i] = f;
    }
    return n;
}

static void group_blocks(Finder *fd, const int *block) {
    int n = fd->m->nfields;
    for (int a = 0; a < n; a++) {
        Family fam = {1, 0, alloc(n, sizeof(int))};
        fam.width = members(fd, block, a, fam.field);
        for (int b = a + 1; fam.width && b < n; b++) {
            int *other = fam.field + fam.blocks * fam.width;
            if (members(fd, block, b, other) == fam.width && can_swap(fd, fam.field, other, fam.width))
                fam.blocks++;
        }
        if (fam.blocks == 1) {
            free(fam.field);
            continue;
        }
        for (int i = 0; i < fam.blocks * fam.width; i++) fd->taken[fam.field[i]] = true;
        fd->found.family[fd->found.n++] = fam;
    }
}

static void join(const Finder *fd, int *block, Atoms list, int *into) {
    for (int i = 0; i < list.n; i++) {
        int f = list.at[i].field, old = block[f];
        if (fd->taken[f]) continue;
        if (*into < 0) *into = old;
        for (int g = 0; old != *into && g < fd->m->nfields; g++)
            if (block[g] == old) block[g] = *into;
    }
}

Families find_families(const Packed *p) {
    const Model *m = p->model;
    int n = m->nfields, *block = alloc(n, sizeof(int));
    Finder fd = {m, alloc(n, sizeof(uint64_t)), alloc(m->nrules, sizeof(uint64_t)),
                 alloc(n, sizeof(int)), alloc(n, sizeof(bool)), {0, alloc(n, sizeof(Family))}};
    for (int f = 0; f < n; f++) fd.colour[f] = (uint64_t)f;
    for (int r = 0; r < m->nrules; r++) fd.signature[r] = rule_hash(&m->rules[r], fd.colour);
    colour_fields(&fd);
    /* A field with a unique colour is shared, and must not glue processes together. */
    for (int f = 0; f < n; f++) {
        int alike = 0;
        for (int g = 0; g < n; g++) alike += fd.colour[g] == fd.colour[f];
        fd.taken[f] = alike == 1;
        block[f] = f;
    }
    for (int r = 0; r < m->nrules; r++) {
        int into = -1;
        join(&fd, block, m->rules[r].when, &into);
        join(&fd, block, m->rules[r].set, &into);
    }
    group_blocks(&fd, block);
    /* Fields that test each other end up in one block but may still swap singly. */
    for (int f = 0; f < n; f++) {
        block[f] = f;
        fd.taken[f] |= p->dom.field[f].n == 1;
    }
    group_blocks(&fd, block);
    return fd.found;
}
