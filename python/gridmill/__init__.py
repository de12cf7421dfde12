"""Connected regions and shortest paths for whole stacks of grids.

A grid is the last two axes of an array, and any axes before them are a stack. One
grid gives a plain `int` where a stack gives an `int64` array. Input is anything that
`numpy.asarray` makes bools, integers or whole floats of.

>>> import gridmill
>>> gridmill.count([[1, 0, 1], [1, 0, 0]])
2
>>> gridmill.steps([[0, 1, 0], [0, 0, 0]], (0, 0), (0, -1))
4
"""

from gridmill._grids import generate, read
from gridmill._native import VERSION as __version__
from gridmill._paths import distances, route, steps
from gridmill._regions import count, fill_holes, keep, label, regions

__all__ = [
    "__version__",
    "count",
    "distances",
    "fill_holes",
    "generate",
    "keep",
    "label",
    "read",
    "regions",
    "route",
    "steps",
]
