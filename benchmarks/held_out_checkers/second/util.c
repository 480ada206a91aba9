#include "util.h"

void die(const char *why)
{
    fprintf(stderr, "checker: %s\n", why);
    exit(2);
}

void *zalloc(size_t count, size_t size)
{
    void *p = calloc(count ? count : 1, size);
    if (!p) die("out of memory");
    return p;
}

void *resize(void *p, size_t count, size_t size)
{
    p = realloc(p, (count ? count : 1) * size);
    if (!p) die("out of memory");
    return p;
}

void *copy_of(const void *p, size_t count, size_t size)
{
    return memcpy(zalloc(count, size), p, count * size);
}

void push(Ints *list, int x)
{
    if (list->n == list->cap) {
        list->cap = list->cap ? 2 * list->cap : 8;
        list->at = resize(list->at, list->cap, sizeof(int));
    }
    list->at[list->n++] = x;
}

void reverse(Ints *list)
{
    for (int i = 0, j = list->n - 1; i < j; i++, j--) {
        int x = list->at[i];
        list->at[i] = list->at[j];
        list->at[j] = x;
    }
}
