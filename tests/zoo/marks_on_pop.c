/* Bug: a cell is marked when it leaves the queue, so it enters once for each shortest route. */
#include "path.h"
#include <stdlib.h>

/* 360 MB, so that it stays harmless when run with no limit. */
#define ROOM 30000000

static int solve(void) {
    static struct place queue[ROOM];
    int head = 0, tail = 0;
    queue[tail++] = (struct place){0, 0, 0};
    while (head < tail) {
        struct place at = queue[head++];
        if (map[at.r][at.c] == 2) return at.steps;
        map[at.r][at.c] = 1;
        for (int d = 0; d < 4; d++) {
            struct place next = {at.r + DOWN[d], at.c + RIGHT[d], at.steps + 1};
            if (tail == ROOM) abort();
            if (is_open(next.r, next.c)) queue[tail++] = next;
        }
    }
    return -1;
}
