#include "model.h"
#include "bugs.h"

static const Json *need(const Json *j)
{
    if (!j) die("incomplete task");
    return j;
}

static int field_index(const Json *fields, Text name)
{
    for (int f = 0; f < fields->n; f++) {
        Text t = fields->items[f].text;
        if (BUG(field_prefix_match) && t.len > name.len) t.len = name.len;
        if (text_equal(t, name)) return f;
    }
    die("unknown field");
}

static int text_id(Model *m, Text t)
{
    if (BUG(quoted_literal_conflated)) {
        char *end;
        long n = strtol(t.bytes, &end, 10);
        if (t.len && end == t.bytes + t.len && n >= -LIMIT && n <= LIMIT) return (int)n + LIMIT;
        if (!strcmp(t.bytes, "null")) return V_NULL;
    }
    for (int id = V_TEXT; id < m->nvalues; id++)
        if (text_equal(m->texts[id - V_TEXT], t)) return id;
    m->texts = resize(m->texts, m->nvalues - V_TEXT + 1, sizeof(Text));
    m->texts[m->nvalues - V_TEXT] = t;
    return m->nvalues++;
}

static int value_id(Model *m, const Json *j)
{
    switch (j->kind) {
    case J_NULL: return V_NULL;
    case J_FALSE: return V_FALSE;
    case J_TRUE: return V_TRUE;
    case J_TEXT: return text_id(m, j->text);
    case J_NUMBER:
        if (j->number >= -LIMIT && j->number <= LIMIT) return (int)j->number + LIMIT;
        die("integer out of range");
    default: die("not a value");
    }
}

/* Any amount past the width of the range overflows alike, so it can be clamped. */
static int amount(const Json *j)
{
    return j->number > INT_COUNT ? INT_COUNT : j->number < -INT_COUNT ? -INT_COUNT : (int)j->number;
}

/* Serves Test and Update, which both start with the field. */
static int by_field(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static Test *read_tests(Model *m, const Json *fields, const Json *j, int *count)
{
    int n = *count = j ? j->n : 0;
    Test *tests = zalloc(n, sizeof(Test));
    for (int i = 0; i < n; i++)
        tests[i] = (Test){field_index(fields, j->items[i].key), value_id(m, &j->items[i])};
    qsort(tests, n, sizeof(Test), by_field);
    return tests;
}

static Update read_update(Model *m, const Json *fields, const Json *j)
{
    int f = field_index(fields, j->key);
    if (j->kind != J_OBJECT) return (Update){f, value_id(m, j), false};
    if (json_get(j, "incr")) return (Update){f, amount(json_get(j, "incr")), true};
    int n = amount(need(json_get(j, "decr")));
    return (Update){f, BUG(decr_sign_forced) ? -abs(n) : -n, true};
}

static Rule read_rule(Model *m, const Json *fields, const Json *j)
{
    const Json *set = json_get(j, "set");
    Rule r = {.nupdates = set ? set->n : 0};
    r.tests = read_tests(m, fields, json_get(j, "when"), &r.ntests);
    r.updates = zalloc(r.nupdates, sizeof(Update));
    for (int i = 0; i < r.nupdates; i++) r.updates[i] = read_update(m, fields, &set->items[i]);
    qsort(r.updates, r.nupdates, sizeof(Update), by_field);
    return r;
}

Model model_read(const Json *task)
{
    const Json *spec = need(json_get(task, "spec"));
    const Json *fields = need(json_get(spec, "fields"));
    const Json *rules = need(json_get(spec, "transitions"));
    Model m = {.nfields = fields->n, .nrules = rules->n, .nvalues = V_TEXT};

    m.initial = zalloc(m.nfields, sizeof(int));
    for (int f = 0; f < m.nfields; f++)
        m.initial[f] = value_id(&m, need(json_find(json_get(spec, "initial"), fields->items[f].text)));
    m.rules = zalloc(m.nrules, sizeof(Rule));
    for (int r = 0; r < m.nrules; r++) m.rules[r] = read_rule(&m, fields, &rules->items[r]);

    Text name = need(json_get(task, "property"))->text;
    const Json *invariant = need(json_find(json_get(spec, "invariants"), name));
    m.require = !json_get(invariant, "forbid");
    const Json *tests = need(json_get(invariant, m.require ? "require" : "forbid"));
    m.property = read_tests(&m, fields, tests, &m.nproperty);
    return m;
}

Model model_copy(const Model *m)
{
    Model c = *m;
    c.property = copy_of(m->property, m->nproperty, sizeof(Test));
    c.rules = copy_of(m->rules, m->nrules, sizeof(Rule));
    for (Rule *r = c.rules; r < c.rules + c.nrules; r++) {
        r->tests = copy_of(r->tests, r->ntests, sizeof(Test));
        r->updates = copy_of(r->updates, r->nupdates, sizeof(Update));
    }
    return c;
}

int guard_value(const Rule *r, int field)
{
    for (int i = 0; i < r->ntests; i++)
        if (r->tests[i].field == field) return r->tests[i].value;
    return -1;
}

bool *model_domains(const Model *m)
{
    bool *has = zalloc((size_t)m->nfields * m->nvalues, sizeof(bool));
    for (int f = 0; f < m->nfields; f++) has[(size_t)f * m->nvalues + m->initial[f]] = true;
    for (const Rule *r = m->rules; r < m->rules + m->nrules; r++)
        for (const Update *u = r->updates; u < r->updates + r->nupdates; u++) {
            bool *row = has + (size_t)u->field * m->nvalues;
            if (u->adds) memset(row, true, INT_COUNT);
            else row[u->value] = true;
        }
    return has;
}
