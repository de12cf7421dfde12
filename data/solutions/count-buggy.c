/* UVa 572, Oil Deposits: a solution with a bug, for `gridmill stress` to find. */
#include <stdio.h>

static int rows, cols;
static char grid[100][101];

static void drain(int r, int c) {
    if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r][c] != '@') return;
    grid[r][c] = '*';
    drain(r - 1, c - 1), drain(r - 1, c), drain(r - 1, c - 1);
    drain(r, c - 1), drain(r, c + 1);
    drain(r + 1, c - 1), drain(r + 1, c), drain(r + 1, c + 1);
}

int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2 && rows > 0) {
        if (rows > 100 || cols > 100) return 1;
        for (int r = 0; r < rows; r++)
            if (scanf("%100s", grid[r]) != 1) return 1;
        int deposits = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (grid[r][c] == '@') deposits++, drain(r, c);
        printf("%d\n", deposits);
    }
    return 0;
}
