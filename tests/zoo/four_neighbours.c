/* Bug: cells that touch at a corner are not joined. */
#include "count.h"

static void fill(int r, int c) {
    if (!oil(r, c)) return;
    grid[r][c] = '*';
    fill(r + 1, c), fill(r - 1, c), fill(r, c + 1), fill(r, c - 1);
}

static int solve(void) { return count_with(fill); }
