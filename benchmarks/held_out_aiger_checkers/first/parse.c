/* Reader for ASCII and binary AIGER 1.9. Symbols and comments are ignored. */
#include "aig.h"
#include "bugs.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    unsigned var, node;
} Definition;

typedef struct {
    FILE *file;
    bool binary;
    unsigned maxvar, inputs, latches, outputs, gates, bads, constraints;
    Definition *defs; /* one for each node */
    Aig *g;
} Parser;

static int peek(Parser *p) { return ungetc(getc(p->file), p->file); }

/* Skips blanks and tells whether another number follows on this line. */
static bool more(Parser *p)
{
    while (peek(p) == ' ' || peek(p) == '\r')
        getc(p->file);
    return isdigit(peek(p));
}

static unsigned number(Parser *p)
{
    uint64_t n = 0;
    if (!more(p))
        die("number expected");
    while (isdigit(peek(p)))
        if ((n = 10 * n + (getc(p->file) - '0')) > UINT_MAX)
            die("number too large");
    return n;
}

static unsigned optional_number(Parser *p) { return more(p) ? number(p) : 0; }

static void end_line(Parser *p)
{
    more(p);
    int c = getc(p->file);
    if (c != '\n' && c != EOF)
        die("end of line expected");
}

static unsigned delta(Parser *p)
{
    unsigned n = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        int c = getc(p->file);
        if (c == EOF)
            die("truncated gate");
        n |= (c & 0x7fu) << (bug(PARSE_DELTA_SHIFT) && shift == 14 ? 15 : shift);
        if (!(c & 0x80))
            return n;
    }
    die("delta too large");
}

static void read_header(Parser *p)
{
    char magic[4] = "";
    if (fread(magic, 1, 3, p->file) != 3 || (strcmp(magic, "aag") && strcmp(magic, "aig")))
        die("not an AIGER file");
    p->binary = magic[1] == 'i';
    p->maxvar = number(p);
    p->inputs = number(p);
    p->latches = number(p);
    p->outputs = number(p);
    p->gates = number(p);
    p->bads = optional_number(p);
    p->constraints = optional_number(p);
    if (optional_number(p) || optional_number(p))
        die("justice and fairness are not supported");
    end_line(p);
    if ((uint64_t)p->inputs + p->latches + p->gates > p->maxvar)
        die("more definitions than variables");
}

static unsigned var_of(const Parser *p, Lit l)
{
    return bug(PARSE_SHORT_VAR) && !p->binary ? (uint16_t)(l / 2) : l / 2;
}

/* The literal being defined: explicit in ASCII files, the next one in binary files. */
static Lit defined_literal(Parser *p)
{
    Lit l = p->binary ? 2 * p->g->size : number(p);
    if (l < 2 || (l & 1) || l / 2 > p->maxvar)
        die("invalid definition");
    p->defs[p->g->size] = (Definition){var_of(p, l), p->g->size};
    return l;
}

static void read_inputs_and_latches(Parser *p)
{
    for (unsigned i = 0; i < p->inputs; i++) {
        defined_literal(p);
        if (!p->binary)
            end_line(p);
        aig_add(p->g, (Node){.kind = INPUT, .origin = i});
    }
    for (unsigned i = 0; i < p->latches; i++) {
        defined_literal(p);
        Lit next = number(p);
        Lit reset = optional_number(p);
        end_line(p);
        aig_add(p->g, (Node){.kind = LATCH, .next = next, .reset = reset, .origin = i});
    }
}

static void read_literals(Parser *p, unsigned count, Vec *into)
{
    while (count--) {
        push(into, number(p));
        end_line(p);
    }
}

static void read_properties(Parser *p)
{
    Aig *g = p->g;
    read_literals(p, p->outputs, &g->bads);
    if (p->bads && !bug(PARSE_OUTPUTS_BAD))
        g->bads.size = 0;
    read_literals(p, p->bads, &g->bads);
    read_literals(p, p->constraints, &g->constraints);
    for (unsigned i = 0; i < g->bads.size; i++)
        push(&g->bad_ids, i);
}

static void read_gates(Parser *p)
{
    while (bug(PARSE_EAT_SPACE) && isspace(peek(p)))
        getc(p->file);
    for (unsigned i = 0; i < p->gates; i++) {
        Lit self = defined_literal(p);
        Lit left = p->binary ? self - delta(p) : number(p);
        Lit right = p->binary ? left - delta(p) : number(p);
        if (!p->binary)
            end_line(p);
        aig_add(p->g, (Node){.kind = GATE, .left = left, .right = right});
    }
}

static int by_var(const void *a, const void *b)
{
    unsigned x = ((const Definition *)a)->var, y = ((const Definition *)b)->var;
    return (x > y) - (x < y);
}

static void resolve(const Parser *p, Lit *l)
{
    Definition key = {.var = var_of(p, *l)};
    const Definition *d = bsearch(&key, p->defs, p->g->size, sizeof key, by_var);
    if (!d)
        die("undefined literal");
    *l = 2 * d->node + (*l & 1);
}

/* Turns the file's literals into the graph's. */
static void resolve_all(Parser *p)
{
    Aig *g = p->g;
    qsort(p->defs, g->size, sizeof *p->defs, by_var);
    for (Node *n = g->node; n < g->node + g->size; n++)
        if (n->kind == GATE) {
            resolve(p, &n->left);
            resolve(p, &n->right);
        } else if (n->kind == LATCH) {
            resolve(p, &n->next);
            resolve(p, &n->reset);
        }
    for (unsigned i = 0; i < g->bads.size; i++)
        resolve(p, &g->bads.at[i]);
    for (unsigned i = 0; i < g->constraints.size; i++)
        resolve(p, &g->constraints.at[i]);
}

Aig *aig_read(const char *path)
{
    Parser p = {.file = fopen(path, "rb"), .g = aig_new()};
    if (!p.file)
        die("cannot open the file");
    read_header(&p);
    p.defs = zalloc((size_t)p.inputs + p.latches + p.gates + 1, sizeof *p.defs);
    read_inputs_and_latches(&p);
    read_properties(&p);
    read_gates(&p);
    resolve_all(&p);
    fclose(p.file);
    free(p.defs);
    return p.g;
}
