/* Bug: the ring is too small for the rim of a wide search, and overwrites its own head. */
#define QUEUE 64
#include "path.h"

static int solve(void) { return search(4); }
