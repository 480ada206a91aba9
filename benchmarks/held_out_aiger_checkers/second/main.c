/* A safety model checker for AIGER 1.9, with bugs that can be switched on. */
#include "bugs.h"
#include "engine.h"
#include "parse.h"
#include "preprocess.h"

static void print_bits(const bool *bit, int count) {
    for (int i = 0; i < count; i++) putchar('0' + bit[i]);
    putchar('\n');
}

static void print_witness(const Aig *g, Trace t) {
    printf("1\nb%d\n", t.bad);
    print_bits(t.latch, g->latches);
    for (size_t row = 0; row < (size_t)t.frames; row++)
        print_bits(t.input + row * g->inputs, g->inputs);
    puts(".");
}

static void print_safe(const Aig *g) {
    puts("0");
    for (int i = 0; i < g->bads; i++) printf(i ? " b%d" : "b%d", i);
    puts("\n.");
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "--list")) {
        list_bugs();
        return 0;
    }
    if (argc != 3) die("usage: checker --list | checker MODE FILE");
    if (!select_mode(argv[1])) die("unknown mode");

    Aig *original = read_aiger(argv[2]);
    bool *fixed = NEW(bool, original->inputs);
    Aig *reduced = preprocess(original, fixed);
    Trace trace;
    switch (search(reduced, frames_to_search(reduced), &trace)) {
    case VIOLATED: print_witness(original, lift(original, reduced, fixed, &trace)); break;
    case SAFE: print_safe(original); break;
    case UNKNOWN: puts("UNKNOWN"); break;
    }
    return 0;
}
