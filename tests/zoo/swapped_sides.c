/* Bug: the scan takes rows for columns, which only square grids forgive. */
#include "count.h"

static int solve(void) {
    int deposits = 0;
    for (int r = 0; r < cols; r++)
        for (int c = 0; c < rows; c++)
            if (oil(r, c)) deposits++, flood(r, c);
    return deposits;
}
