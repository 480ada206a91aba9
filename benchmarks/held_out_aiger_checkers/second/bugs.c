#include "bugs.h"
#include "util.h"

#define CONTROL "sound"

Bug active_bug = NO_BUG;

static const struct {
    const char *name, *description;
} bugs[] = {
#define X(id, name, description) {name, description},
#include "bug_list.h"
#undef X
};

void list_bugs(void) {
    for (int i = 0; i < NO_BUG; i++)
        printf("%s\t%s\t%s\n", bugs[i].name, CONTROL, bugs[i].description);
}

bool select_mode(const char *mode) {
    for (int i = 0; i < NO_BUG; i++)
        if (!strcmp(mode, bugs[i].name)) active_bug = (Bug)i;
    return active_bug != NO_BUG || !strcmp(mode, CONTROL);
}
