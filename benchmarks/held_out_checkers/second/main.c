/* The command line: picks an engine and at most one bug, then answers one task. */
#include "engine.h"

Bug active_bug;

static const struct { const char *name; Result (*run)(const Model *); } engines[] = {
    {"bfs", run_bfs}, {"dfs", run_dfs}, {"bounded", run_bounded},
    {"induction", run_induction}, {"slice", run_slice}, {"simplify", run_simplify},
    {"symmetry", run_symmetry}, {"stubborn", run_stubborn}, {"sleep", run_sleep},
};
enum { ENGINE_COUNT = sizeof engines / sizeof *engines };

static const struct { const char *name, *engine, *text; } bugs[BUG_END] = {
#define X(name, engine, text) [BUG_##name] = {#name, #engine, text},
    BUG_TABLE(X)
#undef X
};

static char *read_line(void)
{
    size_t n = 0, cap = 4096;
    char *line = zalloc(cap, 1);
    for (int c; (c = getchar()) != EOF && c != '\n';) {
        if (n + 1 == cap) line = resize(line, cap *= 2, 1);
        line[n++] = (char)c;
    }
    line[n] = 0;
    return line;
}

int main(int argc, char **argv)
{
    if (argc != 2) die("usage: checker BUG_NAME | ENGINE | --list | --controls");
    const char *name = argv[1];
    if (!strcmp(name, "--list")) {
        for (int b = 1; b < BUG_END; b++) printf("%s\t%s\t%s\n", bugs[b].name, bugs[b].engine, bugs[b].text);
        return 0;
    }
    if (!strcmp(name, "--controls")) {
        for (int e = 0; e < ENGINE_COUNT; e++) puts(engines[e].name);
        return 0;
    }
    for (int b = 1; b < BUG_END; b++)
        if (!strcmp(argv[1], bugs[b].name)) {
            active_bug = (Bug)b;
            name = bugs[b].engine;
        }
    for (int e = 0; e < ENGINE_COUNT; e++) {
        if (strcmp(name, engines[e].name)) continue;
        Json task = json_parse(read_line());
        Model model = model_read(&task);
        Result result = engines[e].run(&model);
        print_result(&model, &result);
        return 0;
    }
    die("no such bug or engine");
}
