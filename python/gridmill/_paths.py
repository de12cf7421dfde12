"""Questions about the shortest ways through cells of 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridmill import _native
from gridmill._arrays import (
    Array,
    Connectivity,
    End,
    Numbers,
    Wrap,
    as_array,
    as_stack,
    spread,
    write_image,
)


def steps(
    walls: ArrayLike,
    start: ArrayLike,
    target: ArrayLike,
    *,
    connectivity: Connectivity = 4,
    wrap: Wrap = None,
    threads: int | None = None,
) -> Numbers:
    """The fewest steps from start to target, or -1 if there is no route.

    Args:
        walls: One map, or a stack of them. Any cell other than 0 is a wall, and an
            end on a wall has no route.
        start: `(row, col)`, with -1 for the last; or integers of the shape `(..., 2)`;
            or a boolean mask, of which the nearest cell counts. The leading axes
            broadcast against the stack's, so that one map can have many queries.
        target: Likewise.
        connectivity: With 8, a diagonal move is one step too.
        wrap: The edges that meet: left and right, top and bottom, or both pairs.
        threads: The most threads to use. The default is all cores.

    >>> steps([[0, 1, 0], [0, 0, 0]], (0, 0), [(0, -1), (0, 1)]).tolist()
    [4, -1]
    """
    maps, (starts, targets) = _queries(walls, start=start, target=target)
    return _native.steps(maps, starts, targets, _options(connectivity, wrap, threads))


def route(
    walls: ArrayLike,
    start: ArrayLike,
    target: ArrayLike,
    *,
    connectivity: Connectivity = 4,
    wrap: Wrap = None,
    threads: int | None = None,
) -> NDArray[np.int64] | None | list[NDArray[np.int64] | None]:
    """The cells of one shortest route, both ends included, as an `(n, 2)` array.

    It is `None` if there is no route. A stack gives a flat list of those. See `steps`
    for the arguments.

    >>> route([[0, 1], [0, 0]], (0, 0), (-1, -1)).tolist()
    [[0, 0], [1, 0], [1, 1]]
    """
    maps, (starts, targets) = _queries(walls, start=start, target=target)
    options = _options(connectivity, wrap, threads)
    found, numbers = _native.route(maps, starts, targets, options)
    cells = numbers.reshape(-1, 2)
    if isinstance(found, int):
        return cells if found >= 0 else None
    lengths = found.ravel() + 1
    return [
        cells[end - length : end] if length else None
        for length, end in zip(lengths.tolist(), lengths.cumsum().tolist())
    ]


def distances(
    walls: ArrayLike,
    start: ArrayLike,
    out: NDArray[np.int32] | None = None,
    *,
    connectivity: Connectivity = 4,
    wrap: Wrap = None,
    threads: int | None = None,
) -> NDArray[np.int32]:
    """An `int32` image of each cell's steps from the start.

    Walls, and cells with no route, are -1. The image is `out`, if that is given. See
    `steps` for the other arguments.

    >>> distances([[0, 1, 0], [0, 0, 1]], (0, 0)).tolist()
    [[0, -1, -1], [1, 2, -1]]
    """
    maps, (starts,) = _queries(walls, start=start)
    options = _options(connectivity, wrap, threads)
    return write_image(
        out, (maps, starts), lambda it: _native.distances(maps, starts, options, it)
    )[0]


def _options(connectivity: int, wrap: Wrap, threads: int | None) -> "_native._Options":
    return connectivity, wrap, False, None, None, False, None, threads


def _queries(walls: ArrayLike, **given: ArrayLike) -> tuple[Array, list[End]]:
    """A map for each query, and the ends as the native module takes them."""
    maps = as_stack("walls", walls)
    size = maps.shape[-2:]
    ends = {name: _end(name, end, size) for name, end in given.items()}
    arrays = {name: end for name, end in ends.items() if not isinstance(end, tuple)}
    if not arrays:
        return maps, list(ends.values())
    stacks = {"walls": maps.shape[:-2]}
    for name, end in arrays.items():
        stacks[name] = end.shape[: -2 if end.dtype == bool else -1]
    try:
        queries = np.broadcast_shapes(*stacks.values())
    except ValueError:
        shapes = ", ".join(f"{name} {shape}" for name, shape in stacks.items())
        raise ValueError(f"the leading axes do not broadcast: {shapes}") from None
    for name, end in arrays.items():
        if end.dtype == bool:
            ends[name] = spread(name, end, queries + size)
        else:
            ends[name] = np.broadcast_to(end, (*queries, 2)).flatten()
    return np.broadcast_to(maps, queries + size), list(ends.values())


def _end(name: str, given: ArrayLike, size: tuple[int, ...]) -> End:
    """A mask, or one or more places that are on the map and count from 0."""
    rows, cols = size
    match given:
        # NumPy would take longer over one place than the search of a small map does.
        case (row, col) if type(row) is type(col) is int:
            if -rows <= row < rows and -cols <= col < cols:
                return row % rows, col % cols
            raise _outside(name, (row, col), size)
    end = as_array(name, given)
    forms = "(row, col), integers of the shape (..., 2), or a boolean mask"
    if end.dtype == bool and end.ndim >= 2:
        return end
    if end.dtype.kind not in "iu":
        raise TypeError(f"{name} must be {forms}, not {end.dtype}")
    if end.shape[-1:] != (2,):
        raise ValueError(f"{name} must be {forms}, but has the shape {end.shape}")
    sides = np.array(size)
    is_outside = ((end < -sides) | (end >= sides)).any(axis=-1)
    if is_outside.any():
        raise _outside(name, tuple(end[is_outside][0].tolist()), size)
    places: Array = end.astype(np.intp) % sides
    return places.view(np.uintp)


def _outside(name: str, place: tuple[int, ...], size: tuple[int, ...]) -> IndexError:
    return IndexError(f"{name} {place} lies outside the {size[0]}x{size[1]} map")
