/* Bug: one pass starts a deposit wherever no earlier neighbour has oil, and never merges two. */
#include "count.h"

static int solve(void) {
    int labels = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            labels += oil(r, c) && !oil(r, c - 1) && !oil(r - 1, c - 1) && !oil(r - 1, c) &&
                      !oil(r - 1, c + 1);
    return labels;
}
