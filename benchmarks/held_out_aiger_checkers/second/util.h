/* Allocation, errors and the effort limit. */
#ifndef UTIL_H
#define UTIL_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEW(type, count) ((type *)zeroed((count), sizeof(type)))

void *zeroed(size_t count, size_t size);
void *resized(void *block, size_t count, size_t size);
_Noreturn void die(const char *message);
double seconds_used(void);

#endif
