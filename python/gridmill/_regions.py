"""Questions about the regions of cells other than 0."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridmill import _native
from gridmill._arrays import (
    Array,
    Connectivity,
    Numbers,
    Wrap,
    as_array,
    as_stack,
    spread,
    write_image,
)

_BOX = ("top", "left", "bottom", "right")
_COLUMNS = ("grid", "label", "area", *_BOX, "row", "col", "perimeter", "enclosed")


def count(
    cells: ArrayLike,
    *,
    connectivity: Connectivity = 8,
    by_value: bool = False,
    wrap: Wrap = None,
    min_area: int | None = None,
    max_area: int | None = None,
    enclosed: bool = False,
    holding: ArrayLike | None = None,
    largest: int | None = None,
    threads: int | None = None,
) -> Numbers:
    """The number of regions of cells other than 0, in each grid.

    Args:
        cells: One grid, or a stack of them.
        connectivity: 8 joins cells at their corners too; 4, as in SciPy, does not.
        by_value: Whether neighbours join only if they are equal.
        wrap: The edges that meet: left and right, top and bottom, or both pairs.
        min_area: Keep the regions of at least so many cells.
        max_area: Keep the regions of at most so many cells.
        enclosed: Keep those with no cell on a border. An edge that wraps is none.
        holding: Keep those that hold a cell of this mask, which fills no cell.
        largest: Of those left, keep so many of the largest. Ties go to the first.
        threads: The most threads to use. The default is all cores.

    >>> count([[[1, 0], [0, 1]], [[0, 0], [0, 0]]], connectivity=4).tolist()
    [2, 0]
    """
    options = (
        connectivity,
        wrap,
        by_value,
        min_area,
        max_area,
        enclosed,
        largest,
        threads,
    )
    stack = as_array("cells", cells)
    return _native.count(stack, _held(holding, stack), options)


def label(
    cells: ArrayLike,
    out: NDArray[np.int32] | None = None,
    *,
    connectivity: Connectivity = 8,
    by_value: bool = False,
    wrap: Wrap = None,
    min_area: int | None = None,
    max_area: int | None = None,
    enclosed: bool = False,
    holding: ArrayLike | None = None,
    largest: int | None = None,
    threads: int | None = None,
) -> tuple[NDArray[np.int32], Numbers]:
    """An `int32` image of each cell's region, and the count.

    As in SciPy, regions are numbered from 1 in reading order, in each grid anew, and
    all other cells are 0. The image is `out`, if that is given. See `count` for the
    other options.

    >>> labels, found = label([[5, 0, 5, 5]])
    >>> labels.tolist(), found
    ([[1, 0, 2, 2]], 2)
    """
    options = (
        connectivity,
        wrap,
        by_value,
        min_area,
        max_area,
        enclosed,
        largest,
        threads,
    )
    stack = as_stack("cells", cells)
    held = _held(holding, stack)
    return write_image(
        out, (stack, held), lambda image: _native.label(stack, held, options, image)
    )


def regions(
    cells: ArrayLike,
    columns: Iterable[str] | None = None,
    *,
    connectivity: Connectivity = 8,
    by_value: bool = False,
    wrap: Wrap = None,
    min_area: int | None = None,
    max_area: int | None = None,
    enclosed: bool = False,
    holding: ArrayLike | None = None,
    largest: int | None = None,
    threads: int | None = None,
) -> dict[str, Array]:
    """A table with a row for each region, as a dictionary of columns.

    It has these columns, or those named in that order. Fewer are faster. See `count`
    for the other options.

    - `grid`: the flat index in the stack, from 0; `label`: as `label` gives it
    - `area`: the number of cells
    - `top`, `left`, `bottom`, `right`: the box is `grid[top:bottom, left:right]`
    - `row`, `col`: the centroid
    - `perimeter`: the cells' sides that face outside the region, holes included
    - `enclosed`: whether it has no cell on a border
    - `value`, only with `by_value`: its cells' value

    >>> regions([[5, 0, 5, 5]], columns=["area", "col"])["col"].tolist()
    [0.0, 2.5]
    """
    options = (
        connectivity,
        wrap,
        by_value,
        min_area,
        max_area,
        enclosed,
        largest,
        threads,
    )
    if isinstance(columns, str):
        raise TypeError(f"columns must be a list of names, such as [{columns!r}]")
    if columns is None:
        columns = (*_COLUMNS, "value") if by_value else _COLUMNS
    names = list(map(str, columns))
    if "value" in names and not by_value:
        raise ValueError("a region has one value only with by_value=True")
    stack = as_array("cells", cells)
    table = dict(
        zip(names, _native.regions(stack, _held(holding, stack), options, names))
    )
    if "value" in table:
        table["value"] = stack.flat[table["value"]]
    return table


def keep(
    cells: ArrayLike,
    *,
    connectivity: Connectivity = 8,
    by_value: bool = False,
    wrap: Wrap = None,
    min_area: int | None = None,
    max_area: int | None = None,
    enclosed: bool = False,
    holding: ArrayLike | None = None,
    largest: int | None = None,
    threads: int | None = None,
) -> Array:
    """A copy, of the same dtype, with 0 for each region that the filters drop.

    See `count` for the options.

    >>> keep([[5, 0, 5, 7]], min_area=2).tolist()
    [[0, 0, 5, 7]]
    """
    options = (
        connectivity,
        wrap,
        by_value,
        min_area,
        max_area,
        enclosed,
        largest,
        threads,
    )
    stack = as_stack("cells", cells)
    kept = np.empty(stack.shape, stack.dtype)
    _native.keep(stack, _held(holding, stack), options, kept.reshape(-1).view(np.uint8))
    return kept


def fill_holes(
    cells: ArrayLike,
    connectivity: Connectivity = 4,
    max_area: int | None = None,
    *,
    threads: int | None = None,
) -> NDArray[np.bool_]:
    """Whether each cell is other than 0, or lies in a hole.

    A hole is a region of 0s with no cell on a border, and with at most `max_area`
    cells. The `connectivity` is that of the 0s.

    >>> fill_holes([[0, 1, 0], [1, 0, 1], [0, 1, 0]])[1].tolist()
    [True, True, True]
    """
    options = connectivity, None, False, None, max_area, True, None, threads
    stack = as_stack("cells", cells)
    filled = np.empty(stack.shape, np.bool_)
    _native.fill_holes(stack, options, filled.reshape(-1).view(np.uint8))
    return filled


def _held(holding: ArrayLike | None, stack: Array) -> Array | None:
    if holding is None:
        return None
    return spread("holding", as_stack("holding", holding), stack.shape)
