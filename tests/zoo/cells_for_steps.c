/* Bug: it counts the route's cells, not its steps. */
#include "path.h"

static int solve(void) {
    int steps = search(4);
    return steps < 0 ? -1 : steps + 1;
}
