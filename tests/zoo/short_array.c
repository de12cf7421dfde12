/* Bug: a row of 100 cells leaves no room for its final zero, which lands on the next row.
   The array is flat, so that every compiler gives the overrun the same meaning. */
#include "count.h"

#define WIDTH 100

static int solve(void) {
    static char copy[101 * WIDTH];
    for (int r = rows - 1; r >= 0; r--) strcpy(copy + r * WIDTH, grid[r]);
    for (int r = 0; r < rows; r++) memcpy(grid[r], copy + r * WIDTH, cols);
    return count_with(flood);
}
