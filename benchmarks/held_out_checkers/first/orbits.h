#ifndef ORBITS_H
#define ORBITS_H
#include "checker.h"

/* Interchangeable blocks of fields: block b is field[b * width] onwards. */
typedef struct { int blocks, width, *field; } Family;
typedef struct { int n; Family *family; } Families;
Families find_families(const Packed *p);
#endif
