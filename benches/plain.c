/* The plain solvers that cliffs.py holds gridmill against: a flood fill and a breadth-first
 * search, on one thread and one byte a cell. They trust their input to be as `gridmill gen`
 * writes it by default, and check nothing.
 *
 * Usage: plain count|path 4|8 FILE */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { BLOCKED, FREE, TARGET };

/* The current grid inside a border of blocked cells, and room to list each of its cells. */
static unsigned char *cells;
static int *pending;
static int width, size;

static void die(const char *what) {
    perror(what);
    exit(2);
}

static void begin_grid(int rows, int cols) {
    static int capacity;
    width = cols + 2;
    size = (rows + 2) * width;
    if (size > capacity) {
        capacity = size;
        cells = realloc(cells, size);
        pending = realloc(pending, size * sizeof *pending);
        if (!cells || !pending) die("realloc");
    }
    memset(cells, BLOCKED, size);
}

/* Reads "rows cols" and rows of '@' and '*'. Returns their end, or NULL at the terminator. */
static const char *read_text(const char *at) {
    char *end;
    int rows = strtol(at, &end, 10), cols = strtol(end, &end, 10);
    if (rows == 0) return NULL;
    begin_grid(rows, cols);
    at = end + 1;
    for (int row = 1; row <= rows; row++, at += cols + 1) {
        unsigned char *line = cells + row * width + 1;
        for (int col = 0; col < cols; col++) line[col] = at[col] == '@' ? FREE : BLOCKED;
    }
    return at;
}

/* Reads a line such as [[0,1],[0,2]], and returns its end. */
static const char *read_array(const char *at, const char *limit) {
    static const unsigned char kinds[4] = {FREE, BLOCKED, TARGET};
    const char *end = memchr(at, '\n', limit - at);
    int cols = ((const char *)memchr(at, ']', end - at) - at) / 2;
    int stride = 2 * cols + 2, rows = (end - at) / stride;
    begin_grid(rows, cols);
    at += 2;
    for (int row = 1; row <= rows; row++, at += stride) {
        unsigned char *line = cells + row * width + 1;
        for (int col = 0; col < cols; col++) line[col] = kinds[at[2 * col] & 3];
    }
    return end + 1;
}

static inline int count_deposits(int neighbours) {
    const int w = width, steps[] = {1, w, -1, -w, w + 1, w - 1, -w + 1, -w - 1};
    unsigned char *grid = cells;
    int *stack = pending, deposits = 0;
    for (int seed = w, end = size - w; seed < end; seed++) {
        if (grid[seed] == BLOCKED) continue;
        deposits++;
        grid[seed] = BLOCKED;
        stack[0] = seed;
        for (int height = 1; height > 0;) {
            int cell = stack[--height];
#pragma GCC unroll 8
            for (int k = 0; k < neighbours; k++) {
                int next = cell + steps[k];
                if (grid[next] == BLOCKED) continue;
                grid[next] = BLOCKED;
                stack[height++] = next;
            }
        }
    }
    return deposits;
}

static inline int fewest_steps(int neighbours) {
    const int w = width, steps[] = {1, w, -1, -w, w + 1, w - 1, -w + 1, -w - 1};
    unsigned char *grid = cells;
    int *queue = pending, start = w + 1;
    if (grid[start] != FREE) return grid[start] == TARGET ? 0 : -1;
    grid[start] = BLOCKED;
    queue[0] = start;
    for (int head = 0, tail = 1, distance = 1; head < tail; distance++) {
        for (int level_end = tail; head < level_end;) {
            int cell = queue[head++];
#pragma GCC unroll 8
            for (int k = 0; k < neighbours; k++) {
                int next = cell + steps[k];
                if (grid[next] == BLOCKED) continue;
                if (grid[next] == TARGET) return distance;
                grid[next] = BLOCKED;
                queue[tail++] = next;
            }
        }
    }
    return -1;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: plain count|path 4|8 FILE\n", stderr);
        return 2;
    }
    struct stat status;
    int file = open(argv[3], O_RDONLY), diagonal = atoi(argv[2]) == 8;
    if (file < 0 || fstat(file, &status) < 0) die(argv[3]);
    const char *at = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (at == MAP_FAILED) die(argv[3]);
    const char *limit = at + status.st_size;

    /* The neighbours are constants here so that the compiler can unroll their loops. */
    if (strcmp(argv[1], "count") == 0) {
        while ((at = read_text(at))) printf("%d\n", diagonal ? count_deposits(8) : count_deposits(4));
    } else {
        while (at < limit) {
            at = read_array(at, limit);
            printf("%d\n", diagonal ? fewest_steps(8) : fewest_steps(4));
        }
    }
    return 0;
}
