/* What the count solutions share: reading, printing and a correct flood fill. */
#include <stdio.h>
#include <string.h>

static int rows, cols;
static char grid[128][128];

static int solve(void);

static inline int oil(int r, int c) {
    return r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '@';
}

static inline void flood(int r, int c) {
    if (!oil(r, c)) return;
    grid[r][c] = '*';
    for (int i = 0; i < 9; i++) flood(r + i / 3 - 1, c + i % 3 - 1);
}

static inline int count_with(void (*fill)(int, int)) {
    int deposits = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (oil(r, c)) deposits++, fill(r, c);
    return deposits;
}

int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2 && rows > 0) {
        for (int r = 0; r < rows; r++)
            if (scanf("%127s", grid[r]) != 1) return 1;
        printf("%d\n", solve());
    }
    return 0;
}
