"""Grids from a seed, and from a file."""

import operator
import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridmill import _native
from gridmill._arrays import Array

Cells: TypeAlias = str | int | Iterable[int] | None


def generate(
    grids: int,
    rows: int,
    cols: int,
    *,
    seed: int = 0,
    pattern: str = "mixed",
    density: float | tuple[float, float] | None = None,
    grain: int | None = None,
    problem: Literal["count", "path"] = "count",
    strict: bool = True,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """The stack that `gridmill gen` makes with the same options, on any machine.

    Args:
        seed: The same seed and options give the same grids in every release.
        pattern: Such as "noise", "caves", "maze" or "rooms".
        density: The share of 1s in noise and caves, or a range to draw it from.
        grain: The side of the squares that noise is made of.
        problem: "count" gives masks of 0 and 1. "path" gives maps in which 1 is a
            wall and 2 the target.
        strict: Whether to keep to the problem's statement. In masks of at most
            100x100, that cuts regions down to 100 cells: for plain noise, say False.
        threads: The most threads to use. The default is all cores.

    >>> generate(1, 2, 3, pattern="full").tolist()
    [[[1, 1, 1], [1, 1, 1]]]
    """
    stack, notes = _native.generate(locals())
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return stack


def read(
    path: str | os.PathLike[str],
    *,
    problem: str | os.PathLike[str] | None = None,
    filled: Cells = None,
    empty: Cells = None,
    wall: Cells = None,
    open: Cells = None,
    start: Cells = None,
    target: Cells = None,
    by_value: bool = False,
    grid_format: Literal["text", "array", "npy"] | None = None,
    header: Literal["rows-cols", "cols-rows", "side", "none"] | None = None,
    skip_lines: int | None = None,
    skip_columns: int | None = None,
    past_end: bool = False,
    max_cells: int | None = None,
    threads: int | None = None,
) -> Iterator[Array]:
    """The grids of any file that the command reads, one after another.

    By default cells are the file's own numbers, with 1 for `@` and 0 for `*`. Once
    cells or a problem are named, they are 0 for empty or open, 1 for filled or a wall,
    2 for a target and 3 for a start. A grid is `uint8`, or `int64` if it needs that.

    Args:
        problem: A name that `gridmill problems` lists, or a problem's .toml file.
        filled, empty, wall, open, start, target: Characters, or numbers.
        by_value: Give a filled cell its own number, or its character's code.
        threads: No bearing: a file is read on the calling thread.

    The other options are the command's. A fault raises `ValueError` with its line and
    column, once the grids before it have been given.
    """
    given = locals() | {
        "problem": None if problem is None else os.fspath(problem),
        "of_count": [_spelt(empty), _spelt(filled)],
        "of_path": [_spelt(open), _spelt(wall), _spelt(target), _spelt(start)],
    }
    return _grids(_native.Reader(path, given))


def _spelt(cells: Cells) -> str | None:
    if cells is None or isinstance(cells, str):
        return cells
    numbers = cells if isinstance(cells, Iterable) else [cells]
    return ",".join(str(operator.index(number)) for number in numbers)


def _grids(reader: _native.Reader) -> Iterator[Array]:
    while True:
        grid, notes = reader.next()
        for note in notes:
            warnings.warn(note, stacklevel=2)
        if grid is None:
            return
        yield grid
