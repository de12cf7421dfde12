"""Plain answers from SciPy, on a graph with a node for each cell."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

WRAPS = [None, "horizontal", "vertical", "both"]
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
MOVES = {4: SIDES, 8: [*SIDES, (1, 1), (1, -1), (-1, 1), (-1, -1)]}


def neighbours(shape, move, wrap):
    """Each cell's neighbour in one direction as a flat index, or -1 beyond an edge."""
    rows, cols = np.indices(shape) + np.reshape(move, (2, 1, 1))
    if wrap in ("vertical", "both"):
        rows %= shape[0]
    if wrap in ("horizontal", "both"):
        cols %= shape[1]
    is_inside = (rows >= 0) & (rows < shape[0]) & (cols >= 0) & (cols < shape[1])
    return np.where(is_inside, rows * shape[1] + cols, -1).ravel()


def graph(grid, connectivity, wrap):
    """Joins the neighbours that are equal, and other than 0."""
    values, edges = grid.ravel(), []
    for move in MOVES[connectivity]:
        other = neighbours(grid.shape, move, wrap)
        joins = (other >= 0) & (values != 0) & (values == values[other])
        edges.append([np.flatnonzero(joins), other[joins]])
    cells, others = np.hstack(edges).astype(np.int32)
    return sparse.csr_matrix((np.ones(len(cells)), (cells, others)), (grid.size,) * 2)


def table(grid, labels, wrap):
    flat, shape = labels.ravel(), grid.shape
    others = [neighbours(shape, move, wrap) for move in SIDES]
    open_sides = sum((other < 0) | (flat[other] != flat) for other in others)
    is_on_border = np.any([other < 0 for other in others], axis=0)
    for number in range(1, labels.max(initial=0) + 1):
        cells = np.flatnonzero(flat == number)
        rows, cols = np.unravel_index(cells, shape)
        yield {
            "label": number,
            "area": len(cells),
            "top": rows.min(),
            "left": cols.min(),
            "bottom": rows.max() + 1,
            "right": cols.max() + 1,
            "row": rows.mean(),
            "col": cols.mean(),
            "perimeter": open_sides[cells].sum(),
            "enclosed": not is_on_border[cells].any(),
            "value": grid.flat[cells[0]],
        }


def renumbered(labels, kept):
    numbers = np.zeros(labels.max(initial=0) + 1, np.int32)
    numbers[list(kept)] = np.arange(len(kept)) + 1
    return numbers[labels]


def label(
    grid,
    connectivity=8,
    by_value=False,
    wrap=None,
    min_area=0,
    max_area=np.inf,
    enclosed=False,
    holding=None,
    largest=None,
):
    joined = graph(grid if by_value else grid != 0, connectivity, wrap)
    parts = csgraph.connected_components(joined)[1].reshape(grid.shape)
    labels = renumbered(parts, dict.fromkeys(parts[grid != 0]))
    kept = [
        row
        for row in table(grid, labels, wrap)
        if min_area <= row["area"] <= max_area
        and (row["enclosed"] or not enclosed)
        and (holding is None or row["label"] in labels[holding])
    ]
    kept = sorted(kept, key=lambda row: -row["area"])[:largest]
    return renumbered(labels, sorted(row["label"] for row in kept))


def distances(walls, starts, connectivity=4, wrap=None):
    """From the nearest cell of the mask `starts`."""
    sources = np.flatnonzero(starts & (walls == 0))
    if not len(sources):
        return np.full(walls.shape, -1)
    joined = graph(walls == 0, connectivity, wrap)
    far = csgraph.dijkstra(joined, indices=sources, unweighted=True, min_only=True)
    return np.where(np.isinf(far), -1, far).astype(int).reshape(walls.shape)
