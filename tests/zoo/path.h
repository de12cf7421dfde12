/* What the path solutions share: reading, printing and a correct search. */
#include <stdio.h>
#include <string.h>

#ifndef QUEUE
#define QUEUE 10001
#endif

static int rows, cols, map[100][100];
static const int DOWN[] = {1, 0, -1, 0}, RIGHT[] = {0, 1, 0, -1};

struct place { int r, c, steps; };

static int solve(void);

static inline int is_open(int r, int c) {
    return r >= 0 && r < rows && c >= 0 && c < cols && map[r][c] != 1;
}

/* Breadth first, in the first `directions` directions, with a ring of QUEUE places. */
static inline int search(int directions) {
    static struct place queue[QUEUE];
    int head = 0, tail = 0;
    queue[tail++] = (struct place){0, 0, 0};
    map[0][0] = 1;
    while (head < tail) {
        struct place at = queue[head++ % QUEUE];
        for (int d = 0; d < directions; d++) {
            struct place next = {at.r + DOWN[d], at.c + RIGHT[d], at.steps + 1};
            if (!is_open(next.r, next.c)) continue;
            if (map[next.r][next.c] == 2) return next.steps;
            map[next.r][next.c] = 1;
            queue[tail++ % QUEUE] = next;
        }
    }
    return -1;
}

int main(void) {
    for (int depth = 0, c; (c = getchar()) != EOF;) {
        if (c == '[' && ++depth == 1) rows = 0;
        if (c == '[') cols = 0;
        if (c >= '0' && c <= '2') map[rows][cols++] = c - '0';
        if (c == ']' && --depth == 1) rows++;
        if (c == ']' && depth == 0) printf("%d\n", solve());
    }
    return 0;
}
