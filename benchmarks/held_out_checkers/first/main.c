#include "checker.h"

Bug active_bug = NO_BUG;

static const struct { const char *name, *engine, *text; } bugs[] = {
#define X(name, engine, text) {#name, #engine, text},
#include "bugs.def"
#undef X
};

static const struct { const char *name; Result (*run)(const Model *); } engines[] = {
    {"bfs", run_bfs},           {"dfs", run_dfs},           {"bounded", run_bounded},
    {"induction", run_induction}, {"slice", run_slice},     {"simplify", run_simplify},
    {"symmetry", run_symmetry}, {"stubborn", run_stubborn}, {"sleep", run_sleep},
};
enum { ENGINES = sizeof engines / sizeof *engines };

static char *read_line(void) {
    size_t n = 0, room = 4096;
    char *line = alloc(room, 1);
    for (int c; (c = getchar()) != EOF && c != '\n';) {
        if (n + 1 == room) line = resize(line, room *= 2, 1);
        line[n++] = (char)c;
    }
    line[n] = 0;
    return line;
}

int main(int argc, char **argv) {
    if (argc != 2) die("usage: checker ENGINE | BUG_NAME | --list | --controls");
    const char *name = argv[1];
    if (!strcmp(name, "--list")) {
        for (int b = 0; b < NO_BUG; b++) printf("%s\t%s\t%s\n", bugs[b].name, bugs[b].engine, bugs[b].text);
        return 0;
    }
    if (!strcmp(name, "--controls")) {
        for (int e = 0; e < ENGINES; e++) puts(engines[e].name);
        return 0;
    }
    for (int b = 0; b < NO_BUG; b++)
        if (!strcmp(argv[1], bugs[b].name)) {
            active_bug = (Bug)b;
            name = bugs[b].engine;
        }
    for (int e = 0; e < ENGINES; e++)
        if (!strcmp(name, engines[e].name)) {
            const Model *m = model_read(json_parse(read_line()));
            result_print(m, engines[e].run(m));
            return 0;
        }
    die("no such engine or bug");
}
