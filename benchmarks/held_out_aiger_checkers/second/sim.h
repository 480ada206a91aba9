/* Simulation: 64 patterns at a time, or one pattern in three values. */
#ifndef SIM_H
#define SIM_H
#include "aig.h"

typedef uint64_t Word;
#define ALL_ONES (~(Word)0)

static inline Word word_of(const Word *value, Lit lit) { return value[VAR(lit)] ^ -(Word)SIGN(lit); }

static inline void simulate(const Gate *gate, int count, Word *value) {
    for (const Gate *n = gate; n < gate + count; n++)
        value[n->out] = word_of(value, n->a) & word_of(value, n->b);
}

/* One bit of the numbers 64 * block to 64 * block + 63, one number to a lane. */
static inline Word counting_pattern(int bit, uint32_t block) {
    static const Word low[6] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    return bit < 6 ? low[bit] : -(Word)(block >> (bit - 6) & 1);
}

static inline uint32_t block_count(int bits) { return bits > 6 ? 1u << (bits - 6) : 1; }

/* Ordered so that AND is the minimum. */
typedef unsigned char Tern;
enum { T0, TX, T1 };

static inline Tern tern_of(const Tern *value, Lit lit) {
    return SIGN(lit) ? T1 - value[VAR(lit)] : value[VAR(lit)];
}

static inline void simulate_ternary(const Gate *gate, int count, Tern *value) {
    for (const Gate *n = gate; n < gate + count; n++) {
        Tern a = tern_of(value, n->a), b = tern_of(value, n->b);
        value[n->out] = a < b ? a : b;
    }
}

#endif
