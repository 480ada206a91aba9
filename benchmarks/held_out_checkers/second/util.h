/* Allocation that cannot fail, and a growable list of ints. */
#ifndef UTIL_H
#define UTIL_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int *at; int n, cap; } Ints;

_Noreturn void die(const char *why);
void *zalloc(size_t count, size_t size);
void *resize(void *p, size_t count, size_t size);
void *copy_of(const void *p, size_t count, size_t size);
void push(Ints *list, int x);
void reverse(Ints *list);

static inline uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

#endif
