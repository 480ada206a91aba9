/* Allocation, growable vectors, fatal errors and the time limit. */
#ifndef UTIL_H
#define UTIL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    unsigned *at;
    unsigned size, capacity;
} Vec;

void push(Vec *v, unsigned x);

void *zalloc(size_t count, size_t size);
void *resize(void *p, size_t count, size_t size);

_Noreturn void die(const char *message);
_Noreturn void give_up(void);

/* Accounts for some work, and gives up once the time is used. */
void spend(size_t work);

#endif
