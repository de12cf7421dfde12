/* Bug: the visited marks are not cleared between grids. */
#include "count.h"

static char seen[100][100];

static int fill(int r, int c) {
    if (!oil(r, c) || seen[r][c]) return 0;
    seen[r][c] = 1;
    for (int i = 0; i < 9; i++) fill(r + i / 3 - 1, c + i % 3 - 1);
    return 1;
}

static int solve(void) {
    int deposits = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) deposits += fill(r, c);
    return deposits;
}
