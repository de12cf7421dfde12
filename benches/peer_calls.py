"""The ways to ask each peer for a grid's answer. peers.py times them.

A grid of `count` has 1 for oil, with eight neighbours. A map of `path` has 0 for open,
1 for a wall and one 2 for the target, with four neighbours and the start at the top left.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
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
Place = tuple[int, int]
Map = tuple[NDArray[Any], Place]

START = (0, 0)
EIGHT_NEIGHBOURS = np.ones((3, 3), bool)
# Dearer than any route around a wall in the benchmark's maps.
WALL_COST = 1 << 14
UNREACHED = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Call:
    name: str
    prepare: Callable[[Grid], Any]  # not timed
    solve: Callable[[Any], int]


@dataclass(frozen=True)
class Peer:
    name: str
    package: str
    calls: list[Call]


def opencv(name: str, labels: int) -> Call:
    label, spaghetti = cv2.connectedComponentsWithAlgorithm, cv2.CCL_SPAGHETTI
    return Call(name, np.asarray, lambda grid: label(grid, 8, labels, spaghetti)[0] - 1)


def kornia() -> Call:
    label = kornia_rs.imgproc.connected_components
    return Call(
        "connected_components", np.atleast_3d, lambda grid: label(grid, 8)[0] - 1
    )


def cc3d_on(dtype: DTypeLike) -> Call:
    label = cc3d.connected_components
    return Call(
        f"connected_components({np.dtype(dtype)})",
        lambda grid: grid.astype(dtype),
        lambda grid: label(grid, connectivity=8, return_N=True)[1],
    )


def scipy() -> Call:
    label = ndimage.label
    return Call(
        "ndimage.label", np.asarray, lambda grid: label(grid, EIGHT_NEIGHBOURS)[1]
    )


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


def tcod_astar(task: Map) -> int:
    """The newer path2d is no faster, and raises an error on some tiny maps."""
    cost, target = task
    return len(tcod.path.AStar(cost, 0).get_path(*START, *target)) or -1


def tcod_field(task: Map) -> int:
    cost, target = task
    distance = np.full(cost.shape, UNREACHED, np.int32)
    distance[START] = 0
    tcod.path.dijkstra2d(distance, cost, 1, out=distance)
    return -1 if distance[target] == UNREACHED else int(distance[target])


def dijkstra3d_binary(task: Map) -> int:
    cost, target = task
    return len(dijkstra3d.binary_dijkstra(cost, START, target, connectivity=4)) - 1


def dijkstra3d_compass(task: Map) -> int:
    """This search knows no walls, so a route that pays for one stands for none."""
    cost, target = task
    route = dijkstra3d.dijkstra(
        cost, START, target, connectivity=4, compass=True, compass_norm=1
    )
    return -1 if cost[route[:, 0], route[:, 1]].max() > 1 else len(route) - 1


PEERS = {
    "count": [
        Peer(
            "OpenCV",
            "opencv-python-headless",
            [
                opencv("Spaghetti, CV_32S", cv2.CV_32S),
                opencv("Spaghetti, CV_16U", cv2.CV_16U),
            ],
        ),
        Peer("kornia-rs", "kornia-rs", [kornia()]),
        Peer("cc3d", "connected-components-3d", [cc3d_on(bool), cc3d_on(np.uint8)]),
        Peer("SciPy", "scipy", [scipy()]),
    ],
    "path": [
        Peer(
            "tcod",
            "tcod",
            [
                Call("AStar.get_path", costs(np.int8), tcod_astar),
                Call("dijkstra2d", costs(np.int8), tcod_field),
            ],
        ),
        Peer(
            "dijkstra3d",
            "dijkstra3d",
            [
                Call("binary_dijkstra", in_columns(costs(bool)), dijkstra3d_binary),
                Call(
                    "dijkstra(compass)",
                    in_columns(costs(np.uint16, WALL_COST)),
                    dijkstra3d_compass,
                ),
            ],
        ),
    ],
}
