/* Bug: the count is kept in 8 bits. */
#include "count.h"

static int solve(void) { return (unsigned char)count_with(flood); }
