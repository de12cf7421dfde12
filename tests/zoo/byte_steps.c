/* Bug: the length of a route is kept in 8 bits. */
#include "path.h"

static int solve(void) {
    int steps = search(4);
    return steps < 0 ? -1 : (unsigned char)steps;
}
