/* Bug: it never steps up or left. */
#include "path.h"

static int solve(void) { return search(2); }
