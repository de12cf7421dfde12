"""A correct solution in a beginner's style, with no thought for speed."""


def count(grid: list[str]) -> int:
    oil = [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell == "@"]
    seen: set[tuple[int, int]] = set()

    def visit(r: int, c: int) -> None:
        if r not in range(len(grid)) or c not in range(len(grid[0])):
            return
        if grid[r][c] == "@" and (r, c) not in seen:
            seen.add((r, c))
            for down in [-1, 0, 1]:
                for right in [-1, 0, 1]:
                    visit(r + down, c + right)

    deposits = 0
    for cell in oil:
        if cell not in seen:
            deposits += 1
            visit(*cell)
    return deposits


while rows := int(input().split()[0]):
    print(count([input() for _ in range(rows)]))
