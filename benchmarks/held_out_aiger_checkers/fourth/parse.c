/* Reader for ASCII and binary AIGER 1.9. */
#include <ctype.h>
#include "checker.h"

static FILE *file;

/* Reads one line of numbers; fields that are absent become zero. */
static void read_line(int *field, int least, int most)
{
    int n = 0, ch = getc(file);
    memset(field, 0, most * sizeof(int));
    while (ch != '\n' && ch != EOF) {
        if (ch == ' ' || ch == '\t' || ch == '\r') {
            ch = getc(file);
            continue;
        }
        if (!isdigit(ch) || n == most) die("malformed line");
        for (; isdigit(ch); ch = getc(file)) {
            if (field[n] > 200000000) die("number too large");
            field[n] = 10 * field[n] + ch - '0';
        }
        n++;
    }
    if (n < least) die("missing number");
}

static int read_delta(void)
{
    unsigned x = 0;
    for (int shift = 0;; shift = BUG(VARINT_SHIFT) ? 7 : shift + 7) {
        int ch = getc(file);
        if (ch == EOF || shift > 28) die("malformed delta");
        x |= (unsigned)(ch & 127) << shift;
        if (ch < 128) return (int)(x & 0x7fffffff);
    }
}

static int checked_var(int lit, int max_var)
{
    if (lit < 0 || lit / 2 > max_var) die("literal out of range");
    return lit / 2;
}

static int rename_lit(const int *map, int max_var, int lit)
{
    return 2 * map[checked_var(lit, max_var)] + (lit & 1);
}

/* Renumbers the gates so that children come first. */
static void sort_gates(Aig *c)
{
    int n = var_count(c), *order = topological_order(n, c->left, c->right);
    int *map = alloc(n, sizeof(int));
    int *left = alloc(n, sizeof(int)), *right = alloc(n, sizeof(int));
    for (int i = 0; i < n; i++) map[order[i]] = i;
    for (int v = first_gate(c); v < n; v++) {
        left[map[v]] = rename_lit(map, n, c->left[v]);
        right[map[v]] = rename_lit(map, n, c->right[v]);
    }
    for (int v = first_latch(c); v < first_gate(c); v++) {
        c->next[v] = rename_lit(map, n, c->next[v]);
        c->reset[v] = rename_lit(map, n, c->reset[v]);
    }
    for (int i = 0; i < c->bads; i++) c->bad[i] = rename_lit(map, n, c->bad[i]);
    for (int i = 0; i < c->constraints; i++)
        c->constraint[i] = rename_lit(map, n, c->constraint[i]);
    free(c->left); free(c->right); free(map); free(order);
    c->left = left;
    c->right = right;
}

Aig parse(const char *path)
{
    char magic[4] = {0};
    int head[9], f[3];
    file = fopen(path, "rb");
    if (!file || fread(magic, 1, 3, file) != 3) die("cannot read file");
    int binary = !strcmp(magic, "aig");
    if (!binary && strcmp(magic, "aag")) die("not an AIGER file");
    read_line(head, 5, 9);
    if (head[7] || head[8]) die("justice and fairness are not supported");
    int max = head[0], outputs = head[3], bads = head[5];
    if ((long long)head[1] + head[2] + head[4] > max) die("inconsistent header");
    int n = 1 + head[1] + head[2] + head[4];
    Aig c = new_aig(n, outputs + bads, head[6]);
    c.inputs = head[1];
    c.latches = head[2];
    c.gates = head[4];
    c.constraints = head[6];

    /* Maps the file's variables to their positions of definition. */
    int *map = alloc(max + 1, sizeof(int));
    for (int v = 1; v < first_latch(&c); v++) {
        f[0] = 2 * v;
        if (!binary) read_line(f, 1, 1);
        map[checked_var(f[0], max)] = v;
    }
    if (BUG(ASCII_INPUT_SORT))
        for (int v = 1, k = 0; k < c.inputs && v <= max; v++)
            if (map[v]) map[v] = ++k;
    for (int v = first_latch(&c); v < first_gate(&c); v++) {
        f[0] = 2 * v;
        read_line(f + binary, 2 - binary, 3 - binary);
        if (BUG(BINARY_UNINIT_ZERO) && binary && f[2] == f[0]) f[2] = 0;
        map[checked_var(f[0], max)] = v;
        c.next[v] = f[1];
        c.reset[v] = f[2];
    }
    for (int i = 0; i < outputs + bads; i++) {
        read_line(f, 1, 1);
        if (i >= outputs || !bads || BUG(OUTPUTS_JOIN_BADS)) c.bad[c.bads++] = f[0];
    }
    for (int i = 0; i < c.constraints; i++) read_line(c.constraint + i, 1, 1);
    if (BUG(BINARY_EATS_SPACE) && binary) {
        int ch;
        do ch = getc(file); while (isspace(ch));
        ungetc(ch, file);
    }
    for (int v = first_gate(&c); v < n; v++) {
        if (binary) {
            f[0] = 2 * v;
            f[1] = f[0] - read_delta();
            f[2] = f[1] - read_delta();
        } else {
            read_line(f, 3, 3);
        }
        map[checked_var(f[0], max)] = v;
        c.left[v] = f[1];
        c.right[v] = f[2];
    }
    fclose(file);

    for (int v = 1; v < n; v++) {
        c.left[v] = rename_lit(map, max, c.left[v]);
        c.right[v] = rename_lit(map, max, c.right[v]);
        c.next[v] = rename_lit(map, max, c.next[v]);
        c.reset[v] = rename_lit(map, max, c.reset[v]);
        c.origin[v] = v;
    }
    for (int i = 0; i < c.bads; i++) {
        c.bad[i] = rename_lit(map, max, c.bad[i]);
        c.bad_origin[i] = i;
    }
    for (int i = 0; i < c.constraints; i++)
        c.constraint[i] = rename_lit(map, max, c.constraint[i]);
    free(map);
    if (!BUG(ASCII_GATE_ORDER)) sort_gates(&c);
    return c;
}
