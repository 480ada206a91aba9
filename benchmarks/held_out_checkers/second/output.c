/* Prints the answer, turning a path of rules into its states. */
#include "engine.h"

/* A field's value and its JSON form, kept because few fields change in a step. */
typedef struct { bool integer; int number; Text shown; } Cell;

static Text quote(Text t)
{
    char *start = zalloc(6 * t.len + 3, 1), *p = start;
    *p++ = '"';
    for (size_t i = 0; i < t.len; i++) {
        const unsigned char *c = (const unsigned char *)t.bytes + i;
        if (*c == 0xed && i + 2 < t.len && c[1] >= 0xa0) {
            /* A lone surrogate is not valid UTF-8, so it goes back to an escape. */
            p += sprintf(p, "\\u%04x", 0xd000u | (c[1] & 0x3fu) << 6 | (c[2] & 0x3fu));
            i += 2;
        } else if (*c < 0x20 || *c == '"' || *c == '\\') {
            p += sprintf(p, "\\u%04x", (unsigned)*c);
        } else {
            *p++ = (char)*c;
        }
    }
    *p++ = '"';
    return (Text){start, (size_t)(p - start)};
}

static Text *spell_symbols(const Model *m)
{
    Text *spelling = zalloc(m->nvalues, sizeof(Text));
    spelling[V_NULL] = (Text){"null", 4};
    spelling[V_FALSE] = (Text){"false", 5};
    spelling[V_TRUE] = (Text){"true", 4};
    for (int id = V_TEXT; id < m->nvalues; id++) spelling[id] = quote(m->texts[id - V_TEXT]);
    return spelling;
}

enum { DIGITS = 12 };

static void update_cell(Cell *c, Update u, const Text *spelling, char *digits)
{
    if (u.adds) {
        c->number += u.value;
    } else {
        c->integer = is_int(u.value);
        c->number = u.value - LIMIT;
        c->shown = spelling[u.value];
    }
    if (c->integer) c->shown = (Text){digits, (size_t)sprintf(digits, "%d", c->number)};
}

static void print_trace(const Model *m, const Ints *path)
{
    Text *spelling = spell_symbols(m);
    Cell *cells = zalloc(m->nfields, sizeof(Cell));
    char (*digits)[DIGITS] = zalloc(m->nfields, DIGITS);
    size_t widest = DIGITS;
    for (int id = V_TEXT; id < m->nvalues; id++)
        if (spelling[id].len > widest) widest = spelling[id].len;
    char *line = zalloc(m->nfields + 1, widest + 1);
    for (int f = 0; f < m->nfields; f++)
        update_cell(&cells[f], (Update){f, m->initial[f], false}, spelling, digits[f]);
    for (int i = 0;; i++) {
        char *p = line;
        if (i) *p++ = ',';
        *p++ = '[';
        for (int f = 0; f < m->nfields; f++) {
            Text t = cells[f].shown;
            if (f) *p++ = ',';
            for (size_t k = 0; k < t.len; k++) *p++ = t.bytes[k];
        }
        *p++ = ']';
        fwrite(line, 1, p - line, stdout);
        if (i == path->n) break;
        const Rule *r = &m->rules[path->at[i]];
        for (const Update *u = r->updates; u < r->updates + r->nupdates; u++)
            update_cell(&cells[u->field], *u, spelling, digits[u->field]);
    }
}

void print_result(const Model *m, const Result *result)
{
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (result->verdict != VIOLATED) {
        printf("{\"violated\": %s}\n", result->verdict == SAFE ? "false" : "\"unknown\"");
        return;
    }
    printf("{\"violated\": true, \"trace\": [");
    print_trace(m, &result->path);
    printf("]}\n");
}
