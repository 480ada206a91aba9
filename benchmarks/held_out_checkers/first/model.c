#include "checker.h"

static char **symbols;
static int nsymbols;
static const char **names;
static int nnames;

const char *symbol_spelling(int value) { return symbols[value - SYMBOL]; }

static int intern(const char *text, bool quoted) {
    if (BUG(text_interned_without_kind) &&
        (!strcmp(text, "null") || !strcmp(text, "true") || !strcmp(text, "false")))
        quoted = false;
    char *spelling = alloc(strlen(text) + 3, 1);
    sprintf(spelling, quoted ? "\"%s\"" : "%s", text);
    for (int i = 0; i < nsymbols; i++)
        if (!strcmp(symbols[i], spelling)) {
            free(spelling);
            return SYMBOL + i;
        }
    symbols = resize(symbols, nsymbols + 1, sizeof *symbols);
    symbols[nsymbols] = spelling;
    return SYMBOL + nsymbols++;
}

/* Every amount this large overflows alike, so clamping keeps the meaning. */
static int read_int(const Json *j) {
    if (!j || j->kind != J_NUMBER) die("expected an integer");
    return j->number > 1000 ? 1000 : j->number < -1000 ? -1000 : (int)j->number;
}

static int read_scalar(const Json *j) {
    switch (j->kind) {
    case J_NULL: return intern("null", false);
    case J_FALSE: return intern("false", false);
    case J_TRUE: return intern("true", false);
    case J_TEXT: return intern(j->text, true);
    default: return read_int(j);
    }
}

static int field_named(const char *name) {
    for (int f = 0; name && f < nnames; f++)
        if (!strcmp(names[f], name)) return f;
    die("unknown field");
}

typedef enum { GUARD, CLAUSES, UPDATES } Role;

static Atoms read_atoms(const Json *object, Role role) {
    Atoms list = {0, alloc(object ? object->count : 0, sizeof(Atom))};
    for (const Json *j = object ? object->child : NULL; j; j = j->next) {
        if (BUG(null_test_read_as_absent) && role == GUARD && j->kind == J_NULL) continue;
        Atom a = {field_named(j->key), 0, role == UPDATES && j->kind == J_OBJECT};
        if (!a.add) a.value = read_scalar(j);
        else if (json_get(j, "incr")) a.value = read_int(json_get(j, "incr"));
        else {
            int amount = read_int(json_get(j, "decr"));
            a.value = BUG(decr_takes_magnitude) ? -abs(amount) : -amount;
        }
        if (role == UPDATES && !a.add && is_int(a.value) && !in_range(a.value))
            die("value out of range");
        list.at[list.n++] = a;
    }
    return list;
}

static const Json *find_invariant(const Json *all, const Json *name) {
    if (!all || all->kind != J_OBJECT || !name || !name->text) return NULL;
    if (BUG(property_matched_by_prefix))
        for (const Json *j = all->child; j; j = j->next)
            if (!strncmp(j->key, name->text, strlen(name->text))) return j;
    return json_get(all, name->text);
}

Model *model_read(const Json *task) {
    const Json *spec = json_get(task, "spec"), *fields = json_get(spec, "fields");
    const Json *rules = json_get(spec, "transitions");
    const Json *inv = find_invariant(json_get(spec, "invariants"), json_get(task, "property"));
    if (!fields || !rules || !inv) die("incomplete task");
    Model *m = alloc(1, sizeof *m);
    names = alloc(fields->count, sizeof *names);
    m->initial = alloc(fields->count, sizeof(int));
    for (const Json *j = fields->child; j; j = j->next) {
        const Json *start = j->text ? json_get(json_get(spec, "initial"), j->text) : NULL;
        if (!start) die("field without an initial value");
        int v = read_scalar(start);
        if (is_int(v) && !in_range(v)) die("value out of range");
        m->initial[nnames] = v;
        names[nnames++] = j->text;
    }
    m->nfields = nnames;
    m->rules = alloc(rules->count, sizeof(Rule));
    for (const Json *j = rules->child; j; j = j->next) {
        const Json *label = json_get(j, "label");
        Rule *r = &m->rules[m->nrules];
        r->label = label ? label->text : NULL;
        r->origin = m->nrules++;
        r->when = read_atoms(json_get(j, "when"), GUARD);
        r->set = read_atoms(json_get(j, "set"), UPDATES);
    }
    const Json *forbid = json_get(inv, "forbid");
    m->forbid = forbid && forbid->kind == J_OBJECT;
    m->property = read_atoms(m->forbid ? forbid : json_get(inv, "require"), CLAUSES);
    return m;
}

static void *clone(const void *p, size_t count, size_t size) {
    return memcpy(alloc(count, size), p, count * size);
}

static void unshare(Atoms *list) { list->at = clone(list->at, list->n, sizeof(Atom)); }

Model *model_copy(const Model *m) {
    Model *c = clone(m, 1, sizeof *m);
    c->initial = clone(m->initial, m->nfields, sizeof(int));
    c->rules = clone(m->rules, m->nrules, sizeof(Rule));
    unshare(&c->property);
    for (int r = 0; r < c->nrules; r++) {
        unshare(&c->rules[r].when);
        unshare(&c->rules[r].set);
    }
    return c;
}

const Atom *atom_on(Atoms list, int field) {
    for (int i = 0; i < list.n; i++)
        if (list.at[i].field == field) return &list.at[i];
    return NULL;
}
