#include "store.h"
#include "bugs.h"

static uint32_t hash_state(const Word *s, int words)
{
    uint64_t h = 0;
    for (int i = 0; i < words; i++) {
        h = (h ^ s[i]) * 0x9e3779b97f4a7c15u;
        h ^= h >> 32;
    }
    return (uint32_t)mix(h);
}

static bool same_state(const Store *st, int id, const Word *s, uint32_t hash)
{
    if (BUG(hash_equality_only)) return st->entries[id].hash == hash;
    size_t bytes = st->words * (BUG(memcmp_word_count) ? 1 : sizeof(Word));
    return !memcmp(store_state(st, id), s, bytes);
}

static int *bucket(const Store *st, const Word *s, uint32_t hash)
{
    uint32_t mask = 2u * st->cap - 1, i = hash & mask;
    while (st->table[i] && !same_state(st, st->table[i] - 1, s, hash)) i = (i + 1) & mask;
    return &st->table[i];
}

static void grow(Store *st)
{
    st->cap = st->cap ? 2 * st->cap : 64;
    st->states = resize(st->states, (size_t)st->cap * st->words, sizeof(Word));
    st->entries = resize(st->entries, st->cap, sizeof(Entry));
    free(st->table);
    st->table = zalloc(2 * (size_t)st->cap, sizeof(int));
    uint32_t mask = 2u * st->cap - 1;
    for (int id = 0; id < st->n; id++) {
        uint32_t i = st->entries[id].hash & mask;
        while (st->table[i]) i = (i + 1) & mask;
        st->table[i] = id + 1;
    }
}

Store store_new(const Space *sp)
{
    Store st = {.words = sp->words};
    int id;
    store_add(&st, sp->initial, 0, -1, &id);
    return st;
}

void store_free(Store *st)
{
    free(st->states);
    free(st->entries);
    free(st->table);
}

int store_find(const Store *st, const Word *s)
{
    return *bucket(st, s, hash_state(s, st->words)) - 1;
}

bool store_add(Store *st, const Word *s, int parent, int rule, int *id)
{
    if (st->n == st->cap) grow(st);
    uint32_t hash = hash_state(s, st->words);
    int *b = bucket(st, s, hash);
    if (*b) {
        *id = *b - 1;
        return false;
    }
    *id = st->n++;
    *b = st->n;
    memcpy(st->states + (size_t)*id * st->words, s, st->words * sizeof(Word));
    st->entries[*id] = (Entry){BUG(parent_index_16_bits) ? (uint16_t)parent : parent, rule, hash};
    return true;
}

Ints store_path(const Store *st, int id)
{
    Ints path = {0};
    for (; id; id = st->entries[id].parent) push(&path, st->entries[id].rule);
    reverse(&path);
    return path;
}
