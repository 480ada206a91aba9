/* Allocation, growable vectors, fatal errors and the time limit. */
#include "util.h"

#include <stdio.h>
#include <time.h>

enum { CPU_SECONDS = 6, WORK_PER_CLOCK_CHECK = 1 << 20 };

void die(const char *message)
{
    fprintf(stderr, "checker: %s\n", message);
    exit(1);
}

void give_up(void)
{
    puts("UNKNOWN");
    exit(0);
}

void spend(size_t work)
{
    static size_t pending;
    pending += work;
    if (pending < WORK_PER_CLOCK_CHECK)
        return;
    pending = 0;
    if (clock() / CLOCKS_PER_SEC >= CPU_SECONDS)
        give_up();
}

void *zalloc(size_t count, size_t size)
{
    void *p = calloc(count + 1, size);
    if (!p)
        give_up();
    return p;
}

void *resize(void *p, size_t count, size_t size)
{
    p = realloc(p, count * size);
    if (!p)
        give_up();
    return p;
}

void push(Vec *v, unsigned x)
{
    if (v->size == v->capacity) {
        v->capacity = 2 * v->capacity + 8;
        v->at = resize(v->at, v->capacity, sizeof *v->at);
    }
    v->at[v->size++] = x;
}
