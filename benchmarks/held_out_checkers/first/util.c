#include "checker.h"

void die(const char *why) {
    fprintf(stderr, "checker: %s\n", why);
    exit(2);
}

void *alloc(size_t count, size_t size) {
    void *p = calloc(count ? count : 1, size);
    if (!p) die("out of memory");
    return p;
}

void *resize(void *p, size_t count, size_t size) {
    p = realloc(p, (count ? count : 1) * size);
    if (!p) die("out of memory");
    return p;
}

uint64_t mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}
