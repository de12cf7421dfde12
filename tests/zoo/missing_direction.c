/* Bug: the table has down and left twice, and up and left not at all. */
#include "count.h"

static const int DOWN[] = {1, -1, -1, 0, 0, 1, 1, 1}, RIGHT[] = {-1, 0, 1, -1, 1, -1, 0, 1};

static void fill(int r, int c) {
    if (!oil(r, c)) return;
    grid[r][c] = '*';
    for (int d = 0; d < 8; d++) fill(r + DOWN[d], c + RIGHT[d]);
}

static int solve(void) { return count_with(fill); }
