"""Each job as gridmill does it for a stack, and as each peer does it for a grid.

Masks have eight neighbours and maps four. A search goes from corner to corner.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cc3d
import cv2
import dijkstra3d
import gridmill
import kornia_rs
import numpy as np
import tcod.path
from numpy.typing import NDArray
from scipy import ndimage

# kornia-rs reads this when it first needs its pool.
os.environ["RAYON_NUM_THREADS"] = "1"
cv2.setNumThreads(1)

Array = NDArray[Any]
Call = Callable[[Array], Any]

START, TARGET = (0, 0), (-1, -1)
MIN_AREA = 64
UNREACHED = np.iinfo(np.int32).max
MEASURES = ["grid", "area", "top", "left", "bottom", "right", "row", "col"]


@dataclass(frozen=True)
class Job:
    ours: Callable[..., Any]
    peers: dict[str, Call]
    # Takes our answer for the stack, a grid's index, and a peer's answer for that grid.
    agrees: Callable[[Any, int, Any], bool]


def opencv_labels(grid: Array) -> tuple[Any, int]:
    found, image = cv2.connectedComponents(grid)
    return image, found - 1


def kornia_labels(grid: Array) -> tuple[Any, int]:
    found, image = kornia_rs.imgproc.connected_components(grid[..., None], 8)
    return image, found - 1


# Each gives the image and the count. On bool arrays, cc3d 4.1.1 labels some empty cells.
LABELLERS: dict[str, Call] = {
    "OpenCV": opencv_labels,
    "kornia-rs": kornia_labels,
    "cc3d": partial(
        cc3d.connected_components, connectivity=8, binary_image=True, return_N=True
    ),
    "SciPy": partial(ndimage.label, structure=np.ones((3, 3), bool)),
}


def count_with(labeller: Call) -> Call:
    """It drops the image at once: keeping it would cost the peer page faults."""
    return lambda grid: labeller(grid)[1]


def same_labels(ours: tuple[Array, Array], index: int, theirs: tuple[Any, int]) -> bool:
    """But for their order, which OpenCV does not promise."""
    image, count = ours[0][index], ours[1][index]
    other = np.reshape(theirs[0], image.shape)
    renamed = np.zeros(count + 1, np.int64)
    renamed[image] = other
    is_one_to_one = renamed[0] == 0 and len(np.unique(renamed)) == count + 1
    return bool(is_one_to_one and np.array_equal(renamed[image], other))


def opencv_measures(grid: Array) -> tuple[Array, Any]:
    stats, centroids = cv2.connectedComponentsWithStats(grid)[2:]
    return stats[1:, cv2.CC_STAT_AREA], (stats, centroids)


def cc3d_measures(grid: Array) -> tuple[Array, Any]:
    stats = cc3d.statistics(LABELLERS["cc3d"](grid)[0], no_slice_conversion=True)
    return np.asarray(stats["voxel_counts"])[1:], stats


def same_areas(ours: dict[str, Array], index: int, theirs: tuple[Array, Any]) -> bool:
    first, end = np.searchsorted(ours["grid"], [index, index + 1])
    return np.array_equal(np.sort(ours["area"][first:end]), np.sort(theirs[0]))


def opencv_keep(grid: Array) -> Array:
    image, stats = cv2.connectedComponentsWithStats(grid)[1:3]
    is_kept = stats[:, cv2.CC_STAT_AREA] >= MIN_AREA
    is_kept[0] = False
    return np.take(is_kept, np.asarray(image, np.int32))


def opencv_fill(grid: Array) -> Any:
    framed = np.pad(grid, 1)
    cv2.floodFill(framed, None, (0, 0), [2])
    return framed[1:-1, 1:-1] < 2


def same_cells(ours: Array, index: int, theirs: Any) -> bool:
    return np.array_equal(ours[index], theirs)


def tcod_distances(walls: Array) -> Array:
    far = np.full(walls.shape, UNREACHED, np.int32)
    far[START] = 0
    tcod.path.dijkstra2d(far, walls ^ 1, 1, out=far)
    return far


def dijkstra3d_distances(walls: Array) -> Any:
    costs = np.take(np.array([1, np.inf], np.float32), walls)
    return dijkstra3d.distance_field(costs, START, connectivity=4)


def same_distances(ours: Array, index: int, theirs: Array) -> bool:
    return same_cells(ours, index, np.where(theirs < UNREACHED, theirs, -1))


def last_cell(walls: Array) -> tuple[int, int]:
    return walls.shape[0] - 1, walls.shape[1] - 1


# Each gives the cells after the start, and none if there is no route.
ROUTERS: dict[str, Call] = {
    "tcod": lambda walls: tcod.path.AStar(walls ^ 1, 0).get_path(
        *START, *last_cell(walls)
    ),
    "dijkstra3d": lambda walls: dijkstra3d.binary_dijkstra(
        walls == 0, START, last_cell(walls), connectivity=4
    )[1:],
}


def same_steps(ours: Array, index: int, theirs: Any) -> bool:
    return bool(ours[index] == (len(theirs) or -1))


def as_short(ours: list[Array | None], index: int, theirs: Any) -> bool:
    route = ours[index]
    return len(theirs) == (0 if route is None else len(route) - 1)


COUNTERS = {name: count_with(call) for name, call in LABELLERS.items()}
JOBS = {
    "count": Job(gridmill.count, COUNTERS, same_cells),
    "count, a call a grid": Job(
        lambda stack, threads: list(map(gridmill.count, stack)), COUNTERS, same_cells
    ),
    "label": Job(gridmill.label, LABELLERS, same_labels),
    "regions": Job(
        partial(gridmill.regions, columns=MEASURES),
        {"OpenCV": opencv_measures, "cc3d": cc3d_measures},
        same_areas,
    ),
    "keep": Job(
        partial(gridmill.keep, min_area=MIN_AREA),
        {
            "OpenCV": opencv_keep,
            "cc3d": partial(cc3d.dust, threshold=MIN_AREA, connectivity=8),
        },
        same_cells,
    ),
    "fill_holes": Job(
        gridmill.fill_holes,
        {"OpenCV": opencv_fill, "SciPy": ndimage.binary_fill_holes},
        same_cells,
    ),
    "distances": Job(
        partial(gridmill.distances, start=START),
        {"tcod": tcod_distances, "dijkstra3d": dijkstra3d_distances},
        same_distances,
    ),
    "steps": Job(
        partial(gridmill.steps, start=START, target=TARGET), ROUTERS, same_steps
    ),
    "route": Job(
        partial(gridmill.route, start=START, target=TARGET), ROUTERS, as_short
    ),
}
