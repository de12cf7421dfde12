/* The plain solvers that gridmill is measured against: a flood fill and a breadth-first search,
 * on one thread and one byte a cell. They trust their input to be as `gridmill gen` writes it,
 * by default or as .npy, and check nothing.
 *
 * Usage: plain WORK 4|8 FILE [IMAGE]
 *
 * Each work prints what gridmill does for it; harness.py has gridmill's words. `distances` also
 * writes its numbers to IMAGE, with no header. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { COUNT, SIZES, REGIONS, FILTERED, BY_VALUE, WRAPPED, /* of grids, and then of maps: */
       PATH, ROUTE, WRAPPED_PATH, FARTHEST, DISTANCES, WORKS };
static const char *const works[WORKS] = {"count", "sizes", "regions", "filtered", "by-value",
    "wrapped", "path", "route", "wrapped-path", "farthest", "distances"};
enum { MIN_AREA = 10 };

/* A flood marks a cell as SEEN. A search marks it as SEEN + k when it enters it by step k. */
enum { FREE, TARGET, BLOCKED, BORDER, SEEN };
static const unsigned char map_kinds[4] = {FREE, BLOCKED, TARGET};

/* The current grid inside a border, and room to list its cells, and its sizes or distances. */
static unsigned char *cells;
static int *pending, *numbers;
static int width, size;
static FILE *image;
/* So that each work gets loops of its own, with the neighbours unrolled. */
#define INLINE static inline __attribute__((always_inline))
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
        numbers = realloc(numbers, size * sizeof *numbers);
        if (!cells || !pending || !numbers) die("realloc");
    }
    memset(cells, BORDER, size);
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

/* printf would take longer than the solving where grids or regions are small. */
static void print_number(int number) {
    char digits[10];
    int length = 0;
    if (number < 0) putchar_unlocked('-');
    for (int rest = abs(number); rest > 0 || length == 0; rest /= 10) digits[length++] = rest % 10;
    while (length > 0) putchar_unlocked('0' + digits[--length]);
}

static void print_field(int number) {
    print_number(number);
    putchar_unlocked(',');
}

/* Prints a field with three decimals. Only printf knows which way a tie goes. */
static void print_mean(long sum, long count) {
    if (2000 * sum % (2 * count) == count) {
        printf("%.3f,", (double)sum / count);
        return;
    }
    long thousandths = (2000 * sum + count) / (2 * count);
    print_number(thousandths / 1000);
    putchar_unlocked('.');
    for (int unit = 100; unit > 0; unit /= 10) putchar_unlocked('0' + thousandths / unit % 10);
    putchar_unlocked(',');
}

/* The cell of a torus that a place on the border stands for. */
static int across(int place) {
    int row = place / width, col = place % width, rows = size / width - 2, cols = width - 2;
    row += row == 0 ? rows : row > rows ? -rows : 0;
    col += col == 0 ? cols : col > cols ? -cols : 0;
    return row * width + col;
}

struct region {
    int area, top, left, bottom, right, perimeter;
    long rows, cols;
};

/* Adds a cell to all measures but the area. */
INLINE void measure(struct region *region, int cell) {
    const int steps[] = STEPS;
    int row = cell / width - 1, col = cell % width - 1;
    if (row < region->top) region->top = row;
    if (col < region->left) region->left = col;
    if (row >= region->bottom) region->bottom = row + 1;
    if (col >= region->right) region->right = col + 1;
    region->rows += row;
    region->cols += col;
    for (int k = 0; k < 4; k++) {
        int kind = cells[cell + steps[k]];
        region->perimeter += kind == BLOCKED || kind == BORDER;
    }
}

static void print_region(int grid, int label, struct region it) {
    const int fields[] = {grid, label, it.area, it.top, it.left, it.bottom, it.right};
    for (int i = 0; i < 7; i++) print_field(fields[i]);
    print_mean(it.rows, it.area);
    print_mean(it.cols, it.area);
    print_field(it.perimeter);
    int is_enclosed = it.top && it.left && it.bottom < size / width - 2 && it.right < width - 2;
    fputs(is_enclosed ? "true\n" : "false\n", stdout);
}

/* Returns the number of regions, and lists their sizes or prints their rows if that is the work. */
INLINE int count_regions(int work, int neighbours, int grid_number) {
    const int steps[] = STEPS;
    unsigned char *grid = cells;
    int *stack = pending, regions = 0;
    for (int seed = width, end = size - width; seed < end; seed++) {
        int kind = work == BY_VALUE && grid[seed] == BLOCKED ? BLOCKED : FREE;
        if (grid[seed] != kind) continue;
        grid[seed] = SEEN;
        stack[0] = seed;
        struct region region = {.top = INT_MAX, .left = INT_MAX};
        for (int height = 1; height > 0; region.area++) {
            int cell = stack[--height];
            if (work == REGIONS) measure(&region, cell);
#pragma GCC unroll 8
            for (int k = 0; k < neighbours; k++) {
                int next = cell + steps[k];
                if (work == WRAPPED && grid[next] == BORDER) next = across(next);
                if (grid[next] != kind) continue;
                grid[next] = SEEN;
                stack[height++] = next;
            }
        }
        if (work == SIZES) numbers[regions] = region.area;
        regions += work != FILTERED || region.area >= MIN_AREA;
        if (work == REGIONS) print_region(grid_number, regions, region);
    }
    return regions;
}

/* Returns the distance to the nearest target, or -1, and gives that target's cell. For the farthest
 * cell, returns its distance, or -1 if a cell is not reached. */
INLINE int search(int work, int neighbours, int *target) {
    const int steps[] = STEPS;
    unsigned char *grid = cells;
    int *queue = pending, start = width + 1, distance = 0;
    if (work == DISTANCES) memset(numbers, -1, size * sizeof *numbers);
    if (work == DISTANCES) numbers[start] = 0;
    int nearest = grid[start] == TARGET ? 0 : -1;
    if (work < FARTHEST && nearest == 0) return 0;
    grid[start] = SEEN;
    queue[0] = start;
    for (int head = 0, tail = 1; head < tail;) {
        distance++;
        for (int level_end = tail; head < level_end;) {
            int cell = queue[head++];
#pragma GCC unroll 8
            for (int k = 0; k < neighbours; k++) {
                int next = cell + steps[k];
                if (work == WRAPPED_PATH && grid[next] == BORDER) next = across(next);
                int kind = grid[next];
                if (kind >= BLOCKED) continue;
                grid[next] = SEEN + k;
                if (work == DISTANCES) numbers[next] = distance;
                if (kind == TARGET && nearest < 0) {
                    *target = next;
                    nearest = distance;
                    if (work < FARTHEST) return nearest;
                }
                queue[tail++] = next;
            }
        }
    }
    if (work != FARTHEST) return nearest;
    return memchr(grid, FREE, size) || memchr(grid, TARGET, size) ? -1 : distance - 1;
}

static int larger_first(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static void print_sizes(int regions) {
    qsort(numbers, regions, sizeof *numbers, larger_first);
    for (int i = 0; i < regions; i++) {
        putchar_unlocked(' ');
        print_number(numbers[i]);
    }
}

/* Walks back from the target, and spells the route from its end in the queue's memory. */
static void print_route(int cell, int distance) {
    static const char names[8][3] = {"R", "D", "L", "U", "dr", "dl", "ur", "ul"};
    const int steps[] = STEPS;
    const unsigned char *grid = cells;
    char *end = (char *)pending + 2L * distance + 1, *at = end;
    while (distance-- > 0) {
        int k = grid[cell] - SEEN;
        if (k >= 4) *--at = names[k][1];
        *--at = names[k][0];
        cell -= steps[k];
    }
    *--at = ' ';
    fwrite(at, 1, end - at, stdout);
}

/* Writes the distances without the border, by way of the queue's memory. */
static void write_distances(void) {
    int length = 0;
    for (int first = width + 1; first < size - width; first += width) {
        for (int col = 0; col < width - 2; col++) pending[length++] = numbers[first + col];
    }
    fwrite(pending, sizeof *pending, length, image);
}

INLINE void answer(int work, int neighbours, int grid_number) {
    int target = 0;
    int value = work < PATH ? count_regions(work, neighbours, grid_number)
                            : search(work, neighbours, &target);
    if (work == REGIONS) return;
    print_number(value);
    if (work == SIZES) print_sizes(value);
    if (work == ROUTE && value > 0) print_route(target, value);
    if (work == DISTANCES) write_distances();
    putchar_unlocked('\n');
}

static void answer_any(int work, int diagonal, int grid_number) {
#define CASE(WORK) \
    case WORK: diagonal ? answer(WORK, 8, grid_number) : answer(WORK, 4, grid_number); break;
    switch (work) {
        CASE(COUNT) CASE(SIZES) CASE(REGIONS) CASE(FILTERED) CASE(BY_VALUE) CASE(WRAPPED)
        CASE(PATH) CASE(ROUTE) CASE(WRAPPED_PATH) CASE(FARTHEST) CASE(DISTANCES)
    }
}

int main(int argc, char **argv) {
    int work = argc >= 4 ? 0 : WORKS;
    while (work < WORKS && strcmp(argv[1], works[work]) != 0) work++;
    if (work == WORKS || argc != 4 + (work == DISTANCES)) {
        fputs("usage: plain WORK 4|8 FILE [IMAGE]\n", stderr);
        return 2;
    }
    if (work == DISTANCES && !(image = fopen(argv[4], "wb"))) die(argv[4]);
    struct stat status;
    int file = open(argv[3], O_RDONLY), diagonal = atoi(argv[2]) == 8;
    if (file < 0 || fstat(file, &status) < 0) die(argv[3]);
    const char *at = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (at == MAP_FAILED) die(argv[3]);
    const char *limit = at + status.st_size;

    int is_npy = *at == '\x93', is_map = work >= PATH, rows = 0, cols = 0;
    if (is_npy) at = read_npy_header(at, limit, &rows, &cols);
    if (work == REGIONS) puts("grid,label,area,top,left,bottom,right,row,col,perimeter,enclosed");
    for (int grid_number = 1; at < limit; grid_number++) {
        if (is_npy) at = read_npy(at, rows, cols, is_map);
        else at = is_map ? read_array(at, limit) : read_text(at);
        if (!at) break;
        answer_any(work, diagonal, grid_number);
    }
    return 0;
}
