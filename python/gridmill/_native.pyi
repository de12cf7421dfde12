from os import PathLike
from typing import Any, Final, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Reader",
    "check",
    "count",
    "distances",
    "fill_holes",
    "generate",
    "keep",
    "label",
    "regions",
    "route",
    "steps",
]

_Array: TypeAlias = NDArray[Any]
_End: TypeAlias = _Array | tuple[int, int]
_Numbers: TypeAlias = int | NDArray[np.int64]
# connectivity, wrap, by_value, min_area, max_area, enclosed, largest, threads
_Options: TypeAlias = tuple[
    int, str | None, bool, int | None, int | None, bool, int | None, int | None
]

VERSION: Final[str]

def check(name: str, array: _Array) -> None: ...
def count(cells: _Array, holding: _Array | None, options: _Options) -> _Numbers: ...
def label(
    cells: _Array, holding: _Array | None, options: _Options, out: NDArray[np.int32]
) -> _Numbers: ...
def keep(
    cells: _Array, holding: _Array | None, options: _Options, out: NDArray[np.uint8]
) -> _Numbers: ...
def fill_holes(
    cells: _Array, options: _Options, out: NDArray[np.uint8]
) -> _Numbers: ...
def regions(
    cells: _Array, holding: _Array | None, options: _Options, columns: list[str]
) -> list[_Array]: ...
def distances(
    walls: _Array, start: _End, options: _Options, out: NDArray[np.int32]
) -> _Numbers: ...
def steps(walls: _Array, start: _End, target: _End, options: _Options) -> _Numbers: ...
def route(
    walls: _Array, start: _End, target: _End, options: _Options
) -> tuple[_Numbers, NDArray[np.int64]]: ...
def generate(given: dict[str, object]) -> tuple[NDArray[np.uint8], list[str]]: ...

@final
class Reader:
    def __new__(cls, path: str | PathLike[str], given: dict[str, object]) -> Reader: ...
    def next(self) -> tuple[_Array | None, list[str]]: ...
