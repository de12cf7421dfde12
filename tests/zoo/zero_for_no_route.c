/* Bug: it answers 0, not -1, where there is no route. */
#include "path.h"

static int solve(void) {
    int steps = search(4);
    return steps < 0 ? 0 : steps;
}
