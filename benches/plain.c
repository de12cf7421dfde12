/* The plain solvers that gridmill is measured against: a flood fill and a breadth-first search,
 * on one thread and one byte a cell. They trust their input to be as `gridmill gen` writes it,
 * by default or as .npy, and check nothing.
 *
 * Usage: plain count|sizes|path|route 4|8 FILE
 *
 * `sizes` prints what `gridmill count --sizes` does, and `route` what `path --route` does. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { COUNT, SIZES, PATH, ROUTE, WORKS };
/* The search marks a cell as BLOCKED + k when it enters it by step k. */
enum { FREE, TARGET, BLOCKED };
static const unsigned char map_kinds[4] = {FREE, BLOCKED, TARGET};

/* The current grid inside a border of blocked cells, and room to list its cells and deposits. */
static unsigned char *cells;
static int *pending, *sizes;
static int width, size;
#define STEPS {1, width, -1, -width, width + 1, width - 1, -width + 1, -width - 1}

static void die(const char *what) {
    perror(what);
    exit(2);
}

static void begin_grid(int rows, int cols) {
    static int capacity;
    if ((rows + 2LL) * (cols + 2) > INT_MAX) {
        fputs("plain: a grid is too large\n", stderr);
        exit(2);
    }
    width = cols + 2;
    size = (rows + 2) * width;
    if (size > capacity) {
        capacity = size;
        cells = realloc(cells, size);
        pending = realloc(pending, size * sizeof *pending);
        sizes = realloc(sizes, size / 2 * sizeof *sizes);
        if (!cells || !pending || !sizes) die("realloc");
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
    const char *end = memchr(at, '\n', limit - at);
    int cols = ((const char *)memchr(at, ']', end - at) - at) / 2;
    int stride = 2 * cols + 2, rows = (end - at) / stride;
    begin_grid(rows, cols);
    at += 2;
    for (int row = 1; row <= rows; row++, at += stride) {
        unsigned char *line = cells + row * width + 1;
        for (int col = 0; col < cols; col++) line[col] = map_kinds[at[2 * col] & 3];
    }
    return end + 1;
}

/* Reads the header of a uint8 stack of shape (N, rows, cols), and returns its end. */
static const char *read_npy_header(const char *at, const char *limit, int *rows, int *cols) {
    const char *fields = at + 10;
    char *end = strchr(strchr(fields, '('), ',');
    *rows = strtol(end + 1, &end, 10);
    *cols = strtol(end + 1, &end, 10);
    return (const char *)memchr(fields, '\n', limit - fields) + 1;
}

/* Reads one grid of a stack, and returns its end. */
static const char *read_npy(const char *at, int rows, int cols, int is_map) {
    begin_grid(rows, cols);
    for (int row = 1; row <= rows; row++, at += cols) {
        unsigned char *line = cells + row * width + 1;
        if (is_map) {
            for (int col = 0; col < cols; col++) line[col] = map_kinds[at[col] & 3];
        } else {
            for (int col = 0; col < cols; col++) line[col] = at[col] ? FREE : BLOCKED;
        }
    }
    return at;
}

/* Returns the number of deposits, and lists their sizes if asked to. */
static inline int count_deposits(int neighbours, int with_sizes) {
    const int steps[] = STEPS;
    unsigned char *grid = cells;
    int *stack = pending, deposits = 0;
    for (int seed = width, end = size - width; seed < end; seed++) {
        if (grid[seed] == BLOCKED) continue;
        grid[seed] = BLOCKED;
        stack[0] = seed;
        int area = 0;
        for (int height = 1; height > 0; area++) {
            int cell = stack[--height];
#pragma GCC unroll 8
            for (int k = 0; k < neighbours; k++) {
                int next = cell + steps[k];
                if (grid[next] == BLOCKED) continue;
                grid[next] = BLOCKED;
                stack[height++] = next;
            }
        }
        if (with_sizes) sizes[deposits] = area;
        deposits++;
    }
    return deposits;
}

/* Returns the distance to the nearest target, or -1, and gives that target's cell. */
static inline int fewest_steps(int neighbours, int *target) {
    const int steps[] = STEPS;
    unsigned char *grid = cells;
    int *queue = pending, start = width + 1;
    if (grid[start] == TARGET) return 0;
    grid[start] = BLOCKED;
    queue[0] = start;
    for (int head = 0, tail = 1, distance = 1; head < tail; distance++) {
        for (int level_end = tail; head < level_end;) {
            int cell = queue[head++];
#pragma GCC unroll 8
            for (int k = 0; k < neighbours; k++) {
                int next = cell + steps[k], kind = grid[next];
                if (kind >= BLOCKED) continue;
                grid[next] = BLOCKED + k;
                if (kind == TARGET) {
                    *target = next;
                    return distance;
                }
                queue[tail++] = next;
            }
        }
    }
    return -1;
}

/* printf would take longer than the solving where grids or deposits are small. */
static void print_number(int number) {
    char digits[10];
    int length = 0;
    if (number < 0) putchar_unlocked('-');
    for (int rest = abs(number); rest > 0 || length == 0; rest /= 10) digits[length++] = rest % 10;
    while (length > 0) putchar_unlocked('0' + digits[--length]);
}

static int larger_first(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static void print_sizes(int deposits) {
    qsort(sizes, deposits, sizeof *sizes, larger_first);
    for (int i = 0; i < deposits; i++) {
        putchar_unlocked(' ');
        print_number(sizes[i]);
    }
}

/* Walks back from the target, and spells the route from its end in the queue's memory. */
static void print_route(int cell, int distance) {
    static const char names[8][3] = {"R", "D", "L", "U", "dr", "dl", "ur", "ul"};
    const int steps[] = STEPS;
    const unsigned char *grid = cells;
    char *end = (char *)pending + 2L * distance + 1, *at = end;
    while (distance-- > 0) {
        int k = grid[cell] - BLOCKED;
        if (k >= 4) *--at = names[k][1];
        *--at = names[k][0];
        cell -= steps[k];
    }
    *--at = ' ';
    fwrite(at, 1, end - at, stdout);
}

/* The neighbours are constants here so that the compiler can unroll their loops. */
static void answer(int work, int diagonal) {
    if (work < PATH) {
        int with_sizes = work == SIZES;
        int deposits = diagonal ? count_deposits(8, with_sizes) : count_deposits(4, with_sizes);
        print_number(deposits);
        if (with_sizes) print_sizes(deposits);
    } else {
        int target = 0, distance = diagonal ? fewest_steps(8, &target) : fewest_steps(4, &target);
        print_number(distance);
        if (work == ROUTE && distance > 0) print_route(target, distance);
    }
    putchar_unlocked('\n');
}

int main(int argc, char **argv) {
    static const char *const works[WORKS] = {"count", "sizes", "path", "route"};
    int work = argc == 4 ? 0 : WORKS;
    while (work < WORKS && strcmp(argv[1], works[work]) != 0) work++;
    if (work == WORKS) {
        fputs("usage: plain count|sizes|path|route 4|8 FILE\n", stderr);
        return 2;
    }
    struct stat status;
    int file = open(argv[3], O_RDONLY), diagonal = atoi(argv[2]) == 8;
    if (file < 0 || fstat(file, &status) < 0) die(argv[3]);
    const char *at = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (at == MAP_FAILED) die(argv[3]);
    const char *limit = at + status.st_size;

    int is_npy = *at == '\x93', is_map = work >= PATH, rows = 0, cols = 0;
    if (is_npy) at = read_npy_header(at, limit, &rows, &cols);
    while (at < limit) {
        if (is_npy) at = read_npy(at, rows, cols, is_map);
        else at = is_map ? read_array(at, limit) : read_text(at);
        if (!at) break;
        answer(work, diagonal);
    }
    return 0;
}
