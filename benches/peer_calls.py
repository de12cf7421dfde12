"""The ways to ask each peer for a grid's answer. peers.py times them.

A grid of `count` has 1 for oil, with eight neighbours. A map of `path` has 0 for open,
1 for a wall and one 2 for the target, with four neighbours and the start at the top left.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cc3d
import cv2
import dijkstra3d
import kornia_rs
import numpy as np
import tcod.path
from numpy.typing import DTypeLike, NDArray
from scipy import ndimage

# kornia-rs reads this when it first needs its pool.
os.environ["RAYON_NUM_THREADS"] = "1"
cv2.setNumThreads(1)

Grid = NDArray[np.uint8]
Labelled = tuple[int, Any]
Place = tuple[int, int]
Map = tuple[NDArray[Any], Place]

START = (0, 0)
EIGHT_NEIGHBOURS = np.ones((3, 3), bool)
# Dearer than any route around a wall in the benchmark's maps.
WALL_COST = 1 << 14
UNREACHED = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Call:
    """`solve` gives what its work asks for:

    - count and labels: the number of deposits, and the label image;
    - sizes: the sizes, largest first;
    - path: the number of steps, or -1;
    - route: the places after the start, which are none if there is no route.
    """

    name: str
    prepare: Callable[[Grid], Any]  # timed only from a .npy file
    solve: Callable[[Any], Any]


@dataclass(frozen=True)
class Peer:
    name: str
    package: str
    calls: dict[str, list[Call]]  # for each work


def opencv(name: str, label_type: int) -> Call:
    label, spaghetti = cv2.connectedComponentsWithAlgorithm, cv2.CCL_SPAGHETTI

    def solve(grid: Grid) -> Labelled:
        labels, image = label(grid, 8, label_type, spaghetti)
        return labels - 1, image

    return Call(f"Spaghetti({name})", np.asarray, solve)


def kornia(grid: Grid) -> Labelled:
    labels, image = kornia_rs.imgproc.connected_components(grid, 8)
    return labels - 1, image


def cc3d_on(dtype: DTypeLike) -> Call:
    label = cc3d.connected_components
    return Call(
        f"connected_components({np.dtype(dtype)})",
        lambda grid: grid.view(dtype),
        lambda grid: label(grid, connectivity=8, return_N=True)[::-1],
    )


def scipy(grid: Grid) -> Labelled:
    image, deposits = ndimage.label(grid, EIGHT_NEIGHBOURS)
    return deposits, image


def largest_first(areas: NDArray[Any]) -> NDArray[Any]:
    """The first area is the background's."""
    return np.sort(areas[1:])[::-1]


def opencv_stats(name: str, label_type: int) -> Call:
    label = cv2.connectedComponentsWithStatsWithAlgorithm

    def solve(grid: Grid) -> NDArray[Any]:
        stats = label(grid, 8, label_type, cv2.CCL_SPAGHETTI)[2]
        return largest_first(stats[:, cv2.CC_STAT_AREA])

    return Call(f"connectedComponentsWithStats({name})", np.asarray, solve)


def with_statistics(call: Call) -> Call:
    def solve(grid: Grid) -> NDArray[Any]:
        stats = cc3d.statistics(call.solve(grid)[1], no_slice_conversion=True)
        return largest_first(stats["voxel_counts"])

    return Call(f"{call.name}, statistics", call.prepare, solve)


def with_bincount(call: Call) -> Call:
    """This can beat a peer's own statistics, which also find boxes and centroids."""
    return Call(
        f"{call.name}, np.bincount",
        call.prepare,
        lambda grid: largest_first(np.bincount(call.solve(grid)[1].ravel("K"))),
    )


def labeller(
    name: str, package: str, labels: list[Call], own_sizes: Sequence[Call] = ()
) -> Peer:
    sizes = [*own_sizes, *map(with_bincount, labels)]
    return Peer(name, package, {"count": labels, "labels": labels, "sizes": sizes})


def costs(dtype: DTypeLike, wall: int = 0) -> Callable[[Grid], Map]:
    """Turns a map into the cost of entering each cell, and the target's place."""

    def prepare(grid: Grid) -> Map:
        row, col = divmod(int(grid.argmax()), grid.shape[1])
        return np.where(grid == 1, wall, 1).astype(dtype), (row, col)

    return prepare


def in_columns(prepare: Callable[[Grid], Map]) -> Callable[[Grid], Map]:
    """dijkstra3d would copy any array that is not in Fortran's order."""

    def reordered(grid: Grid) -> Map:
        cost, target = prepare(grid)
        return np.asfortranarray(cost), target

    return reordered


def tcod_astar(task: Map) -> Any:
    """The newer path2d is no faster, and raises an error on some tiny maps."""
    cost, target = task
    return tcod.path.AStar(cost, 0).get_path(*START, *target)


def tcod_field(cost: NDArray[Any]) -> NDArray[np.int32]:
    distance = np.full(cost.shape, UNREACHED, np.int32)
    distance[START] = 0
    tcod.path.dijkstra2d(distance, cost, 1, out=distance)
    return distance


def tcod_field_steps(task: Map) -> int:
    cost, target = task
    steps = int(tcod_field(cost)[target])
    return -1 if steps == UNREACHED else steps


def tcod_field_route(task: Map) -> Any:
    cost, target = task
    return tcod.path.hillclimb2d(tcod_field(cost), target, True, False)[-2::-1]


def dijkstra3d_binary(task: Map) -> Any:
    cost, target = task
    return dijkstra3d.binary_dijkstra(cost, START, target, connectivity=4)[1:]


def dijkstra3d_compass(task: Map) -> Any:
    """This search knows no walls, so a route that pays for one stands for none."""
    cost, target = task
    route = dijkstra3d.dijkstra(
        cost, START, target, connectivity=4, compass=True, compass_norm=1
    )
    return [] if cost[route[:, 0], route[:, 1]].max() > 1 else route[1:]


def steps_of(call: Call) -> Call:
    return replace(call, solve=lambda task: len(call.solve(task)) or -1)


OPENCV_TYPES = [("CV_32S", cv2.CV_32S), ("CV_16U", cv2.CV_16U)]
CC3D = [cc3d_on(bool), cc3d_on(np.uint8)]
A_STAR = Call("AStar.get_path", costs(np.int8), tcod_astar)
FIELD_STEPS = Call("dijkstra2d", costs(np.int8), tcod_field_steps)
FIELD_ROUTE = Call("dijkstra2d, hillclimb2d", costs(np.int8), tcod_field_route)
DIJKSTRA3D = [
    Call("binary_dijkstra", in_columns(costs(bool)), dijkstra3d_binary),
    Call(
        "dijkstra(compass)", in_columns(costs(np.uint16, WALL_COST)), dijkstra3d_compass
    ),
]

PEERS = {
    "count": [
        labeller(
            "OpenCV",
            "opencv-python-headless",
            [opencv(*kind) for kind in OPENCV_TYPES],
            [opencv_stats(*kind) for kind in OPENCV_TYPES],
        ),
        labeller(
            "kornia-rs",
            "kornia-rs",
            [Call("connected_components", np.atleast_3d, kornia)],
        ),
        labeller(
            "cc3d", "connected-components-3d", CC3D, [*map(with_statistics, CC3D)]
        ),
        labeller("SciPy", "scipy", [Call("ndimage.label", np.asarray, scipy)]),
    ],
    "path": [
        Peer(
            "tcod",
            "tcod",
            {"path": [steps_of(A_STAR), FIELD_STEPS], "route": [A_STAR, FIELD_ROUTE]},
        ),
        Peer(
            "dijkstra3d",
            "dijkstra3d",
            {"path": [*map(steps_of, DIJKSTRA3D)], "route": DIJKSTRA3D},
        ),
    ],
}
