#ifndef CHECKER_H
#define CHECKER_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
#define X(name, engine, text) BUG_##name,
#include "bugs.def"
#undef X
    NO_BUG
} Bug;
extern Bug active_bug;
#define BUG(name) (active_bug == BUG_##name)

/* util.c */
_Noreturn void die(const char *why);
void *alloc(size_t count, size_t size);
void *resize(void *p, size_t count, size_t size);
uint64_t mix(uint64_t x);
static inline bool bit(const uint64_t *s, int i) { return s[i >> 6] >> (i & 63) & 1; }
static inline void set_bit(uint64_t *s, int i) { s[i >> 6] |= 1ull << (i & 63); }

/* json.c: text is held in one canonical escaped form, so it compares and prints as it is. */
typedef enum { J_NULL, J_FALSE, J_TRUE, J_NUMBER, J_TEXT, J_ARRAY, J_OBJECT } JsonKind;
typedef struct Json {
    JsonKind kind;
    double number;
    char *key, *text;
    int count;
    struct Json *child, *next;
} Json;
Json *json_parse(const char *text);
const Json *json_get(const Json *object, const char *key);

/* model.c: integers stand for themselves and all other values are numbered from SYMBOL. */
enum { LIMIT = 64, SYMBOL = 1 << 29 };
static inline bool is_int(int v) { return v < SYMBOL; }
static inline bool in_range(int v) { return v >= -LIMIT && v <= LIMIT; }
typedef struct { int field, value; bool add; } Atom;
typedef struct { int n; Atom *at; } Atoms;
typedef struct { const char *label; int origin; Atoms when, set; } Rule;
typedef struct { int nfields, nrules, *initial; Rule *rules; bool forbid; Atoms property; } Model;
Model *model_read(const Json *task);
Model *model_copy(const Model *m);
const Atom *atom_on(Atoms list, int field);
const char *symbol_spelling(int value);

/* domain.c: an over-approximation of the values each field can take. */
typedef struct { int n, *value, int_code[2 * LIMIT + 1]; } Domain;
typedef struct { Domain *field; bool *live, *rule_overflows, *field_overflows; } Domains;
Domains domains_of(const Model *m);
int domain_code(const Domain *d, int value);

/* pack.c */
typedef struct { int word, shift; uint64_t mask; } Slot;
typedef struct { int word; uint64_t mask, bits; } Term;
typedef struct { int n; Term *term; } Terms;
typedef struct {
    const Model *model;
    Domains dom;
    int words;
    Slot *slot;
    Term *filter;
    Terms *guard, *assign, property;
    Atoms *adds;
    uint64_t *initial;
} Packed;
Packed *pack_model(const Model *m);
int get_code(const Packed *p, const uint64_t *s, int field);
void put_code(const Packed *p, uint64_t *s, int field, int code);
int next_enabled(const Packed *p, const uint64_t *s, int from);
bool fire(const Packed *p, const uint64_t *s, int rule, uint64_t *out);
bool is_bad(const Packed *p, const uint64_t *s);
#define EACH_ENABLED(r, p, s) \
    for (int r = next_enabled(p, s, 0); r >= 0; r = next_enabled(p, s, r + 1))

/* store.c */
typedef struct { int parent, rule; uint32_t hash; } Link;
typedef struct { int words, count, room, *table; uint64_t *keys; Link *link; } Store;
Store store_new(int words);
void store_free(Store *st);
int store_find(const Store *st, const uint64_t *key);
int store_add(Store *st, const uint64_t *key, int parent, int rule, bool *fresh);
void store_get(const Store *st, int id, uint64_t *out);

/* result.c: a counterexample is a list of rule numbers. */
typedef enum { SAFE, UNKNOWN, VIOLATED } Verdict;
typedef struct { Verdict verdict; int steps, *rule; } Result;
Result no_violation(bool inconclusive);
Result violation_at(const Store *st, int id);
void result_print(const Model *m, Result res);

/* engines */
Result search_to_depth(const Packed *p, int depth);
Result run_bfs(const Model *m), run_dfs(const Model *m), run_bounded(const Model *m);
Result run_induction(const Model *m), run_slice(const Model *m), run_simplify(const Model *m);
Result run_symmetry(const Model *m), run_stubborn(const Model *m), run_sleep(const Model *m);

/* conflict.c: one bit-set row per rule. */
static inline int rule_words(const Model *m) { return m->nrules / 64 + 1; }
uint64_t *conflict_matrix(const Model *m);
#endif
