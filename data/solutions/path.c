/* LintCode 1563, Shortest path to the destination: a correct solution, for one array a line. */
#include <stdio.h>

static int rows, cols, map[100][100];

static int shortest_path(void) {
    static const int down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};
    static struct place { int r, c, steps; } queue[100 * 100];
    int head = 0, tail = 0;
    queue[tail++] = (struct place){0, 0, 0};
    if (map[0][0] == 2) return 0;
    map[0][0] = 1;
    while (head < tail) {
        struct place at = queue[head++];
        for (int d = 0; d < 4; d++) {
            int r = at.r + down[d], c = at.c + right[d];
            if (r < 0 || r >= rows || c < 0 || c >= cols || map[r][c] == 1) continue;
            if (map[r][c] == 2) return at.steps + 1;
            map[r][c] = 1;
            queue[tail++] = (struct place){r, c, at.steps + 1};
        }
    }
    return -1;
}

int main(void) {
    for (int depth = 0, c; (c = getchar()) != EOF;) {
        if (c == '[') {
            if (++depth == 1) rows = 0;
            cols = 0;
        } else if (c >= '0' && c <= '2') {
            if (rows == 100 || cols == 100) return 1;
            map[rows][cols++] = c - '0';
        } else if (c == ']') {
            if (--depth == 1) rows++;
            else printf("%d\n", shortest_path());
        }
    }
    return 0;
}
