/* The switch that selects at most one planted bug. */
#ifndef BUGS_H
#define BUGS_H
#include <stdbool.h>

typedef enum {
#define X(id, name, description) BUG_##id,
#include "bug_list.h"
#undef X
    NO_BUG
} Bug;

extern Bug active_bug;
#define BUG(id) (active_bug == BUG_##id)

void list_bugs(void);
bool select_mode(const char *mode);

#endif
