// A correct LintCode class. As on that site, it has no includes.
class Solution {
    // Right only if each map gets a fresh Solution.
    set<pair<int, int>> seen;

public:
    int shortestPath(vector<vector<int>> &targetMap) {
        int rows = targetMap.size(), cols = targetMap[0].size();
        queue<array<int, 3>> open;
        for (open.push({0, 0, 0}); !open.empty(); open.pop()) {
            int r = open.front()[0], c = open.front()[1], steps = open.front()[2];
            if (r < 0 || r >= rows || c < 0 || c >= cols || targetMap[r][c] == 1) continue;
            if (targetMap[r][c] == 2) return steps;
            if (!seen.insert({r, c}).second) continue;
            for (int d : {-1, 1}) open.push({r + d, c, steps + 1}), open.push({r, c + d, steps + 1});
        }
        return -1;
    }
};
