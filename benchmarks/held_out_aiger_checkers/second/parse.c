/* The ASCII and binary formats. Symbols and comments come last and are not needed. */
#include "parse.h"
#include "bugs.h"

enum { M, I, L, O, A, B, C, J, F, HEADER_FIELDS };

/* Reads one line of numbers and returns how many there were. */
static int read_line(FILE *file, unsigned *number, int least, int most) {
    int count = 0, c = getc(file);
    while (c != '\n' && c != EOF) {
        if (c == ' ' || c == '\r') {
            c = getc(file);
            continue;
        }
        if (c < '0' || c > '9' || count == most) die("malformed line");
        uint64_t value = 0;
        for (; c >= '0' && c <= '9'; c = getc(file))
            if ((value = value * 10 + (c - '0')) > INT32_MAX) die("number too large");
        number[count++] = (unsigned)value;
    }
    if (count < least) die("line too short");
    return count;
}

static void read_literals(FILE *file, Lit *lit, unsigned count) {
    for (unsigned i = 0; i < count; i++) read_line(file, &lit[i], 1, 1);
}

static unsigned read_delta(FILE *file) {
    unsigned delta = 0;
    for (int shift = 0; shift < 32; shift += 7) {
        int c = getc(file);
        if (c == EOF) break;
        delta |= (unsigned)(c & 0x7f) << shift;
        if (BUG(PARSE_DELTA) ? c <= 0x80 : c < 0x80) return delta;
    }
    die("malformed delta");
}

static void read_latches(FILE *file, bool binary, RawAig *raw) {
    Aig *g = raw->body;
    for (int i = 0; i < g->latches; i++) {
        unsigned field[3] = {LIT(latch_var(g, i)), 0, 0};
        read_line(file, field + binary, 2 - binary, 3 - binary);
        raw->latch[i] = field[0];
        g->next[i] = field[1];
        g->reset[i] = field[2];
    }
}

/* Reads outputs and bad signals, and keeps those that are properties. */
static void read_properties(FILE *file, const unsigned *header, int fields, Aig *g) {
    read_literals(file, g->bad + header[B], header[O]);
    read_literals(file, g->bad, header[B]);
    bool has_bad_section = BUG(PARSE_EMPTY_BAD) ? fields > B : header[B] > 0;
    if (has_bad_section && !BUG(PARSE_OUTPUTS)) g->bads = header[B];
}

static void read_gates(FILE *file, bool binary, Aig *g) {
    for (int i = 0; i < g->gates; i++) {
        unsigned field[3];
        if (binary) {
            field[0] = LIT(gate_var(g, i));
            field[1] = field[0] - read_delta(file);
            field[2] = field[1] - read_delta(file);
        } else {
            read_line(file, field, 3, 3);
        }
        g->gate[i] = (Gate){VAR(field[0]), field[1], field[2]};
    }
}

Aig *read_aiger(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) die("cannot open the file");
    char magic[4] = "";
    if (fread(magic, 1, 3, file) != 3 || (strcmp(magic, "aag") && strcmp(magic, "aig")))
        die("not an AIGER file");
    bool binary = magic[1] == 'i';
    unsigned h[HEADER_FIELDS] = {0};
    int fields = read_line(file, h, B, HEADER_FIELDS);
    if (h[J] || h[F]) die("justice and fairness are not supported");
    if ((uint64_t)h[I] + h[L] + h[A] > h[M]) die("inconsistent header");

    RawAig raw = {BUG(PARSE_GAPS) ? h[I] + h[L] + h[A] : h[M], NEW(Lit, h[I]), NEW(Lit, h[L]),
                  aig_new(h[I], h[L], h[A], h[B] + h[O], h[C])};
    for (unsigned i = 0; i < h[I]; i++) raw.input[i] = LIT(input_var(i));
    if (!binary) read_literals(file, raw.input, h[I]);
    read_latches(file, binary, &raw);
    read_properties(file, h, fields, raw.body);
    read_literals(file, raw.body->constraint, h[C]);
    read_gates(file, binary, raw.body);
    fclose(file);

    Aig *g = normalise(&raw);
    free(raw.input);
    free(raw.latch);
    aig_free(raw.body);
    return g;
}
