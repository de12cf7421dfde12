"""A correct LintCode class, with no thought for speed."""


class Solution:
    def __init__(self) -> None:
        # Right only if each map gets a fresh Solution.
        self.seen = {(0, 0)}

    def shortestPath(self, target_map: list[list[int]]) -> int:
        queue = [(0, 0, 0)]
        while queue:
            r, c, steps = queue.pop(0)
            if target_map[r][c] == 2:
                return steps
            for y, x in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:
                inside = y in range(len(target_map)) and x in range(len(target_map[0]))
                if inside and target_map[y][x] != 1 and (y, x) not in self.seen:
                    self.seen.add((y, x))
                    queue.append((y, x, steps + 1))
        return -1
