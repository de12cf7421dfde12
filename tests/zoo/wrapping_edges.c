/* Bug: only the flat index is checked, so a row's end touches the next row's start. */
#include "count.h"

static void fill(int r, int c) {
    int index = r * cols + c;
    if (index < 0 || !oil(index / cols, index % cols)) return;
    r = index / cols, c = index % cols;
    grid[r][c] = '*';
    for (int i = 0; i < 9; i++) fill(r + i / 3 - 1, c + i % 3 - 1);
}

static int solve(void) { return count_with(fill); }
