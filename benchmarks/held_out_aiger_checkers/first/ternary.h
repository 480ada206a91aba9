/* Three-valued logic. A value is the set of Boolean values a signal may take. */
#ifndef TERNARY_H
#define TERNARY_H

#include "aig.h"

typedef uint8_t Ternary;
enum { ZERO = 1, ONE = 2, EITHER = ZERO | ONE };

static inline Ternary ternary_lit(const Ternary *value, Lit l)
{
    static const Ternary with_sign[2][4] = {{0, ZERO, ONE, EITHER}, {0, ONE, ZERO, EITHER}};
    return with_sign[l & 1][value[l / 2]];
}

static inline Ternary ternary_gate(const Ternary *value, const Node *n)
{
    Ternary a = ternary_lit(value, n->left), b = ternary_lit(value, n->right);
    return ((a | b) & ZERO) | (a & b & ONE);
}

#endif
