/* Detection of interchangeable processes. */
#ifndef ORBITS_H
#define ORBITS_H
#include "model.h"

/* Rows of `width` fields each; every permutation of the rows is a symmetry. */
typedef struct { int width; Ints fields; } Group;

/* No field is in two groups. */
Group *find_groups(const Model *m, int *count);

#endif
