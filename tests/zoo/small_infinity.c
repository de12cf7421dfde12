/* Bug: 1000 stands for "no route", but winding routes are longer. */
#include "path.h"

static int solve(void) {
    int steps = search(4);
    return steps >= 1000 ? -1 : steps;
}
