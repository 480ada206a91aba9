#include "checker.h"

/* The table has twice `room` slots, each zero or a state number plus one. */
Store store_new(int words) {
    int room = 64;
    return (Store){words, 0, room, alloc(2 * room, sizeof(int)),
                   alloc((size_t)room * words, sizeof(uint64_t)), alloc(room, sizeof(Link))};
}

void store_free(Store *st) {
    free(st->table);
    free(st->keys);
    free(st->link);
}

static uint32_t hash_of(const Store *st, const uint64_t *key) {
    uint64_t h = 0;
    for (int w = 0; w < st->words; w++) h = mix(h ^ key[w]);
    return (uint32_t)h;
}

static bool same(const Store *st, int id, const uint64_t *key, uint32_t hash) {
    if (BUG(hash_taken_for_identity)) return st->link[id].hash == hash;
    size_t size = BUG(key_compare_counts_words) ? (size_t)st->words : st->words * sizeof *key;
    return !memcmp(st->keys + (size_t)id * st->words, key, size);
}

static int *probe(const Store *st, const uint64_t *key, uint32_t hash) {
    uint32_t mask = 2u * st->room - 1, i = hash & mask;
    while (st->table[i] && !same(st, st->table[i] - 1, key, hash)) i = (i + 1) & mask;
    return &st->table[i];
}

static void grow(Store *st) {
    st->room *= 2;
    st->keys = resize(st->keys, (size_t)st->room * st->words, sizeof(uint64_t));
    st->link = resize(st->link, st->room, sizeof(Link));
    free(st->table);
    st->table = alloc(2 * (size_t)st->room, sizeof(int));
    uint32_t mask = 2u * st->room - 1;
    for (int id = 0; id < st->count; id++) {
        uint32_t i = st->link[id].hash & mask;
        while (st->table[i]) i = (i + 1) & mask;
        st->table[i] = id + 1;
    }
}

int store_find(const Store *st, const uint64_t *key) {
    return *probe(st, key, hash_of(st, key)) - 1;
}

int store_add(Store *st, const uint64_t *key, int parent, int rule, bool *fresh) {
    if (st->count == st->room) grow(st);
    uint32_t hash = hash_of(st, key);
    int *slot = probe(st, key, hash);
    *fresh = !*slot;
    if (*fresh) {
        if (BUG(parent_link_16_bits)) parent = (uint16_t)parent;
        memcpy(st->keys + (size_t)st->count * st->words, key, st->words * sizeof *key);
        st->link[st->count] = (Link){parent, rule, hash};
        *slot = ++st->count;
    }
    return *slot - 1;
}

void store_get(const Store *st, int id, uint64_t *out) {
    memcpy(out, st->keys + (size_t)id * st->words, st->words * sizeof *out);
}
