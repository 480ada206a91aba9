/* What the engines share. Each runs once, so memory is left for exit to reclaim.
   Reductions preserve violations but may not see a reachable out-of-range step. */
#ifndef ENGINE_H
#define ENGINE_H
#include "bugs.h"
#include "store.h"

typedef enum { SAFE, UNKNOWN, VIOLATED } Verdict;
typedef struct { Verdict verdict; Ints path; } Result;

static inline Result violation(Ints path) { return (Result){VIOLATED, path}; }
static inline Result no_violation(bool unsure) { return (Result){.verdict = unsure ? UNKNOWN : SAFE}; }

Result run_bfs(const Model *m);
Result run_dfs(const Model *m);
Result run_bounded(const Model *m);
Result run_induction(const Model *m);
Result run_slice(const Model *m);
Result run_simplify(const Model *m);
Result run_symmetry(const Model *m);
Result run_stubborn(const Model *m);
Result run_sleep(const Model *m);

/* Checks the states at most `depth` steps from the initial one. */
Result bfs_to_depth(const Model *m, int depth);
void print_result(const Model *m, const Result *result);

#endif
