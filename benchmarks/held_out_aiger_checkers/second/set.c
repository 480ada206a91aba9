#include "set.h"

static uint32_t *find_slot(const Set *set, const Word *key) {
    Word hash = 0;
    for (size_t i = 0; i < set->compared_words; i++) {
        hash = (hash ^ key[i]) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    uint32_t mask = 2 * set->capacity - 1, at = (hash * 0xff51afd7ed558ccdu >> 32) & mask;
    while (set->slot[at] &&
           memcmp(set_at(set, set->slot[at] - 1), key, set->compared_words * sizeof *key))
        at = (at + 1) & mask;
    return &set->slot[at];
}

static void grow(Set *set) {
    set->capacity = set->capacity ? 2 * set->capacity : 64;
    set->data = resized(set->data, set->capacity * set->words, sizeof(Word));
    free(set->slot);
    set->slot = NEW(uint32_t, 2 * set->capacity);
    for (uint32_t i = 0; i < set->count; i++) *find_slot(set, set_at(set, i)) = i + 1;
}

Set set_new(size_t bits) {
    size_t words = (bits + 63) / 64;
    return (Set){.words = words, .compared_words = words};
}

void set_free(Set *set) {
    free(set->data);
    free(set->slot);
}

bool set_add(Set *set, const Word *key) {
    if (set->count == set->capacity) grow(set);
    uint32_t *slot = find_slot(set, key);
    if (*slot) return false;
    memcpy(set_at(set, set->count), key, set->words * sizeof *key);
    *slot = ++set->count;
    return true;
}
