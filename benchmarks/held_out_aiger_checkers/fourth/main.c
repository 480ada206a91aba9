/* Command line, time limit, and lifting of witnesses to the original circuit. */
#include <time.h>
#include "checker.h"

int mode;

static const struct { const char *name, *text; } modes[MODE_COUNT] = {
    {"sound", ""},
#define X(id, name, text) {name, text},
    BUG_LIST
#undef X
};

static void give_up(void)
{
    puts("2\nb0\n.");
    exit(0);
}

void check_time(void)
{
    if (clock() > 3 * CLOCKS_PER_SEC) give_up();
}

/* Sets the original inputs that survived preprocessing. */
static void place_inputs(const Aig *reduced, Word vector, Word *val)
{
    for (int i = 0; i < reduced->inputs; i++)
        val[reduced->origin[1 + i]] = i < 64 ? vector >> i & 1 : 0;
}

static void print_witness(const Aig *c, const Aig *reduced, const char *fixed, const Trace *trace)
{
    Word *val = alloc(var_count(c), sizeof(Word)), bits = trace->free_values;
    printf("1\nb%d\n", trace->property);

    /* Replay frame 0 on the original circuit to get every initial value. */
    if (!BUG(LIFT_RESET_EARLY))
        for (int v = 1; v < first_latch(c); v++) val[v] = fixed[v];
    place_inputs(reduced, trace->input[0], val);
    for (int v = first_latch(reduced); v < first_gate(reduced); v++) {
        if (!is_free(reduced, v)) continue;
        val[BUG(LIFT_FREE_INDEX) ? v - reduced->inputs + c->inputs : reduced->origin[v]] = bits & 1;
        bits >>= 1;
    }
    eval_initial(c, reset_order(c), val);
    char *kept = alloc(var_count(c), 1);
    for (int v = first_latch(reduced); v < first_gate(reduced); v++) kept[reduced->origin[v]] = 1;
    for (int v = first_latch(c); v < first_gate(c); v++) {
        if (BUG(LIFT_DROPPED_ZERO) && !kept[v] && c->reset[v] == 1) val[v] = 0;
        putchar('0' + (val[v] & 1));
    }
    putchar('\n');

    for (int f = 0; f < trace->frames; f++) {
        for (int v = 1; v < first_latch(c); v++) val[v] = fixed[v];
        place_inputs(reduced, trace->input[f], val);
        for (int v = 1; v < first_latch(c); v++) putchar('0' + (val[v] & 1));
        putchar('\n');
    }
    puts(".");
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "--list")) {
        for (int i = 1; i < MODE_COUNT; i++) printf("%s\tsound\t%s\n", modes[i].name, modes[i].text);
        return 0;
    }
    if (argc != 3) die("usage: checker --list | checker MODE FILE");
    while (mode < MODE_COUNT && strcmp(argv[1], modes[mode].name)) mode++;
    if (mode == MODE_COUNT) die("unknown mode");

    Aig c = parse(argv[2]);
    char *fixed = alloc(var_count(&c), 1);
    Aig reduced = preprocess(&c, fixed);
    Trace trace;
    int verdict = !reduced.bads || prove_by_induction(&reduced) ? SAFE : search(&reduced, &trace);
    if (verdict == UNKNOWN) give_up();
    if (verdict == UNSAFE) {
        print_witness(&c, &reduced, fixed, &trace);
    } else {
        puts("0");
        for (int i = 0; i < c.bads; i++) printf("%sb%d", i ? " " : "", i);
        puts("\n.");
    }
    return 0;
}
