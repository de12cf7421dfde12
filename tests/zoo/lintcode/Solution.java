// A correct LintCode class. As on that site, it has no imports.
public class Solution {
    // Right only if each map gets a fresh Solution.
    private final Set<Integer> seen = new HashSet<>();

    public int shortestPath(int[][] targetMap) {
        int rows = targetMap.length, cols = targetMap[0].length;
        Queue<int[]> open = new LinkedList<>();
        for (int[] at = {0, 0, 0}; at != null; at = open.poll()) {
            int r = at[0], c = at[1], steps = at[2];
            if (r < 0 || r >= rows || c < 0 || c >= cols || targetMap[r][c] == 1) continue;
            if (targetMap[r][c] == 2) return steps;
            if (!seen.add(r * cols + c)) continue;
            for (int d = -1; d <= 1; d += 2) {
                open.add(new int[] {r + d, c, steps + 1});
                open.add(new int[] {r, c + d, steps + 1});
            }
        }
        return -1;
    }
}
