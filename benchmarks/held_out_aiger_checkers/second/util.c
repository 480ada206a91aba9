#include "util.h"
#include <time.h>

void *zeroed(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block) die("out of memory");
    return block;
}

void *resized(void *block, size_t count, size_t size) {
    block = realloc(block, (count + 1) * size);
    if (!block) die("out of memory");
    return block;
}

_Noreturn void die(const char *message) {
    fprintf(stderr, "checker: %s\n", message);
    exit(1);
}

double seconds_used(void) { return (double)clock() / CLOCKS_PER_SEC; }
