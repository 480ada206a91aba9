/* A safety model checker for AIGER 1.9: preprocess, try induction, search, lift. */
#include "bugs.h"
#include "engine.h"
#include "preprocess.h"

#include <stdio.h>
#include <string.h>

static void check(const char *path)
{
    Aig *original = aig_read(path);
    bool *fixed_high = zalloc(original->inputs.size, sizeof *fixed_high);
    Aig *reduced = preprocess(original, fixed_high);

    /* When the induction step holds, the search is only its base case. */
    Trace *t = reduced->bads.size ? search(reduced, induction_depth(reduced)) : NULL;
    if (t) {
        print_witness(original, reduced, fixed_high, t);
        free(t->start);
        free(t->inputs);
        free(t);
    } else {
        print_safe(original);
    }
    free(fixed_high);
    aig_free(reduced);
    aig_free(original);
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "--list"))
        list_bugs();
    else if (argc != 3)
        die("usage: checker --list | checker MODE FILE");
    else if (!select_mode(argv[1]))
        die("unknown mode");
    else
        check(argv[2]);
    return 0;
}
