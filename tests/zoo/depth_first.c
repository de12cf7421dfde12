/* Bug: the first route that a depth-first search finds is taken for the shortest. */
#include "path.h"

static int walk(int r, int c, int steps) {
    if (!is_open(r, c)) return -1;
    if (map[r][c] == 2) return steps;
    map[r][c] = 1;
    int found = -1;
    for (int d = 0; d < 4 && found < 0; d++) found = walk(r + DOWN[d], c + RIGHT[d], steps + 1);
    return found;
}

static int solve(void) { return walk(0, 0, 0); }
