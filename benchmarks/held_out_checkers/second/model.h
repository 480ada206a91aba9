/* A task with its fields and values numbered. */
#ifndef MODEL_H
#define MODEL_H
#include "json.h"

/* Value ids: the integers in order, then null, false, true, then text. */
enum { LIMIT = 64, INT_COUNT = 2 * LIMIT + 1, V_NULL = INT_COUNT, V_FALSE, V_TRUE, V_TEXT };

static inline bool is_int(int id) { return id >= 0 && id < INT_COUNT; }

typedef struct { int field, value; } Test;
/* With `adds`, value is a signed amount rather than an id. */
typedef struct { int field, value; bool adds; } Update;

/* Tests and updates are sorted by field. */
typedef struct {
    Test *tests;
    Update *updates;
    int ntests, nupdates;
} Rule;

typedef struct {
    int nfields, nrules, nvalues, nproperty;
    int *initial;
    Rule *rules;
    Test *property;
    bool require;
    Text *texts;
} Model;

Model model_read(const Json *task);
/* Deep enough for a reduction to edit the rules and the property. */
Model model_copy(const Model *m);
/* The value that the guard demands of a field, or -1. */
int guard_value(const Rule *r, int field);
/* One flag for each field and value: may the field ever hold it? */
bool *model_domains(const Model *m);

#endif
